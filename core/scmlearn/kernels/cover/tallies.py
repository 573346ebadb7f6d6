"""Histograms of the rows that a cover has yet to cover, for 32 probes at a time.

A tile is counts[side, bin, lane], and fits the nearest cache. Side 1 is the class to be covered.
A set of rows is words of 32 bits. Only the bins that `Cuts` lists are kept right.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.lanes import (
    as_bits,
    count_bits,
    filled,
    load,
    lowest_bit,
    prefetch,
    store,
)

BATCH = 128  # rows counted at a time: their number must fit in a byte
FEW_BINS = 100  # below this, comparing rows with each bin was measured to beat scattering them


class Cuts(NamedTuple):
    """Steps with no row between them cover the same rows, so each run of them is one cut."""

    bin: Array  # the one that it adds to those below
    step: Array  # the run's step of fewest bits
    bits: Array


class Moves(NamedTuple):
    """List 2·side has the rows to take out of a tally, and list 2·side + 1 those to put in."""

    rows: Array  # [list, position]
    lengths: IntArray  # [list]


@helper
def list_moves(held: IntArray, alive: IntArray, sides: IntArray, moves: Moves) -> bool:
    """Make `held` the alive rows. Return True if starting from no rows was less work."""
    changed = wanted = 0
    for word in range(len(held)):
        training = sides[0, word] | sides[1, word]
        changed += count_bits((held[word] ^ alive[word]) & training)
        wanted += count_bits(alive[word] & training)
    afresh = changed >= wanted
    for which in range(4):
        length = 0
        for word in range(len(held)):
            had = 0 if afresh else held[word]
            rows = (had ^ alive[word]) & sides[which // 2, word]
            rows &= alive[word] if which % 2 else had
            while rows:
                moves.rows[which, length] = word * LANES + lowest_bit(rows)
                rows &= rows - 1
                length += 1
        moves.lengths[which] = length
    for word in range(len(held)):
        held[word] = alive[word]
    return afresh


@helper
def move(tile: Array, by_row: Array, shift: int, moves: Moves, bins: Array, batch: Array) -> None:
    """by_row[row, lane] has this tile's finest bins, and `shift` is the bits to drop from them."""
    for which in range(4):
        counts, weight, rows = tile[which // 2], 2 * (which % 2) - 1, moves.rows[which]
        for first in range(0, moves.lengths[which], BATCH):
            size = min(moves.lengths[which] - first, BATCH)
            for i in range(size):
                row = rows[np.uint64(first + i)]
                store(batch, i, load(by_row, row) >> shift)
                prefetch(by_row, len(by_row) + row)  # the next tile's
            if len(bins) * (size + 8) < FEW_BINS * size:
                _compare(counts, batch, size, weight, bins)
            else:
                _scatter(counts, batch, size, weight)


@helper
def _scatter(counts: Array, batch: Array, size: int, weight: int) -> None:
    # Unsigned positions spare numba its check for negative ones.
    for i in range(size):
        for j in range(LANES):
            counts[np.uint64(batch[i, j] * LANES + j)] += weight


@helper
def _compare(counts: Array, batch: Array, size: int, weight: int, bins: Array) -> None:
    """Rows go four at a time. The padding is in the top bin, which no cut adds."""
    for i in range(size, size + 3):
        store(batch, i, -1)
    for index in bins:
        wanted, found = filled(batch, index), filled(batch, 0)
        for i in range(0, size, 4):
            found = found + (load(batch, i) == wanted) + (load(batch, i + 1) == wanted)
            found = found + (load(batch, i + 2) == wanted) + (load(batch, i + 3) == wanted)
        store(counts, index, load(counts, index) + filled(counts, weight) * found)


@helper
def copy_scaled(source: Array, target: Array, factor: int, bins: Array) -> None:
    for side in range(2):
        for index in bins:
            store(target[side], index, load(source[side], index) * factor)


@helper
def coarsen(tally: Array, bins: Array, shift: int) -> None:
    """Drop bits from these bins, in every tile, and add up those that meet."""
    for tile in range(len(tally)):
        for side in range(2):
            counts, total, last = tally[tile, side], filled(tally, 0), 0
            for index in bins:
                coarse = index >> shift
                total = total * (coarse == last) + load(counts, index)
                store(counts, coarse, total)
                last = coarse


@helper
def occupied_bins(tally: Array, level: int, bins: Array) -> int:
    """List bin 0 and each other bin below the top one that holds a row, and count them."""
    found, bins[0] = 1, 0
    for index in range(1, (2 << level) - 1):
        for tile in range(len(tally)):
            if as_bits(load(tally[tile, 0], index) + load(tally[tile, 1], index) > 0):
                bins[found] = index
                found += 1
                break
    return found


@helper
def distinct_cuts(bins: Array, shift: int, level: int, cuts: Cuts) -> int:
    """Fill the start of `cuts`, given a finer level's occupied bins, and count them."""
    runs, top = 0, (2 << level) - 1
    for index in bins:
        if index >> shift < top and (runs == 0 or index >> shift > cuts.bin[runs - 1]):
            cuts.bin[runs] = index >> shift
            runs += 1
    for run in range(runs):
        cuts.bits[run] = level + 1
        for step in range(cuts.bin[run] + 1, (cuts.bin[run + 1] if run + 1 < runs else top) + 1):
            if level - lowest_bit(step) < cuts.bits[run]:
                cuts.step[run], cuts.bits[run] = step, level - lowest_bit(step)
    return runs
