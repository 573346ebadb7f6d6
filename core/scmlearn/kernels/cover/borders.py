"""Greedy covers by balls whose radius is the distance to a border row, for `scm1`.

order[centre] lists the training rows, nearest first. Each entry is 2·row, plus 1 if the next row is
at the same distance. All paths share it. A growing cover takes the rows forward round a negative
centre, and backward round a positive one.

A walk along that list ends at a positive of the compression set, or once it cannot win. A centre's
best utility can rise only by p for each positive that gets covered, so most centres are not walked.
A walk only counts the rows of each short stretch, unless a border in it could win.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.cover.utility import utility_of

# A row's state. The last two are positives that are not covered.
COVERED, NEGATIVE, POSITIVE, KEPT = range(4)
SLACK = 1e-6  # far above rounding in a utility, so that a ceiling is never too low


class Choice(NamedTuple):
    """A ball that a step could add. The fields after its utility settle ties, lowest first."""

    utility: float
    new_rows: int  # that it adds to the compression set
    positives: int  # that it newly covers
    center: int
    border: int


NO_CHOICE = Choice(utility=-np.inf, new_rows=0, positives=0, center=-1, border=-1)


@helper
def _beats(one: Choice, other: Choice) -> bool:
    return one.utility > other.utility or (one.utility == other.utility and one[1:] < other[1:])


@helper
def _walk(
    order: Array, backward: bool, state: Array, center: int, left: int, p: float, best: Choice
) -> tuple[Choice, float]:
    """The better of `best` and this centre's balls, and a ceiling on their utility."""
    q = r = done = 0
    stride, ceiling = min(len(order) // 64 + 8, 64), -np.inf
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
            if left - p * r < best.utility:
                return best, max(ceiling, left - p * r)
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
    best: Choice,
) -> tuple[Choice, float]:
    """As `_walk`, for the borders in one stretch. The rows before it are q and r."""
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
                choice = Choice(utility, new_rows, r, center, border)
                if _beats(choice, best):
                    best = choice
            if closed or p == np.inf:
                break
        q, r = q + tied_q, r + tied_r
        tied_q, tied_r, border_cost = 0, 0, 2
    return best, ceiling


@helper
def _cover(order: Array, backward: bool, border: int, state: Array) -> int:
    """Cover the rows that come strictly before the border, and count the positives among them."""
    last = 0
    while order[last] >> 1 != border:
        last += 1
    first = last
    while first > 0 and order[first - 1] & 1:
        first -= 1
    while order[last] & 1:
        last += 1
    positives = 0
    for entry in order[last + 1 :] if backward else order[:first]:
        positives += state[entry >> 1] == POSITIVE
        state[entry >> 1] = COVERED
    return positives


@compiled
def greedy_path(
    order: Array, centers: IntArray, negative: BoolArray, p: float, depth: int
) -> IntArray:
    """rules[v] is a centre and its border, as rows, or −1 once the path has stopped."""
    rules = np.full((depth, 2), -1)
    state = np.where(negative, NEGATIVE, POSITIVE).astype(np.uint8)
    ceilings: FloatArray = np.full(len(centers), np.inf)
    for v in range(depth):
        left = np.sum(state == NEGATIVE)
        best, winner = NO_CHOICE, -1
        for i in np.argsort(-ceilings):
            center = centers[i]
            if left == 0 or ceilings[i] == -np.inf or ceilings[i] + SLACK < best.utility:
                break
            if negative[center] or state[center] != COVERED:
                best, ceilings[i] = _walk(
                    order[i], not negative[center], state, center, left, p, best
                )
                winner = i if best.center == center else winner
        if winner < 0:
            break
        center, border = best.center, best.border
        rules[v, 0], rules[v, 1] = center, border
        positives = _cover(order[winner], not negative[center], border, state)
        if positives:
            ceilings += p * positives
        ceilings[winner] = -np.inf
        state[border] = KEPT
        if not negative[center]:
            state[center] = KEPT
    return rules
