"""Compiled loops. Import these inside the function that needs them: numba is slow to load."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _sources(folder: Path) -> list[bytes]:
    """The hashes of all that a kernel can call: its own folder, and this one."""
    files = {*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}
    return [hashlib.sha256(file.read_bytes()).digest() for file in sorted(files)]


def compiled(function: Function) -> Function:
    """Compile at the first call, with exact arithmetic, and keep the result on disk."""
    try:
        kernel = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))
    # numba watches only the kernel's own file, and would miss a change in one that it calls.
    with suppress(AttributeError):  # a private hook, which only an edited checkout needs
        kernel._cache._cache_file._source_stamp = _sources(
            Path(function.__code__.co_filename).parent
        )
    return cast(Function, kernel)


def helper(function: Function) -> Function:
    """A part of a kernel. It counts no references, so it must neither make nor return an array."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))


@contextmanager
def announce_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once, if some kernel turns out not to be in the cache."""
    pending = [announce]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
