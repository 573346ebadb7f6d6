"""Find the best dyadic rule by scanning the tiles of a tally.

Cuts are taken in the order in which they cover more rows, in stretches of 16. Covering a positive
raises no score by more than the penalty, and covering a negative raises none. So a tile's earlier
scores are ceilings on its later ones. A scan stops where no ceiling can win, and a tile with no
such ceiling is not even brought up to date.
"""

from typing import Any, NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.cuts import BIN, BITS, NO_CHOICE, STEP, RatedRule, Search, better
from scmlearn.kernels.cover.lanes import as_bits, filled, highest, lane, load, lowest_bit, where
from scmlearn.kernels.cover.scoring import Scoring, score_needed, utility_of
from scmlearn.kernels.cover.tallies import Route, Tallies, bring, histogram

STRETCH = 16
UNBOUNDED = 1 << 60


class _Tile(NamedTuple):
    """32 probes that all cover the rows below a cut, or all those above."""

    negatives: Array  # [32·bin + lane]
    positives: Array
    cuts: IntArray  # [cut, BIN or STEP or BITS]
    free: Array  # [lane]: 0 for a probe that is used up, and for padding
    probes: IntArray  # [lane], rising


@helper
def restart(ceilings: IntArray, cuts: int, keep: bool) -> None:
    """Forget all of ceilings[tile, stretch], or keep only what holds for each whole tile."""
    stretches = (cuts - 1) // STRETCH + 1
    for tile in range(len(ceilings)):
        top = ceilings[tile, 0] if keep else UNBOUNDED
        for stretch in range(stretches):
            ceilings[tile, stretch] = top
        ceilings[tile, stretches] = -UNBOUNDED


@helper
def scan(search: Search, route: Route, tallies: Tallies, ceilings: IntArray) -> RatedRule:
    """ceilings[tile, s] holds for stretch s and all after it, less the search's `lift`."""
    best, leader, scoring, lift = NO_CHOICE, 0, search.scoring, search.lift
    needed = score_needed(best.utility, best.bits, scoring)
    for i in range(len(ceilings)):
        leader = i if ceilings[i, 0] > ceilings[leader, 0] else leader
    # The tile with the highest ceiling goes first, since it rules out most of the rest.
    for place in range(-1, len(ceilings)):
        i = leader if place < 0 else place
        least = needed + _wins_ties(best, search.rank[search.probes[i, 0]], scoring)
        if place == leader or not (route.afresh or ceilings[i, 0] + lift >= least):
            continue
        bring(tallies, route, i)
        tile = _Tile(
            histogram(tallies, route.target, i, search.negative),
            histogram(tallies, route.target, i, 1 - search.negative),
            search.cuts[search.grain, search.inside[i], : tallies.sizes[search.grain] - 1],
            search.free[i],
            search.probes[i],
        )
        _rescore(tile, _reach(ceilings[i], least - lift), scoring, lift, ceilings[i])
        bar = ceilings[i, 0] + lift  # the rules of a tile's very top score go first too
        while bar >= least:
            best = _judge(tile, _reach(ceilings[i], bar - lift), search.rank, scoring, bar, best)
            needed = score_needed(best.utility, best.bits, scoring)
            least = max(least, needed)
            bar = least if bar > least else -UNBOUNDED
    return best


@helper
def _wins_ties(best: RatedRule, rank: int, scoring: Scoring) -> bool:
    """Whether `best` beats every rule of the same score whose probe has at least this rank."""
    settled = best.positives == 0 and (scoring.unit > 1 or best.bits == 0)
    return best.probe >= 0 and settled and best.rank < rank


@helper
def _reach(ceilings: IntArray, needed: int) -> int:
    """How many stretches to scan."""
    stretches = 0
    while ceilings[stretches] >= needed:
        stretches += 1
    return stretches


@helper
def _rescore(tile: _Tile, stretches: int, scoring: Scoring, lift: int, ceilings: IntArray) -> None:
    """Renew the first stretches' ceilings."""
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
def _judge(
    tile: _Tile, stretches: int, rank: IntArray, scoring: Scoring, needed: int, best: RatedRule
) -> RatedRule:
    """The better of `best` and the rules of the first stretches that have the score needed."""
    q = r = filled(tile.free, 0)
    free = as_bits(load(tile.free, 0) > 0)
    for cut in tile.cuts[: stretches * STRETCH]:
        q, r = q + load(tile.negatives, cut[BIN]), r + load(tile.positives, cut[BIN])
        score = q * scoring.gain - r * scoring.penalty - min(cut[BITS], scoring.unit - 1)
        hopeful = as_bits(where(q > 0, score, scoring.lowest) > needed - 1) & free
        while hopeful:
            j, hopeful = lowest_bit(hopeful), hopeful & (hopeful - 1)
            positives: Any = np.int64(lane(r, j))
            utility, probe = utility_of(lane(q, j), positives, scoring.p), tile.probes[j]
            best = better(
                best, RatedRule(utility, cut[BITS], positives, rank[probe], cut[STEP], probe)
            )
            needed = max(needed, score_needed(best.utility, best.bits, scoring))
    return best
