"""Find the best dyadic rule by examining only the probes whose segments could hold it.

Where bins hold few rows, segments cost much less to keep than histograms, and they usually leave a
few dozen probes of thousands. If they leave many, as labels of pure noise do, the search gives up.
Ceilings are kept less the search's `lift`, so that each holds for the rest of its path.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, IntArray
from scmlearn.kernels import helper
from scmlearn.kernels.cover.counting import AT_ONCE, Batch
from scmlearn.kernels.cover.cuts import BIN, BITS, NO_CHOICE, STEP, RatedRule, Search, better
from scmlearn.kernels.cover.lanes import (
    as_bits,
    count_bits,
    filled,
    highest,
    load,
    lowest_bit,
    store,
    where,
)
from scmlearn.kernels.cover.scoring import score_needed, utility_of
from scmlearn.kernels.cover.segments import (
    LATER,
    NEGATIVES,
    POSITIVES,
    SECOND,
    SEGMENTS,
    Segments,
    recount,
)
from scmlearn.kernels.cover.tallies import IN, OUT, Tallies, list_moves

TRIAL = 16  # probes that are examined before the search may give up


class Sieve(NamedTuple):
    segments: Segments
    fewest_bins: int  # with which a grain is worth sifting
    most_hopeful: int  # probes that could still win, beyond which a search gives up
    ceilings: Array  # [tile, lane]
    waiting: Array  # [tile, lane]: the ceilings of the probes that this search has not examined
    found: IntArray  # room for the rows between two cuts, each word as 2^32·word + its bits
    between: IntArray  # [role, bin]: room for their histogram, which is left empty


@helper
def sift(search: Search, sieve: Sieve, tallies: Tallies, afresh: bool) -> tuple[RatedRule, bool]:
    """The best rule, and whether the search got to its end. A path's first sifting is `afresh`."""
    _renew(search, sieve, tallies, afresh)
    best, lowest, waiting = NO_CHOICE, search.scoring.lowest, sieve.waiting
    bar, trial = np.iinfo(waiting.dtype).max, TRIAL
    while bar >= _needed(best, search):  # the highest ceilings first, since they rule out most
        top = filled(waiting, lowest)
        for tile in range(len(waiting)):
            lanes = as_bits(load(waiting, tile) >= bar)
            while lanes:
                if trial == 0 and _hopeful(waiting, _needed(best, search)) > sieve.most_hopeful:
                    return best, False
                j, lanes, trial = lowest_bit(lanes), lanes & (lanes - 1), trial - 1
                best, sieve.ceilings[tile, j] = _examine(search, sieve, tallies, tile, j, best)
                waiting[tile, j] = lowest
            top = max(top, load(waiting, tile))
        bar = highest(top)
    return best, True


@helper
def _needed(best: RatedRule, search: Search) -> int:
    needed = score_needed(best.utility, best.bits, search.scoring) - search.lift
    return max(needed, search.scoring.lowest + 1)


@helper
def _hopeful(ceilings: Array, needed: int) -> int:
    probes = 0
    for tile in range(len(ceilings)):
        probes += count_bits(as_bits(load(ceilings, tile) >= needed))
    return probes


@helper
def _renew(search: Search, sieve: Sieve, tallies: Tallies, afresh: bool) -> None:
    """Bring the segments' counts to the alive rows, and lower the ceilings to fit them."""
    segments, listed, which = sieve.segments, tallies.listed, SECOND if afresh else LATER
    listed[:] = 0
    list_moves(segments.held, which, search.alive, tallies.classes, tallies.moves, listed)
    for word in range(len(search.alive)):
        segments.held[which, word] = segments.held[LATER, word] = search.alive[word]
    for tile in range(len(search.probes)):
        counts, steps = segments.counts[which, tile], segments.steps[tile]
        for way in (OUT, IN):
            for role in range(2):
                label = search.negative ^ role
                rows, weight = tallies.moves[way, label, : listed[way, label]], 2 * way - 1
                for first in range(0, len(rows), AT_ONCE):
                    batch = Batch(tallies.by_row, tile, rows[first : first + AT_ONCE], weight)
                    recount(counts[role], steps[role], batch, search.inside[tile], segments.keys)
        _bound(search, counts, segments.counts[LATER, tile], sieve, tile, afresh)


@helper
def _bound(
    search: Search, counts: Array, later: Array, sieve: Sieve, tile: int, afresh: bool
) -> None:
    scoring = search.scoring
    top = filled(counts, scoring.lowest)
    for segment in range(SEGMENTS):
        q, r = load(counts[NEGATIVES], segment), load(counts[POSITIVES], segment)
        if afresh:
            store(later[NEGATIVES], segment, q)
            store(later[POSITIVES], segment, r)
        top = where(q > 0, max(top, q * scoring.gain - r * scoring.penalty - search.lift), top)
    if not afresh:
        top = min(top, load(sieve.ceilings, tile))
    top = where(load(search.free, tile) > 0, top, scoring.lowest)
    store(sieve.ceilings, tile, top)
    store(sieve.waiting, tile, top)


@helper
def _score(q: int, r: int, bits: int, search: Search) -> int:
    scoring = search.scoring
    score = q * scoring.gain - r * scoring.penalty - min(bits, scoring.unit - 1)
    return score - search.lift if q else scoring.lowest


@helper
def _examine(
    search: Search, sieve: Sieve, tallies: Tallies, tile: int, j: int, best: RatedRule
) -> tuple[RatedRule, int]:
    """The better of `best` and the rules of one probe, and a ceiling on their scores."""
    counts, probe = sieve.segments.counts[LATER, tile], search.probes[tile, j]
    needed, ceiling, hopeful = _needed(best, search), search.scoring.lowest, 0
    for segment in range(SEGMENTS):
        most = _score(counts[NEGATIVES, segment, j], counts[POSITIVES, segment, j], 0, search)
        hopeful |= (most >= needed) << segment
        ceiling = max(ceiling, most if most < needed else ceiling)
    if not hopeful:
        return best, ceiling
    first = last = lowest_bit(hopeful)
    while hopeful >> last > 1:
        last += 1
    firsts, between = sieve.segments.firsts[tile], sieve.between
    cuts = search.cuts[0, search.inside[tile], firsts[first, j] : firsts[last + 1, j]]
    q = counts[NEGATIVES, last, j] - _count_between(search, sieve, tallies, probe, cuts)
    r, rank = np.int64(counts[POSITIVES, first, j]), search.rank[probe]
    for cut in cuts:
        index = np.uint64(cut[BIN])
        q, r = q + between[NEGATIVES, index], r + between[POSITIVES, index]
        between[NEGATIVES, index] = between[POSITIVES, index] = 0
        score = (
            _score(q, r, cut[BITS], search) if cut[BITS] <= search.level else search.scoring.lowest
        )
        ceiling = max(ceiling, score)
        if score >= needed:
            utility = utility_of(q, r, search.scoring.p)
            best = better(best, RatedRule(utility, cut[BITS], r, rank, cut[STEP], probe))
            needed = _needed(best, search)
    return best, ceiling


@helper
def _count_between(
    search: Search, sieve: Sieve, tallies: Tallies, probe: int, cuts: IntArray
) -> int:
    """Make the histogram of the alive rows between the first cut and the last: its negatives."""
    bins, found, shift = search.bins[probe], sieve.found, tallies.shifts[0]
    negatives, positives = tallies.classes[search.negative], tallies.classes[1 - search.negative]
    one, other = cuts[0, STEP] << shift, cuts[-1, STEP] << shift
    length = total = 0
    for word in range(len(found) if one != other else 0):
        rows = as_bits(load(bins, word) - min(one, other) < abs(other - one))
        rows &= search.alive[word] & (negatives[word] | positives[word])
        found[np.uint64(length)] = word << LANES | rows
        length += rows != 0
    while length:  # a row from each word in turn, since a loop for each word would be mispredicted
        entries, length = found[:length], 0
        for entry in entries:
            word, bit = entry >> LANES, lowest_bit(entry)
            role = positives[np.uint64(word)] >> bit & 1
            index = bins[np.uint64(word * LANES + bit)] >> shift
            sieve.between[np.uint64(role), np.uint64(index)] += 1
            found[np.uint64(length)] = rest = entry & (entry - 1)
            length, total = length + (np.uint32(rest) != 0), total + (role == NEGATIVES)
    return total
