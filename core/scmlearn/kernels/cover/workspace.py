"""The memory that the cover kernels work in. It is made once for a block of the grid."""

from typing import Any

import numpy as np

from scmlearn.basics.arrays import LANES, Array, BoolArray, IntArray
from scmlearn.kernels.cover.counting import ABREAST, AT_ONCE
from scmlearn.kernels.cover.tallies import Tallies

CACHE_LINE = 64
# With more rows, those that one tile fetches have left the cache before its neighbour wants them.
MOST_ROWS_IN_CACHE = 30_000


def tiled(inside: BoolArray) -> IntArray:
    """probes[tile, lane], padded with −1 so that a tile's probes share their inside[:, probe]."""
    pattern = (inside << np.arange(len(inside))[:, None]).sum(axis=0)
    alike = [np.flatnonzero(pattern == each) for each in np.unique(pattern)]
    padded = [np.pad(probes, (0, -len(probes) % LANES), constant_values=-1) for probes in alike]
    return np.concatenate([np.empty(0, np.int64), *padded]).reshape(-1, LANES)


def as_words(sets: BoolArray) -> IntArray:
    """sets[i, row] as words of 32 bits."""
    padded = np.pad(sets, [(0, 0), (0, -sets.shape[1] % LANES)])
    return np.packbits(padded, axis=1, bitorder="little").view("<u4").astype(np.int64)


def empty_tallies(
    bins: Array, y: BoolArray, tiles: int, levels: IntArray, finest: int, count_type: type
) -> Tallies:
    """For bins[probe, row] of level `finest`, whose first rows train and have the labels y."""
    m, training = len(y), np.pad([~y, y], [(0, 0), (0, bins.shape[1] - len(y))])
    classes, sizes = as_words(training), 2 << np.append(levels.repeat(2), levels[0])
    return Tallies(
        by_row=_aligned((-(-tiles // ABREAST), (m + -m % LANES) * ABREAST * LANES), bins.dtype),
        shifts=finest - levels,
        classes=classes,
        occupied=np.empty((len(levels), sizes[0]), np.int64),
        sizes=np.empty(len(levels), np.int64),
        # The spare bin keeps the tiles from sharing the same few sets of the cache.
        counts=_aligned((tiles, 2, (sizes.sum() + 1) * LANES), np.dtype(count_type)),
        starts=(np.cumsum(sizes) - sizes) * LANES,
        held=np.empty((len(sizes), classes.shape[1]), np.int64),
        moves=np.empty((2, 2, m), np.uint32),
        listed=np.empty((2, 2), np.int64),
        made=np.empty((tiles, 2, 2), np.int64),
        begun=np.empty(tiles, np.bool_),
        team_bits=ABREAST.bit_length() - 1 if m > MOST_ROWS_IN_CACHE else 0,
        spare=_aligned((AT_ONCE, LANES), bins.dtype),
    )


def _aligned(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = np.prod(shape) * dtype.itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)
