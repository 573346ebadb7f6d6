"""Walk through the rows of one bin in order of distance, to find the best border among them.

A bin's `order` lists its training rows, nearest first. Each entry is 2·row, plus 1 if the next row
is at the same distance. A growing cover takes the rows forward round a negative centre, and
backward round a positive one. A walk only counts the rows of each short stretch, unless a border in
it could win. It ends at a positive of the compression set.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.scoring import utility_of

# A row's state. The last two are positives that are not covered.
COVERED, NEGATIVE, POSITIVE, KEPT = range(4)


class RatedBall(NamedTuple):
    """A ball that a step could add. The fields after its utility settle ties, lowest first."""

    utility: float
    new_rows: int  # that it adds to the compression set
    positives: int  # that it newly covers
    center: int
    border: int


NO_CHOICE = RatedBall(utility=-np.inf, new_rows=0, positives=0, center=-1, border=-1)


@helper
def _beats(one: RatedBall, other: RatedBall) -> bool:
    return one.utility > other.utility or (one.utility == other.utility and one[1:] < other[1:])


@helper
def put_in_order(order: Array, distances: FloatArray) -> None:
    """Turn a list of rows into an `order`, by Shell's sort."""
    gap = len(order)
    while gap > 1:
        gap = gap * 2 // 5 | 1
        for i in range(gap, len(order)):
            at, row, distance = np.uint64(i), order[i], distances[i]
            while at >= gap and distances[at - np.uint64(gap)] > distance:
                before = at - np.uint64(gap)
                order[at], distances[at], at = order[before], distances[before], before
            order[at], distances[at] = row, distance
    for i in range(len(order)):
        order[i] = 2 * order[i] + (i + 1 < len(order) and distances[i + 1] == distances[i])


@helper
def walk(
    order: Array,
    backward: bool,
    state: Array,
    center: int,
    q: int,
    r: int,
    p: float,
    best: RatedBall,
) -> tuple[RatedBall, float]:
    """The better of `best` and the balls with a border here, and a ceiling on their utility.

    q and r are the negatives and positives in the bins before this one.
    """
    done, stride, ceiling = 0, min(len(order) // 64 + 8, 64), -np.inf
    while done < len(order):
        first, end = _stretch(order, backward, done, stride)
        done += end - first
        negatives = positives = closed = 0
        for i in range(first, end):
            kind = state[np.uint32(order[np.uint64(i)] >> 1)]
            negatives += kind == NEGATIVE
            positives += kind >= POSITIVE
            closed |= kind == KEPT
        if positives:
            most = utility_of(q + negatives, r, p)
            if most >= best.utility:
                best, most = _weigh(order, backward, first, end, state, center, q, r, p, best)
            ceiling, r = max(ceiling, most), r + positives
            if closed or p == np.inf:
                break
        q += negatives
    return best, ceiling


@helper
def _stretch(order: Array, backward: bool, done: int, stride: int) -> tuple[int, int]:
    """The next positions of a walk. Rows at one distance stay together."""
    if backward:
        first, end = max(len(order) - done - stride, 0), len(order) - done
        while first > 0 and order[first - 1] & 1:
            first -= 1
    else:
        first, end = done, min(done + stride, len(order))
        while order[end - 1] & 1:
            end += 1
    return first, end


@helper
def _weigh(
    order: Array,
    backward: bool,
    first: int,
    end: int,
    state: Array,
    center: int,
    q: int,
    r: int,
    p: float,
    best: RatedBall,
) -> tuple[RatedBall, float]:
    """As `walk`, for the borders in one stretch. The rows before it are q and r."""
    tied_q = tied_r = 0
    border, border_cost, closed, ceiling = -1, 2, False, -np.inf
    for i in range(first, end):
        at = first + end - 1 - i if backward else i
        row = order[at] >> 1
        kind = state[row]
        tied_q += kind == NEGATIVE
        if kind >= POSITIVE:
            tied_r += 1
            closed |= kind == KEPT
            cost = int(kind != KEPT and row != center)
            if (cost, row) < (border_cost, border):
                border_cost, border = cost, row
        if (at > 0 and order[at - 1] & 1) if backward else order[at] & 1:
            continue
        if tied_r:
            if q > 0:
                utility, new_rows = utility_of(q, r, p), border_cost + int(state[center] != KEPT)
                ceiling = max(ceiling, utility)
                choice = RatedBall(utility, new_rows, r, center, border)
                if _beats(choice, best):
                    best = choice
            if closed or p == np.inf:
                break
        q, r = q + tied_q, r + tied_r
        tied_q, tied_r, border_cost = 0, 0, 2
    return best, ceiling
