"""Compiled loops. Import these inside the function that needs them: numba is slow to load.

numba renews a cached kernel only when its own file changes, so no kernel calls one in another file.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile at the first call, with exact arithmetic, and keep the result on disk."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, numba.njit(nogil=True, error_model="numpy")(function))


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
