"""The dyadic cuts on offer, and what the two ways of finding the best of them share."""

import math
from typing import NamedTuple

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.scoring import Scoring

BIN, STEP, BITS = range(3)  # of a cut: the bin that it adds to those covered, and its name


class Search(NamedTuple):
    """One step of a path."""

    bins: Array  # [probe, row]
    probes: IntArray  # [tile, lane]
    rank: IntArray  # [probe]
    inside: IntArray  # [tile]
    cuts: IntArray  # [grain, covers below, cut, field]
    free: Array  # [tile, lane]: 1 for a probe that may still be used
    alive: IntArray  # [word]: the rows that are not covered
    negative: int  # the class to cover
    grain: int
    level: int
    scoring: Scoring
    lift: int  # the most that a score has risen by since `scoring` was chosen


class RatedRule(NamedTuple):
    """A rule that a step could add. The fields after its utility settle ties, lowest first."""

    utility: float
    bits: int
    positives: int  # that it newly covers
    rank: int
    step: int  # among the finest cuts of the search
    probe: int


NO_CHOICE = RatedRule(utility=-math.inf, bits=0, positives=0, rank=0, step=0, probe=-1)


@helper
def better(best: RatedRule, rule: RatedRule) -> RatedRule:
    tie = rule.utility == best.utility > -math.inf
    return rule if rule.utility > best.utility or (tie and rule[1:] < best[1:]) else best


@helper
def list_cuts(occupied: IntArray, level: int, coarser: int, cuts: IntArray) -> None:
    """Fill cuts[covers below, cut], with one cut between each two occupied bins.

    Steps with no row between them cover the same rows, so the one of fewest bits stands for all.
    The finest level is `coarser` above this one.
    """
    count = len(occupied) - 1
    for cut in range(count):
        low, high = occupied[cut], occupied[cut + 1]
        zeros = level
        while high >> zeros == low >> zeros:
            zeros -= 1
        step = high >> zeros << (zeros + coarser)
        for entry, added in ((cuts[1, cut], low), (cuts[0, count - 1 - cut], high)):
            entry[BIN], entry[STEP], entry[BITS] = added, step, level - zeros
