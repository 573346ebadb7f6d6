"""The memory that `dyadic` works in. It is made once for a block of the grid."""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, IntArray
from scmlearn.kernels.cover.tallies import BATCH, Cuts, Moves

# The tallies: of all the rows, of those that a path's first search left, and of those left now.
ROOT, START, NOW = TALLIES = range(3)
CACHE_LINE = 64


class Workspace(NamedTuple):
    by_row: Array  # [tile, training row, lane]: the finest bins
    counts: Array  # [tally, tile, side, 32·bin + lane]
    held: IntArray  # [tally, word]: the rows that each counts
    alive: IntArray  # [word]: the rows that are not covered
    sign: Array  # [tile, lane], and 0 for a probe that is used up
    tops: IntArray  # [tile]: its highest score
    batch: Array
    moves: Moves
    cuts: Cuts


def workspace(bins: Array, m: int, signs: Array, level: int) -> Workspace:
    """For bins[probe, row] of which m rows train. The counts take the type of the signs."""
    tiles, tallies = len(signs), len(TALLIES)
    words = (bins.shape[1] + LANES - 1) // LANES
    return Workspace(
        by_row=_aligned((tiles, m, LANES), bins.dtype),
        # The spare bin keeps the tiles from sharing the same few sets of the cache.
        counts=_aligned((tallies, tiles, 2, ((2 << level) + 1) * LANES), signs.dtype),
        held=np.empty((tallies, words), np.int64),
        alive=np.empty(words, np.int64),
        sign=np.empty_like(signs),
        tops=np.empty(tiles, np.int64),
        batch=_aligned((BATCH + 3, LANES), bins.dtype),
        moves=Moves(np.empty((4, m), np.uint32), np.empty(4, np.int64)),
        cuts=Cuts(*(np.empty(2 << level, np.int64) for _ in Cuts._fields)),
    )


def _aligned(shape: tuple[int, ...], dtype: np.dtype[np.integer]) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = np.prod(shape) * dtype.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)
