"""Greedy covers whose rules cut a probe at a dyadic point. `scm2` and `stumps` both train here.

A probe is a distance to a centre, or a column. bins[probe, row] counts the cuts below the row's
value, so the rule (probe, step) covers a row when (bin < step) == inside[probe].

A tally holds counts[side, bin, probe] of the rows that are still uncovered (side 1 is the class to
be covered), and `held`, which rows those are. Four things make it quick:

- Probes are the last axis, so a scan scores 16-bit vectors of them. The score is an integer that is
  never below the utility. Only steps whose best score could win are then judged in float64.
- A tally moves to another set of rows by their difference. Paths for neighbouring p and l* start
  with similar rules, so each starts from the tally after the previous path's first rule.
- A path for fewer bits is the finer path for the same p, up to the first rule that is too fine.
- Steps with no row between them cover the same rows, so only the one with fewest bits is scanned.
"""

import numpy as np

from scmlearn.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled

BATCH = 64  # rows compared at a time: their count must fit in a byte
FEW_BINS = 32  # up to here, comparing vectors of rows with every bin beats scattering them

Tally = tuple[Array, BoolArray]  # counts[side, bin, probe], held[row]
Rows = tuple[Array, BoolArray, int]  # bins[row, probe], negative[row], bits dropped from the bins
Probes = tuple[
    Array, IntArray
]  # sign (1 inside, −1 outside, 0 not on offer), rank in ties (rising)
Cuts = tuple[IntArray, IntArray, IntArray]  # the bin that each adds, its step, its bits
Choice = tuple[float, int, int, int, int, int]  # utility, −bits, −positives, −rank, −step, −probe


@compiled
def fill_bins(values: FloatArray, scale: float, steps: int, bins: Array) -> None:
    """Count the cuts scale·s/steps, for 0 < s < steps, that lie below each value."""
    per_unit, unit = steps / scale, 1.0 / steps
    for i in range(len(values)):
        value = values[i]
        guess = np.floor(min(max(value * per_unit, -1.0), float(steps)))
        guess += (scale * (guess + 1) * unit < value) * 1.0 - (scale * guess * unit >= value) * 1.0
        bins[i] = np.int32(min(max(guess, 0.0), steps - 1.0))


@compiled
def _scatter(counts: Array, by_row: Array, rows: IntArray, shift: int, weight: int) -> None:
    # Unsigned positions spare numba its check for negative ones.
    flat, width = counts.reshape(-1), np.uint64(counts.shape[1])
    for row in rows:
        bins = by_row[row]
        for j in range(len(bins)):
            flat[np.uint64(bins[j] >> shift) * width + np.uint64(j)] += weight


@compiled
def _compare(counts: Array, by_row: Array, rows: IntArray, shift: int, weight: int) -> None:
    """Rows go four at a time, which saves three quarters of the stores."""
    cast = by_row.dtype.type
    mask = cast(-1 << shift)
    found = np.empty(by_row.shape[1], np.uint8)
    for first in range(0, len(rows), BATCH):
        for index in range(len(counts)):
            found.fill(0)
            wanted = cast(index << shift)
            for i in range(first, min(first + BATCH, len(rows)), 4):
                a, b = np.uint64(rows[i]), np.uint64(rows[i + 1])
                c, d = np.uint64(rows[i + 2]), np.uint64(rows[i + 3])
                for j in range(len(found)):
                    found[j] += (
                        np.uint8(cast(by_row[a, j] & mask) == wanted)
                        + np.uint8(cast(by_row[b, j] & mask) == wanted)
                        + np.uint8(cast(by_row[c, j] & mask) == wanted)
                        + np.uint8(cast(by_row[d, j] & mask) == wanted)
                    )
            for j in range(len(found)):
                counts[index, j] += weight * found[j]


@compiled
def _copy(source: Array, target: Array) -> None:
    """numba's slice assignment is many times slower."""
    source, target = source.reshape(-1), target.reshape(-1)
    for i in range(len(source)):
        target[i] = source[i]


@compiled
def _move(tally: Tally, alive: BoolArray, rows: Rows, lists: IntArray) -> None:
    """Make the tally count the alive rows: by the difference, or afresh if that is less work."""
    counts, held = tally
    by_row, negative, shift = rows
    changed = wanted = 0
    for row in range(len(held)):
        changed += held[row] != alive[row]
        wanted += alive[row]
    if changed > wanted:
        counts.fill(0)
        held.fill(False)
    lengths = np.zeros(4, np.int64)
    for row in range(len(held)):
        if held[row] != alive[row]:
            held[row] = alive[row]
            which = 2 * negative[row] + alive[row]
            lists[which, lengths[which]] = row
            lengths[which] += 1
    for which in range(4):
        moved, weight = lists[which, : lengths[which]], 2 * (which % 2) - 1
        fours = len(moved) // 4 * 4 if counts.shape[1] <= FEW_BINS else 0
        if fours:
            _compare(counts[which // 2], by_row, moved[:fours], shift, weight)
        if fours < len(moved):
            _scatter(counts[which // 2], by_row, moved[fours:], shift, weight)


@compiled
def _coarsened(counts: Array, bins: int) -> Array:
    coarse = np.zeros((2, bins, counts.shape[2]), counts.dtype)
    ratio = counts.shape[1] // bins
    for side in range(2):
        for fine in range(counts.shape[1]):
            source, target = counts[side, fine], coarse[side, fine // ratio]
            for j in range(len(source)):
                target[j] += source[j]
    return coarse


@compiled
def _distinct_cuts(counts: Array, level: int) -> Cuts:
    """For each run of steps that cover the same rows: the bin that opens it, and its best step."""
    last = counts.shape[1] - 1
    added, steps, bits = (
        np.empty(last, np.int64),
        np.empty(last, np.int64),
        np.empty(last, np.int64),
    )
    runs = 0
    for step in range(1, last + 1):
        occupied = step == 1
        for j in range(counts.shape[2]):
            occupied |= (counts[0, step - 1, j] != 0) | (counts[1, step - 1, j] != 0)
        length = level
        while step % (2 << (level - length)) == 0:
            length -= 1
        if occupied:
            added[runs] = step - 1
            runs += 1
        if occupied or length < bits[runs - 1]:
            steps[runs - 1], bits[runs - 1] = step, length
    return added[:runs], steps[:runs], bits[:runs]


@compiled
def _score_cuts(
    counts: Array, added: IntArray, sign: Array, weights: Array, covered: Array, tops: Array
) -> None:
    """Accumulate covered[side, cut + 1, probe], and put each cut's highest score in tops."""
    cast = counts.dtype.type
    gain, penalty, cap, lowest = weights[0], weights[1], weights[2], weights[3]
    for cut in range(len(added)):
        top, index, after = lowest, np.uint64(added[cut]), np.uint64(cut + 1)
        for j in range(len(sign)):
            r = cast(covered[0, cut, j] + sign[j] * counts[0, index, j])
            q = cast(covered[1, cut, j] + sign[j] * counts[1, index, j])
            covered[0, after, j], covered[1, after, j] = r, q
            score = cast(q * gain - min(r, cap) * penalty)
            top = max(top, score if q > 0 else lowest)
        tops[cut] = top


@compiled
def _judge_cut(
    covered: Array, cut: int, cuts: Cuts, rank: IntArray, p: float, ceiling: float, best: Choice
) -> Choice:
    """The better of `best` and this cut's rules, whose utilities are at most `ceiling`."""
    step, bits, least = cuts[1][cut], cuts[2][cut], max(best[0], -1e300)
    positives, negatives = covered[0, cut + 1], covered[1, cut + 1]
    p, end = min(p, 1e301), len(rank)  # ∞ × 0 must be 0, and ∞ × 1 must be below `least`
    if (ceiling, -bits, 0) <= (best[0], best[1], best[2]):  # it can only win on rank
        end = int(np.searchsorted(rank, -best[3], "right"))
    for j in range(end):
        r, q = positives[j], negatives[j]
        utility = q - p * r
        if utility >= least and q > 0:
            choice = (utility, -bits, -int(r), -rank[j], -step, -j)
            if choice > best:
                best, least = choice, utility
                if utility == ceiling and r == 0:
                    break
    return best


@compiled
def _best_rule(
    counts: Array, cuts: Cuts, probes: Probes, p: float, weights: Array, covered: Array, tops: Array
) -> Choice:
    sign, rank = probes
    for side in range(2):
        left = 0
        for index in range(counts.shape[1]):
            left += counts[side, index, 0]
        for j in range(len(sign)):
            covered[side, 0, j] = left if sign[j] < 0 else 0
    _score_cuts(counts, cuts[0], sign, weights, covered, tops)
    bits, leader = cuts[2], 0
    for cut in range(len(bits)):
        if (tops[cut], bits[leader]) > (tops[leader], bits[cut]):
            leader = cut
    best = _judge_cut(
        covered, leader, cuts, rank, p, tops[leader] / weights[0], (-np.inf, 0, 0, 0, 0, 1)
    )
    for cut in range(len(bits)):
        could_win = (tops[cut] * 1.0, -bits[cut]) >= (best[0] * weights[0], best[1])
        if could_win and cut != leader and tops[cut] > weights[3]:
            best = _judge_cut(covered, cut, cuts, rank, p, tops[cut] / weights[0], best)
    return best


@compiled
def _score_weights(p: float, m: int, like: Array) -> Array:
    """gain, penalty, cap and lowest, so that q·gain − min(r, cap)·penalty ≥ gain·U, in range."""
    highest, gain = np.iinfo(like.dtype).max, 1
    while 2 * gain * max(m, 1) <= highest:
        gain *= 2
    penalty = int(min(p * gain, float(highest)))
    weights = np.empty(4, like.dtype)
    weights[0], weights[1] = gain, penalty
    weights[2], weights[3] = highest // max(penalty, 1), -highest - 1
    return weights


@compiled
def _cover(bins: Array, step: int, inside: bool, alive: BoolArray, survived: Array) -> None:
    cut = bins.dtype.type(step)
    for row in range(len(alive)):
        alive[row] &= (bins[row] < cut) != inside
    for row in range(len(alive)):
        survived[row] += alive[row]


@compiled
def greedy_paths(
    binned: tuple[Array, Array, int],
    labels: tuple[BoolArray, Array],
    probes: Probes,
    centers: IntArray,
    grid: tuple[IntArray, FloatArray],
    found: tuple[IntArray, IntArray],
) -> None:
    """Run one path for each level (l*, falling) and penalty.

    bins[probe, row] has the training rows first; by_row is their transpose, padded like `sign`,
    whose type is also that of the counts. Probes that have `centers` (rows) serve one rule each.
    rules[level, p, v] receives the probe, the step among the finest cuts, and the bits; it keeps
    its −1 where a path has stopped. newly_covered[level, p, v, group] counts the rows that each
    covers, and in a last group the centres that become errors.
    """
    (bins, by_row, finest), (negative, groups), (signs, rank) = binned, labels, probes
    (levels, penalties), (rules, newly_covered) = grid, found
    m, width, depth = len(negative), len(signs), rules.shape[2]
    alive, survived = np.ones(len(groups), np.bool_), np.zeros(len(groups), np.int16)
    sign, lists = signs.copy(), np.empty((4, m), np.int64)
    covered = np.empty((2, 2 << levels[0], width), signs.dtype)
    tops = np.empty(2 << levels[0], signs.dtype)
    root, start = np.zeros_like(covered), np.zeros_like(covered)
    start_held, held = np.zeros(m, np.bool_), np.zeros(m, np.bool_)
    _move((root, held), alive, (by_row, negative, finest - levels[0]), lists)
    for i, level in enumerate(levels):
        root, start = _coarsened(root, 2 << level), _coarsened(start, 2 << level)
        counts, cuts = np.empty_like(root), _distinct_cuts(root, level)
        rows = (by_row, negative, finest - level)
        for j, p in enumerate(penalties):
            path, weights = rules[i, j], _score_weights(p, m, signs)
            alive.fill(True)
            survived.fill(0)
            _copy(signs, sign)
            inherited, started = i > 0, False
            for v in range(depth):
                inherited = inherited and rules[i - 1, j, v, 2] <= level
                if inherited:
                    _copy(rules[i - 1, j, v], path[v])
                else:
                    if v > 0 and not started:
                        _move((start, start_held), alive, rows, lists)
                        _copy(start, counts)
                        _copy(start_held, held)
                        started = True
                    elif v > 0:
                        _move((counts, held), alive, rows, lists)
                    now = counts if v > 0 else root
                    best = _best_rule(now, cuts, (sign, rank), p, weights, covered, tops)
                    if best[5] <= 0:
                        path[v, 0], path[v, 1], path[v, 2] = -best[5], -best[4] << rows[2], -best[1]
                probe = path[v, 0]
                if probe < 0:
                    break
                _cover(bins[probe], path[v, 1], signs[probe] > 0, alive, survived)
                if len(centers):
                    sign[probe] = 0
            for row in range(len(groups)):
                if not alive[row]:
                    newly_covered[i, j, survived[row], groups[row]] += 1
            for v, probe in enumerate(path[:, 0]):
                if len(centers) and probe >= 0 and signs[probe] < 0 and not alive[centers[probe]]:
                    newly_covered[i, j, max(v, survived[centers[probe]]), -1] += 1
