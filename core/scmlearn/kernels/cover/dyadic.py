"""Greedy covers whose rules cut a probe at a dyadic point. `scm2` and `stumps` both train here.

A probe is a distance to a centre, or a column. bins[probe, row] counts the cuts below the row's
value, so the rule (probe, step) covers a row when (bin < step) == inside[probe]. Paths share work:

- A path for fewer bits is the finer path for the same p, up to the first rule that is too fine.
- A tally moves to another set of rows by their difference. Neighbouring paths start alike, so each
  looks for its second rule in a tally that the path before it left.
"""

from typing import NamedTuple

from scmlearn.basics.arrays import LANES, Array, FloatArray, IntArray
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.cover import tallies
from scmlearn.kernels.cover.cuts import (
    NO_CHOICE,
    Choice,
    judge,
    score_needed,
    scoring_for,
    top_score,
)
from scmlearn.kernels.cover.lanes import as_bits, count_bits, load, store
from scmlearn.kernels.cover.tallies import Cuts
from scmlearn.kernels.cover.workspace import NOW, ROOT, START, Workspace


class Offer(NamedTuple):
    """The rules on offer, and the rows that they are to cover."""

    bins: Array  # [probe, row], with the training rows first
    finest: int  # the l* that the bins were made for
    signs: Array  # [tile, lane]: 1 covers the rows below a cut, −1 those above, and 0 is padding
    rank: IntArray  # [probe], rising; the lowest wins a tie
    centers: IntArray  # [probe]: its row, if each probe serves one rule; or else empty
    sides: IntArray  # [side, word]
    groups: IntArray  # [group, word]; the last is for the centres that a path should not cover


@compiled
def greedy_paths(
    offer: Offer,
    levels: IntArray,
    penalties: FloatArray,
    work: Workspace,
    rules: IntArray,
    newly_covered: IntArray,
) -> None:
    """Run one path for each level (l*, falling) and penalty.

    rules[level, p, v] receives the probe, the step among the finest cuts, and the bits; it keeps
    its −1 where a path has stopped. newly_covered[level, p, v, group] counts what each covers.
    """
    bins = work.cuts.bin[: _count_all_rows(offer, levels[0], work)]
    for i in range(len(levels)):
        level, shift = levels[i], levels[max(i - 1, 0)] - levels[i]
        if shift:
            tallies.coarsen(work.counts[ROOT], bins, shift)
            tallies.coarsen(work.counts[START], bins, shift)
        count = tallies.distinct_cuts(bins, shift, level, work.cuts)
        bins = work.cuts.bin[:count]
        cuts = Cuts(bins, work.cuts.step, work.cuts.bits)
        for place in range(len(penalties)):
            j = len(penalties) - 1 - place if i % 2 else place  # so each follows a neighbour
            known = _inherit(rules[i - 1, j], level, rules[i, j]) if i else 0
            turn = _Turn(level, penalties[j], known)
            _grow(offer, cuts, turn, work, rules[i, j], newly_covered[i, j])


class _Route(NamedTuple):
    """The tally that a search starts from, and the one that it leaves its counts in."""

    source: int
    target: int


class _Turn(NamedTuple):
    """The path that is being grown."""

    level: int
    p: float
    known: int  # rules that are already in the path


@helper
def _count_all_rows(offer: Offer, level: int, work: Workspace) -> int:
    """Fill the root tally, mark the others as empty, and list the bins that are occupied."""
    work.alive[:], work.held[:] = -1, 0
    bins = work.cuts.bin[: (2 << level) - 1]
    for index in range(len(bins)):
        bins[index] = index
    tallies.list_moves(work.held[ROOT], work.alive, offer.sides, work.moves)
    for i in range(len(work.sign)):
        tile = work.counts[ROOT, i]
        tallies.copy_scaled(tile, tile, 0, bins)
        tallies.move(tile, work.by_row[i], offer.finest - level, work.moves, bins, work.batch)
    return tallies.occupied_bins(work.counts[ROOT], level, bins)


@helper
def _inherit(finer: IntArray, level: int, path: IntArray) -> int:
    for v in range(len(path)):
        if finer[v, 2] > level:
            return v
        path[v, 0], path[v, 1], path[v, 2] = finer[v, 0], finer[v, 1], finer[v, 2]
    return len(path)


@helper
def _grow(
    offer: Offer, cuts: Cuts, turn: _Turn, work: Workspace, path: IntArray, newly_covered: IntArray
) -> None:
    work.alive[:], offer.groups[-1] = -1, 0
    for tile in range(len(work.sign)):
        store(work.sign, tile, load(offer.signs, tile))
    source = target = START
    for v in range(len(path)):
        if v >= turn.known:
            route = _Route(source, target) if v else _Route(ROOT, ROOT)
            best = _best_rule(offer, cuts, turn, route, work)
            if v:
                source, target = target, NOW
            if best.probe >= 0:
                step = best.step << (offer.finest - turn.level)
                path[v, 0], path[v, 1], path[v, 2] = best.probe, step, best.bits
        if path[v, 0] < 0:
            break
        _apply(offer, path[v, 0], path[v, 1], work, newly_covered[v])


@helper
def _best_rule(offer: Offer, cuts: Cuts, turn: _Turn, route: _Route, work: Workspace) -> Choice:
    """Bring a copy of one tally to the alive rows, scoring each tile while it is in the cache."""
    (source, target), positives, negatives = route, 0, 0
    for word in range(len(work.alive)):
        positives += count_bits(work.alive[word] & offer.sides[0, word])
        negatives += count_bits(work.alive[word] & offer.sides[1, word])
    if not negatives:
        return NO_CHOICE
    for word in range(len(work.alive)):
        work.held[target, word] = work.held[source, word]
    afresh = tallies.list_moves(work.held[target], work.alive, offer.sides, work.moves)
    scoring, tally = scoring_for(turn.p, positives, negatives, work.sign), work.counts[target]
    tops, leader, shift = work.tops, 0, offer.finest - turn.level
    for i in range(len(tally)):
        if afresh or source != target:
            tallies.copy_scaled(work.counts[source, i], tally[i], int(not afresh), cuts.bin)
        tallies.move(tally[i], work.by_row[i], shift, work.moves, cuts.bin, work.batch)
        tops[i] = top_score(tally[i], load(work.sign, i), cuts, scoring)
        leader = i if tops[i] > tops[leader] else leader
    # The rules with the very top score go first, since they rule out most of the rest.
    best, top = NO_CHOICE, tops[leader]
    needed = score_needed(best, scoring)
    for place in range(-1, len(tally)):
        i, least = (leader, max(needed, top)) if place < 0 else (place, needed)
        if tops[i] >= least and not (place == leader and least == top):
            sign = load(work.sign, i)
            best = judge(tally[i], sign, i * LANES, offer.rank, cuts, scoring, least, best)
            needed = score_needed(best, scoring)
    return best


@helper
def _apply(offer: Offer, probe: int, step: int, work: Workspace, newly_covered: IntArray) -> None:
    bins, alive, groups = offer.bins[probe], work.alive, offer.groups
    inside = offer.signs[probe // LANES, probe % LANES] > 0
    if len(offer.centers):
        work.sign[probe // LANES, probe % LANES] = 0
        if not inside:
            word, bit = divmod(offer.centers[probe], LANES)
            groups[-1, word] |= 1 << bit
            newly_covered[-1] += ~alive[word] >> bit & 1
    for word in range(len(alive)):
        first, below = word * LANES, 0
        if first + LANES <= len(bins):
            below = as_bits(load(bins, word) < step)
        else:
            for row in range(first, len(bins)):
                below |= int(bins[row] < step) << (row - first)
        covered = alive[word] & (below if inside else ~below)
        alive[word] ^= covered
        if covered:
            for group in range(len(groups)):
                newly_covered[group] += count_bits(covered & groups[group, word])
