"""Find the best dyadic rule in one tile of a tally.

Cuts are taken in the order in which they cover more rows, in stretches of 16. Covering a positive
raises no score by more than the penalty, and covering a negative raises none. So a tile's earlier
scores are ceilings on its later ones, and a scan stops where no ceiling can win.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.lanes import as_bits, filled, highest, lane, load, lowest_bit, where
from scmlearn.kernels.cover.scoring import Scoring, score_needed, utility_of

STRETCH = 16
BIN, STEP, BITS = range(3)  # of a cut: the bin that it adds to those covered, and its name


class Choice(NamedTuple):
    """A rule that a step could add. The fields after its utility settle ties, lowest first."""

    utility: float
    bits: int
    positives: int  # that it newly covers
    rank: int
    step: int
    probe: int


NO_CHOICE = Choice(utility=-math.inf, bits=0, positives=0, rank=0, step=0, probe=-1)


class Tile(NamedTuple):
    """32 probes that all cover the rows below a cut, or all those above."""

    negatives: Array  # [32·bin + lane]
    positives: Array
    cuts: IntArray  # [cut, BIN or STEP or BITS]
    free: Array  # [lane]: 0 for a probe that is used up, and for padding
    probes: IntArray  # [lane], rising


@helper
def _beats(one: Choice, other: Choice) -> bool:
    return one.utility > other.utility or (one.utility == other.utility and one[1:] < other[1:])


@helper
def list_cuts(occupied: IntArray, level: int, cuts: IntArray) -> None:
    """Fill cuts[covers below, cut], with one cut between each two occupied bins.

    Steps with no row between them cover the same rows, so the one of fewest bits stands for all.
    """
    count = len(occupied) - 1
    for cut in range(count):
        low, high = occupied[cut], occupied[cut + 1]
        zeros = level
        while high >> zeros == low >> zeros:
            zeros -= 1
        for entry, added in ((cuts[1, cut], low), (cuts[0, count - 1 - cut], high)):
            entry[BIN], entry[STEP], entry[BITS] = added, high >> zeros << zeros, level - zeros


@helper
def reach(ceilings: IntArray, needed: int) -> int:
    """How many stretches to scan. ceilings[s] holds for stretch s and all after it."""
    stretches = 0
    while ceilings[stretches] >= needed:
        stretches += 1
    return stretches


@helper
def rescore(tile: Tile, stretches: int, scoring: Scoring, lift: int, ceilings: IntArray) -> None:
    """Renew the first stretches' ceilings, which are kept less `lift`."""
    score, free, ties = filled(tile.free, 0), load(tile.free, 0) > 0, scoring.unit > 1
    for stretch in range(stretches):
        top = filled(score, scoring.lowest)
        for cut in tile.cuts[stretch * STRETCH : (stretch + 1) * STRETCH]:
            q, r = load(tile.negatives, cut[BIN]), load(tile.positives, cut[BIN])
            score = score + (q * scoring.gain - r * scoring.penalty)
            top = max(top, score - (cut[BITS] if ties else 0))
        ceilings[stretch] = highest(where(free, top, scoring.lowest)) - lift
    for stretch in range(stretches - 1, -1, -1):
        ceilings[stretch] = max(ceilings[stretch], ceilings[stretch + 1])


@helper
def judge(
    tile: Tile, stretches: int, rank: IntArray, scoring: Scoring, needed: int, best: Choice
) -> Choice:
    """The better of `best` and the rules of the first stretches that have the score needed."""
    q = r = filled(tile.free, 0)
    free = as_bits(load(tile.free, 0) > 0)
    for cut in tile.cuts[: stretches * STRETCH]:
        q, r = q + load(tile.negatives, cut[BIN]), r + load(tile.positives, cut[BIN])
        score = q * scoring.gain - r * scoring.penalty - min(cut[BITS], scoring.unit - 1)
        hopeful = as_bits(where(q > 0, score, scoring.lowest) > needed - 1) & free
        while hopeful:
            j = lowest_bit(hopeful)
            hopeful &= hopeful - 1
            positives: Any = np.int64(lane(r, j))
            utility, probe = utility_of(lane(q, j), positives, scoring.p), tile.probes[j]
            if utility >= best.utility and utility > -np.inf:
                choice = Choice(utility, cut[BITS], positives, rank[probe], cut[STEP], probe)
                if _beats(choice, best):
                    best, needed = choice, max(needed, score_needed(utility, cut[BITS], scoring))
    return best
