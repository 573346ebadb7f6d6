"""Count rows into the histograms of 32 probes at a time.

A tile is 32 probes. Its histogram is counts[32·bin + lane], and fits the nearest cache. Tiles are
taken in order, so a row's bins for a later tile are fetched while this one is counted.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.lanes import count_each, filled, load, prefetch, store

AHEAD = 2  # tiles, which is a cache line
AT_ONCE = 128  # rows counted at a time: their number must fit in a byte
FEW_BINS = 72  # below this, comparing rows with each bin was measured to beat scattering them


class Batch(NamedTuple):
    """Some rows of one tile, at most AT_ONCE."""

    by_row: Array  # [row, 32·tile + lane]: the finest bins
    tile: int
    rows: Array
    weight: int


@helper
def count_rows(counts: Array, batch: Batch, shift: int, bins: IntArray, spare: Array) -> None:
    """With `shift` bits dropped, each row's bin is one of `bins`."""
    by_row, tile, rows, weight = batch
    if len(bins) * (len(rows) + 8) < FEW_BINS * len(rows):
        _compare(counts, batch, shift, bins, spare)
        return
    for i in range(len(rows)):
        store(spare, i, load(by_row[rows[i]], tile) >> shift)
    for i in range(len(rows)):
        prefetch(by_row[rows[i]], tile + AHEAD)
        count_each(counts, spare[i], weight)


@helper
def _compare(counts: Array, batch: Batch, shift: int, bins: IntArray, spare: Array) -> None:
    """Bins go four at a time, so that a row is loaded once for all four."""
    by_row, tile, rows, weight = batch
    last, sign = len(bins) - 1, filled(counts, weight)
    for first in range(0, len(bins), 4):
        a, b = bins[np.uint64(first)], bins[np.uint64(min(first + 1, last))]
        c, d = bins[np.uint64(min(first + 2, last))], bins[np.uint64(min(first + 3, last))]
        in_a = in_b = in_c = in_d = filled(spare, 0)
        for i in range(len(rows)):
            if first == 0:
                prefetch(by_row[rows[i]], tile + AHEAD)
                store(spare, i, load(by_row[rows[i]], tile) & -(1 << shift))
            row = load(spare, i)
            in_a, in_b = in_a + (row == a << shift), in_b + (row == b << shift)
            in_c, in_d = in_c + (row == c << shift), in_d + (row == d << shift)
        # The last bin may be named more than once, so all four are read before any is written.
        to_a, to_b = load(counts, a) + sign * in_a, load(counts, b) + sign * in_b
        to_c, to_d = load(counts, c) + sign * in_c, load(counts, d) + sign * in_d
        store(counts, a, to_a)
        store(counts, b, to_b)
        store(counts, c, to_c)
        store(counts, d, to_d)


@helper
def clear(counts: Array, bins: IntArray) -> None:
    for index in bins:
        store(counts, index, 0)


@helper
def copy(source: Array, bins: IntArray, target: Array) -> None:
    for index in bins:
        store(target, index, load(source, index))


@helper
def coarsen(source: Array, bins: IntArray, shift: int, target: Array) -> None:
    """Copy these bins with `shift` bits dropped, adding up those that meet."""
    total, last = filled(source, 0), 0
    for index in bins:
        coarse = index >> shift
        total = total + load(source, index) if coarse == last else load(source, index)
        store(target, coarse, total)
        last = coarse
