"""The memory that the cover kernels work in. It is made once for a block of the grid."""

import numpy as np

from scmlearn.basics.arrays import LANES, Array, BoolArray, IntArray
from scmlearn.basics.memory import aligned, recycled
from scmlearn.kernels.cover.counting import AT_ONCE
from scmlearn.kernels.cover.segments import SEGMENTS, Segments
from scmlearn.kernels.cover.sieve import Sieve
from scmlearn.kernels.cover.tallies import Tallies

# Sifting was measured to beat scanning only with many probes, and many bins of few rows.
FEWEST_TILES_TO_SIFT, FEWEST_BINS_TO_SIFT, MOST_ROWS_IN_A_BIN = 24, 26, 80
MOST_HOPEFUL = 5  # probes of a tile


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
        # An odd number of cache lines keeps the rows from sharing the same few sets of the cache.
        by_row=recycled("by row", (m, (tiles + (2 - tiles) % 4) * LANES), bins.dtype),
        shifts=finest - levels,
        classes=classes,
        occupied=np.empty((len(levels), sizes[0]), np.int64),
        sizes=np.empty(len(levels), np.int64),
        # The spare bin does the same for the tiles.
        counts=aligned((tiles, 2, (sizes.sum() + 1) * LANES), count_type),
        starts=(np.cumsum(sizes) - sizes) * LANES,
        held=np.empty((len(sizes), classes.shape[1]), np.int64),
        moves=np.empty((2, 2, m), np.uint32),
        listed=np.empty((2, 2), np.int64),
        made=np.empty((tiles, 2, 2), np.int64),
        begun=np.empty(tiles, np.bool_),
        spare=aligned((AT_ONCE, LANES), bins.dtype),
    )


def empty_sieve(tallies: Tallies, steps: int) -> Sieve:
    """For the same probes, rows and levels as the tallies, of which the finest has these steps."""
    tiles, m, count_type = len(tallies.counts), len(tallies.by_row), tallies.counts.dtype
    key_type = np.dtype(f"i{tallies.by_row.itemsize}")
    segments = Segments(
        firsts=aligned((tiles, SEGMENTS + 1, LANES), count_type),
        steps=aligned((tiles, 2, SEGMENTS, LANES), key_type),
        counts=aligned((2, tiles, 2, SEGMENTS, LANES), count_type),
        held=np.empty((2, tallies.held.shape[1]), np.int64),
        below=aligned((2, steps + 1, LANES), count_type),
        keys=aligned((AT_ONCE, LANES), key_type),
    )
    fewest_bins = max(FEWEST_BINS_TO_SIFT, m // MOST_ROWS_IN_A_BIN)
    return Sieve(
        segments,
        fewest_bins=fewest_bins if tiles >= FEWEST_TILES_TO_SIFT else steps + 1,
        most_hopeful=MOST_HOPEFUL * tiles,
        ceilings=aligned((tiles, LANES), count_type),
        waiting=aligned((tiles, LANES), count_type),
        found=np.empty(-(-m // LANES), np.int64),
        between=np.zeros((2, steps), np.int64),
    )
