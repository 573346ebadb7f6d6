"""Compiled loops. Import these inside the function that needs them: numba is slow to load."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _sources(folder: Path) -> list[bytes]:
    """The hashes of all that a kernel can call: its own folder, and this one."""
    files = {*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")}
    return [hashlib.sha256(file.read_bytes()).digest() for file in sorted(files)]


def compiled(function: Function) -> Function:
    """Compile at the first call, with exact arithmetic, and keep the result on disk."""
    return _compile(function)


def compiled_in_place(function: Function) -> Function:
    """As `compiled`, for a kernel that makes no array, so that it need count no references."""
    return _compile(function, _nrt=False)


def _compile(function: Function, **options: bool) -> Function:
    jit = partial(numba.njit, nogil=True, **_OPTIONS, **options)
    try:
        kernel = jit(cache=True)(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, jit()(function))
    # numba watches only the kernel's own file, and would miss a change in one that it calls.
    with suppress(AttributeError):  # a private hook, which only an edited checkout needs
        kernel._cache._cache_file._source_stamp = _sources(
            Path(function.__code__.co_filename).parent
        )
    return cast(Function, kernel)


def helper(function: Function) -> Function:
    """A part of a kernel. It counts no references, so it must neither make nor return an array."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel that is written into its caller, and may return views of its arguments.

    LLVM optimises a `helper` again in each function above it, so the outermost parts of a large
    kernel compile faster this way.
    """
    return cast(Function, numba.njit(inline="always")(function))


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
