"""Segments: each probe's finest cuts in a few runs, with two counts that bound a run's rules.

Cuts are taken in the order in which they cover more rows. No rule of a segment covers more
negatives than its last cut, or fewer positives than its first. Good rules cover few positives, so
a probe's segments start at geometric ranks of its positives.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.counting import AHEAD, Batch
from scmlearn.kernels.cover.cuts import STEP
from scmlearn.kernels.cover.lanes import Lanes, filled, load, prefetch, store
from scmlearn.kernels.cover.tallies import ROOT, Tallies, count_common, histogram

SEGMENTS = 20  # of each probe; a multiple of 4
LAST_RANK = 0.7  # the share of the positives that come before the last segment
NEGATIVES, POSITIVES = range(2)  # the roles of the classes
SECOND, LATER = range(2)  # the two sets of counts, named for the searches of a path that use them


class Segments(NamedTuple):
    firsts: Array  # [tile, segment, lane]: its first cut; and last, the number of cuts
    steps: Array  # [tile, role, segment, lane]: the `_key` of the cut that is counted
    counts: Array  # [SECOND or LATER, tile, role, segment, lane]: the rows that it covers
    held: IntArray  # [SECOND or LATER, word]: the rows that are counted
    below: Array  # [role, step, lane]: room for the counts of one tile
    keys: Array  # [position, lane]: room for the keys of a batch of rows


@helper
def _key(bins: Lanes, like: Array) -> Lanes:
    """Bins as signed numbers in the same order, which every CPU compares in one instruction."""
    return bins + np.iinfo(like.dtype).min


@helper
def lay_out(
    segments: Segments, tallies: Tallies, cuts: IntArray, inside: IntArray, negative: int
) -> None:
    """Place the segments among cuts[inside[tile]], and count all the rows for SECOND."""
    positives = count_common(tallies.classes[1 - negative], tallies.classes[1 - negative])
    growth = max(LAST_RANK * positives, 1.0) ** (1 / (SEGMENTS - 2))
    segments.held[SECOND] = -1
    for tile in range(len(inside)):
        offered, firsts = cuts[inside[tile]], segments.firsts[tile]
        for role in range(2):
            _cumulate(histogram(tallies, ROOT, tile, negative ^ role), segments.below[role])
        _place(segments.below[POSITIVES], offered, inside[tile], growth, firsts)
        for role in range(2):
            below, last = segments.below[role], int(role == NEGATIVES)
            steps, counts = segments.steps[tile, role], segments.counts[SECOND, tile, role]
            for place in range(SEGMENTS * LANES):
                segment, j = divmod(place, LANES)
                step = offered[firsts[segment + last, j] - last, STEP]
                steps[segment, j] = _key(step << tallies.shifts[0], steps)
                counts[segment, j] = (
                    below[step, j] if inside[tile] else below[-1, j] - below[step, j]
                )


@helper
def _cumulate(counts: Array, below: Array) -> None:
    total = filled(below, 0)
    for step in range(len(below) - 1):
        store(below, step, total)
        total = total + load(counts, step)
    store(below, len(below) - 1, total)


@helper
def _place(below: Array, cuts: IntArray, inside: int, growth: float, firsts: Array) -> None:
    """A segment starts at the first cut that covers `rank` positives, if none is then empty."""
    first, total = filled(firsts, 0), load(below, len(below) - 1)
    store(firsts, 0, first)
    rank = 0
    for segment in range(1, SEGMENTS):
        rank, fewer = max(int(growth**segment + 0.5), rank + 1), filled(firsts, 0)
        for cut in cuts:
            count = load(below, cut[STEP])
            fewer = fewer + ((count if inside else total - count) < rank)
        first = min(max(fewer, first + 1), len(cuts) - SEGMENTS + segment)
        store(firsts, segment, first)
    store(firsts, SEGMENTS, len(cuts))


@helper
def recount(counts: Array, steps: Array, batch: Batch, inside: int, keys: Array) -> None:
    """Add a batch's rows to counts[segment] of one tile. A row is loaded once for four segments."""
    by_row, tile, rows, weight = batch
    sign = filled(counts, weight if inside else -weight)
    above = 0 if inside else weight * len(rows)
    for first in range(0, SEGMENTS, 4):
        a, b = load(steps, first), load(steps, first + 1)
        c, d = load(steps, first + 2), load(steps, first + 3)
        in_a = in_b = in_c = in_d = filled(by_row, 0)
        for i in range(len(rows)):
            if first == 0:
                prefetch(by_row[rows[i]], tile + AHEAD)
                store(keys, i, _key(load(by_row[rows[i]], tile), keys))
            row = load(keys, i)
            in_a, in_b = in_a + (a > row), in_b + (b > row)
            in_c, in_d = in_c + (c > row), in_d + (d > row)
        store(counts, first, load(counts, first) + sign * in_a + above)
        store(counts, first + 1, load(counts, first + 1) + sign * in_b + above)
        store(counts, first + 2, load(counts, first + 2) + sign * in_c + above)
        store(counts, first + 3, load(counts, first + 3) + sign * in_d + above)
