"""Greedy covers whose rules cut a probe at a dyadic point. `scm2` and `stumps` both train here.

A probe is a distance to a centre, or a column. bins[probe, row] counts the cuts below the row's
value, so the rule (probe, step) covers a row when (bin < step) == inside[probe]. Paths share work:

- A path for fewer bits is the finer path for the same p, up to the first rule that is too fine.
- Paths start alike, so each looks for its second rule in a tally that an earlier one left.
- After that, a tile of the tally is brought up to date only when its ceiling could win.
"""

from typing import NamedTuple

from scmlearn.basics.arrays import LANES, Array, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper, inlined
from scmlearn.kernels.cover.binning import rows_below
from scmlearn.kernels.cover.cuts import (
    NO_CHOICE,
    STRETCH,
    Choice,
    Tile,
    judge,
    list_cuts,
    reach,
    rescore,
)
from scmlearn.kernels.cover.lanes import load, store
from scmlearn.kernels.cover.scoring import Scoring, score_needed, scoring_for
from scmlearn.kernels.cover.tallies import (
    NOW,
    START,
    Route,
    Tallies,
    aim,
    bring,
    count_common,
    cover,
    histogram,
)

PROBE, STEP, BITS = range(3)
UNBOUNDED = 1 << 60


class Offer(NamedTuple):
    """The rules on offer, and the rows on which they are counted."""

    bins: Array  # [probe, row], with the training rows first
    levels: IntArray  # [grain]: the values of l*, falling
    probes: IntArray  # [tile, lane], and −1 for padding
    usable: Array  # [tile, lane]: 0 for padding, and otherwise 1
    places: IntArray  # [probe]: 32·tile + lane
    inside: IntArray  # [kind, tile]: 1 if its probes cover the rows below a cut
    negative: IntArray  # [kind]: the class to cover
    rank: IntArray  # [probe], rising; the lowest wins a tie
    centers: IntArray  # [probe]: its row, if each probe serves one rule; or else empty
    groups: IntArray  # [group, word]; the last is for the centres that a path should not cover


class Scratch(NamedTuple):
    """The state of the path that is being grown."""

    cuts: IntArray  # [grain, covers below, cut, field]
    alive: IntArray  # [word]: the rows that are not covered
    free: Array  # [tile, lane]: 1 for a probe that may still be used
    ceilings: IntArray  # [tile, stretch]


class _Turn(NamedTuple):
    """The path that is being grown."""

    kind: int
    grain: int
    p: float
    known: int  # rules that are already in the path


@compiled_in_place
def greedy_paths(
    offer: Offer,
    penalties: FloatArray,
    tallies: Tallies,
    scratch: Scratch,
    rules: IntArray,
    newly_covered: IntArray,
) -> None:
    """Run one path for each kind, level and penalty, once the tallies have counted all the rows.

    rules[kind, grain, p, v] receives the probe, the step among the finest cuts, and the bits; it
    keeps its −1 where a path has stopped. newly_covered[…, v, group] counts what each covers.
    """
    for grain, level in enumerate(offer.levels):
        list_cuts(tallies.occupied[grain, : tallies.sizes[grain]], level, scratch.cuts[grain])
    for kind in range(len(offer.negative)):
        for j, p in enumerate(penalties):
            for grain, level in enumerate(offer.levels):
                path = rules[kind, grain, j]
                known = _inherit(rules[kind, grain - 1, j], level, path) if grain else 0
                turn = _Turn(kind, grain, p, known)
                _grow(offer, turn, tallies, scratch, path, newly_covered[kind, grain, j])


@helper
def _inherit(finer: IntArray, level: int, path: IntArray) -> int:
    for v in range(len(path)):
        if finer[v, BITS] > level:
            return v
        for field in range(3):
            path[v, field] = finer[v, field]
    return len(path)


@inlined
def _grow(
    offer: Offer,
    turn: _Turn,
    tallies: Tallies,
    scratch: Scratch,
    path: IntArray,
    newly_covered: IntArray,
) -> None:
    alive, negative = scratch.alive, offer.negative[turn.kind]
    alive[:], offer.groups[-1] = -1, 0
    for tile in range(len(scratch.free)):
        store(scratch.free, tile, load(offer.usable, tile))
    scoring, scored_positives = Scoring(turn.p, 0, 0, 0, 0), 0
    for v in range(len(path)):
        if v >= turn.known:
            negatives = count_common(alive, tallies.classes[negative])
            positives = count_common(alive, tallies.classes[1 - negative])
            if not negatives:
                break
            route = aim(
                tallies, alive, turn.grain, NOW if v > max(turn.known, 1) else min(v, START)
            )
            if route.afresh:
                scoring = scoring_for(turn.p, positives, negatives, scratch.free)
                scored_positives = positives
                _forget_scores(scratch.ceilings, tallies.sizes[turn.grain] - 1)
            lift = (scored_positives - positives) * scoring.penalty
            best = _best_rule(offer, turn, route, scoring, lift, tallies, scratch)
            if best.probe >= 0:
                path[v, PROBE], path[v, BITS] = best.probe, best.bits
                path[v, STEP] = best.step << tallies.shifts[turn.grain]
        if path[v, PROBE] < 0:
            break
        _apply(offer, turn.kind, path[v, PROBE], path[v, STEP], scratch, newly_covered[v])


@helper
def _forget_scores(ceilings: IntArray, cuts: int) -> None:
    stretches = (cuts - 1) // STRETCH + 1
    for tile in range(len(ceilings)):
        for stretch in range(stretches):
            ceilings[tile, stretch] = UNBOUNDED
        ceilings[tile, stretches] = -UNBOUNDED


@inlined
def _best_rule(
    offer: Offer,
    turn: _Turn,
    route: Route,
    scoring: Scoring,
    lift: int,
    tallies: Tallies,
    scratch: Scratch,
) -> Choice:
    """`lift` is the most that a score has risen by since the scores were last forgotten."""
    best, leader, negative = NO_CHOICE, 0, offer.negative[turn.kind]
    needed = score_needed(best.utility, best.bits, scoring)
    for i in range(len(scratch.free)):
        leader = i if scratch.ceilings[i, 0] > scratch.ceilings[leader, 0] else leader
    # The tile with the highest ceiling goes first, since it rules out most of the rest.
    for place in range(-1, len(scratch.free)):
        i = leader if place < 0 else place
        least = needed + _wins_ties(best, offer.rank[offer.probes[i, 0]], scoring)
        ceilings = scratch.ceilings[i]
        if place == leader or ceilings[0] + lift < least:
            continue
        bring(tallies, route, i)
        tile = Tile(
            histogram(tallies, route.target, i, negative),
            histogram(tallies, route.target, i, 1 - negative),
            scratch.cuts[turn.grain, offer.inside[turn.kind, i], : tallies.sizes[turn.grain] - 1],
            scratch.free[i],
            offer.probes[i],
        )
        rescore(tile, reach(ceilings, least - lift), scoring, lift, ceilings)
        bar = ceilings[0] + lift  # the rules of a tile's very top score go first too
        while bar >= least:
            best = judge(tile, reach(ceilings, bar - lift), offer.rank, scoring, bar, best)
            needed = score_needed(best.utility, best.bits, scoring)
            least = max(least, needed)
            bar = least if bar > least else -UNBOUNDED
    return best


@helper
def _wins_ties(best: Choice, rank: int, scoring: Scoring) -> bool:
    """Whether `best` beats every rule of the same score whose probe has at least this rank."""
    settled = best.positives == 0 and (scoring.unit > 1 or best.bits == 0)
    return best.probe >= 0 and settled and best.rank < rank


@helper
def _apply(
    offer: Offer, kind: int, probe: int, step: int, scratch: Scratch, newly_covered: IntArray
) -> None:
    bins, alive, groups = offer.bins[probe], scratch.alive, offer.groups
    tile, lane = divmod(offer.places[probe], LANES)
    inside = offer.inside[kind, tile]
    if len(offer.centers):
        scratch.free[tile, lane] = 0
        if not inside:
            word, bit = divmod(offer.centers[probe], LANES)
            groups[-1, word] |= 1 << bit
            newly_covered[-1] += ~alive[word] >> bit & 1
    for word in range(len(alive)):
        below = rows_below(bins, word, step)
        cover(alive, word, below if inside else ~below, groups, newly_covered)
