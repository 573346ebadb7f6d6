"""Arrays for kernels to work in, and the reuse of the largest from one job to the next."""

import math
import mmap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import numpy as np
from numpy.typing import DTypeLike

from scmlearn.basics.arrays import Array

CACHE_LINE = 64
RECYCLED_BYTES = range(2**25, 2**30)  # the allocator itself reuses smaller pieces

# conda-forge builds Python against headers too old to name it. 8 is from Linux's mman-common.h.
_MADV_FREE = getattr(mmap, "MADV_FREE", 8)
_kept: ContextVar[dict[str, mmap.mmap] | None] = ContextVar("kept", default=None)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


def recycled(purpose: str, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """As `aligned`, but within `recycling` it may overwrite the last array of the same purpose."""
    kept, size = _kept.get(), math.prod(shape) * np.dtype(dtype).itemsize
    if kept is None or size not in RECYCLED_BYTES:
        return aligned(shape, dtype)
    if len(kept.get(purpose, b"")) < size:
        kept[purpose] = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):  # only Linux has huge pages, and it may refuse
            kept[purpose].madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(kept[purpose], dtype, math.prod(shape)).reshape(shape)


@contextmanager
def recycling(kept: dict[str, mmap.mmap]) -> Iterator[None]:
    """Keep memory in `kept`, since new pages can cost a third of a job on a virtual machine.

    Between jobs the system may take the pages back, if it runs short.
    """
    token = _kept.set(kept)
    try:
        yield
    finally:
        _kept.reset(token)
        try:
            for memory in kept.values():
                memory.madvise(_MADV_FREE)
        except (AttributeError, OSError):  # Windows has no `madvise`
            kept.clear()
