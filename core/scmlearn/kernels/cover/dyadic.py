"""Greedy covers whose rules cut a probe at a dyadic point. `scm2` and `stumps` both train here.

A probe is a distance to a centre, or a column. bins[probe, row] counts the cuts below the row's
value, so the rule (probe, step) covers a row when (bin < step) == inside[probe]. Paths share work:

- A path for fewer bits is the finer path for the same p, up to the first rule that is too fine.
- Paths start alike, so each looks for its second rule in a tally that an earlier one left.
- After that, a tile of the tally is brought up to date only when its ceiling could win.
- Fine levels, whose bins hold few rows, share one set of segments in place of those tallies.
"""

from typing import NamedTuple

from scmlearn.basics.arrays import LANES, Array, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper
from scmlearn.kernels.cover.binning import rows_below
from scmlearn.kernels.cover.cuts import RatedRule, Search, list_cuts
from scmlearn.kernels.cover.lanes import load, store
from scmlearn.kernels.cover.scanning import restart, scan
from scmlearn.kernels.cover.scoring import Scoring, scoring_for
from scmlearn.kernels.cover.segments import lay_out
from scmlearn.kernels.cover.sieve import Sieve, sift
from scmlearn.kernels.cover.tallies import NOW, ROOT, START, Tallies, aim, count_common, cover

PROBE, STEP, BITS = range(3)


class Offer(NamedTuple):
    """The rules on offer, and the rows on which they are counted."""

    bins: Array  # [probe, row], with the training rows first, in whole words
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
    ceilings: IntArray  # [for a first search or else for a later one, tile, stretch]
    sieve: Sieve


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
        occupied = tallies.occupied[grain, : tallies.sizes[grain]]
        list_cuts(occupied, level, offer.levels[0] - level, scratch.cuts[grain])
    for kind, negative in enumerate(offer.negative):
        if tallies.sizes[0] >= scratch.sieve.fewest_bins:
            finest = scratch.cuts[0, :, : tallies.sizes[0] - 1]
            lay_out(scratch.sieve.segments, tallies, finest, offer.inside[kind], negative)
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


@helper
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
    sifting = tallies.sizes[turn.grain] >= scratch.sieve.fewest_bins
    for v in range(len(path)):
        if v >= turn.known:
            negatives = count_common(alive, tallies.classes[negative])
            positives = count_common(alive, tallies.classes[1 - negative])
            if not negatives:
                break
            which = NOW if v > max(turn.known, 1) else min(v, START)
            if which != NOW:
                scoring = scoring_for(turn.p, positives, negatives, scratch.free)
                scored_positives = positives
            search = Search(
                offer.bins,
                offer.probes,
                offer.rank,
                offer.inside[turn.kind],
                scratch.cuts,
                scratch.free,
                alive,
                negative,
                turn.grain,
                offer.levels[turn.grain],
                scoring,
                (scored_positives - positives) * scoring.penalty,
            )
            best, sifting = _best_rule(search, which, sifting, tallies, scratch)
            if best.probe >= 0:
                path[v, PROBE], path[v, BITS] = best.probe, best.bits
                path[v, STEP] = best.step << tallies.shifts[0]
        if path[v, PROBE] < 0:
            break
        _apply(offer, turn.kind, path[v, PROBE], path[v, STEP], scratch, newly_covered[v])


@helper
def _best_rule(
    search: Search, which: int, sifting: bool, tallies: Tallies, scratch: Scratch
) -> tuple[RatedRule, bool]:
    """`which` names the tally for this step. A path that gives up sifting never sifts again."""
    if sifting and which != ROOT:
        best, sifting = sift(search, scratch.sieve, tallies, which == START)
        if sifting:
            return best, True
        which = START
    route = aim(tallies, search.alive, search.grain, which)
    ceilings = scratch.ceilings[min(which, 1)]
    if route.afresh:  # a first rule is also a first rule of the finer level
        restart(ceilings, tallies.sizes[search.grain] - 1, which == ROOT and search.grain > 0)
    return scan(search, route, tallies, ceilings), sifting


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
