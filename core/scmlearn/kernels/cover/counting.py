"""Count rows into the histograms of 32 probes at a time.

A tile is 32 probes. Its histogram is counts[32·bin + lane], and fits the nearest cache. Its bins
are by_row[4·row]: four tiles are stored abreast, since memory is fetched in pieces of that size.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.lanes import count_each, filled, load, prefetch, store

ABREAST = 4  # tiles
AT_ONCE = 128  # rows counted at a time: their number must fit in a byte
FEW_BINS = 72  # below this, comparing rows with each bin was measured to beat scattering them


class Batch(NamedTuple):
    """Rows to count, and how."""

    rows: Array
    ahead: Array  # the rows that will be counted next, which are fetched meanwhile
    ahead_by_row: Array
    weight: int
    shift: int  # the bits to drop from a row's bin, after which it is one of `bins`
    bins: IntArray


@helper
def count_rows(counts: Array, by_row: Array, batch: Batch, spare: Array) -> None:
    for first in range(0, len(batch.rows), AT_ONCE):
        now, ahead = batch.rows[first : first + AT_ONCE], batch.ahead[first : first + AT_ONCE]
        for i in range(len(now)):
            store(spare, i, load(by_row, ABREAST * now[i]) >> batch.shift)
        if len(batch.bins) * (len(now) + 8) < FEW_BINS * len(now):
            for row in ahead:
                prefetch(batch.ahead_by_row, ABREAST * row)
            _compare(counts, spare, len(now), batch.weight, batch.bins)
        else:
            for i in range(len(now)):
                if i < len(ahead):
                    prefetch(batch.ahead_by_row, ABREAST * ahead[i])
                count_each(counts, spare[i], batch.weight)


@helper
def _compare(counts: Array, spare: Array, size: int, weight: int, bins: IntArray) -> None:
    """Bins go four at a time, so that a row is loaded once for all four."""
    last, sign = len(bins) - 1, filled(counts, weight)
    for first in range(0, len(bins), 4):
        a, b = bins[np.uint64(first)], bins[np.uint64(min(first + 1, last))]
        c, d = bins[np.uint64(min(first + 2, last))], bins[np.uint64(min(first + 3, last))]
        in_a = in_b = in_c = in_d = filled(spare, 0)
        for i in range(size):
            row = load(spare, i)
            in_a, in_b = in_a + (row == a), in_b + (row == b)
            in_c, in_d = in_c + (row == c), in_d + (row == d)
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
