"""Rules that cut at (2j − 1) / 2^(l+1): arrays for the kernel that `scm2` and `stumps` share."""

from dataclasses import dataclass, field

import numpy as np

from scmlearn.basics.arrays import LANES, Array, BoolArray, IntArray
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.cover.family import CoverSettings, to_cover
from scmlearn.learners.grid import Grid
from scmlearn.learners.protocol import Mismatch

PROBE, STEP, BITS = range(3)
# Up to here, 16 bits hold a count times 4, which keeps the default penalties' scores exact.
MOST_ROWS_IN_16_BITS = 8191


def finest_steps(settings: CoverSettings) -> int:
    return 2 << max(settings.l_star)


def empty_bins(shape: tuple[int, ...], settings: CoverSettings) -> Array:
    return np.empty(shape, np.uint8 if finest_steps(settings) <= 256 else np.uint16)


def numerator(step: IntArray, bits: IntArray, settings: CoverSettings) -> IntArray:
    """The odd number 2j − 1, from a position among the finest cuts."""
    return step >> (max(settings.l_star) - bits)


def require_dyadic(numerator: int, bits: int, settings: CoverSettings) -> None:
    if not (0 <= bits <= max(settings.l_star) and numerator in range(1, 2 << bits, 2)):
        raise Mismatch(f"{numerator}/2^{bits + 1} is not a cut of {bits} bits that the grid offers")


@dataclass(frozen=True)
class Probes:
    bins: Array  # [R, probe, row]
    inside: BoolArray  # [kind, probe]: whether it covers the rows below its cut
    rank: IntArray  # rising; the lowest wins a tie
    centers: IntArray = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True)
class Paths:
    rules: IntArray  # [kind, R, l*, p, v, PROBE or STEP or BITS], −1 where a path has stopped
    newly_covered: IntArray  # [kind, R, l*, p, v, group], and last the centres that become errors


def grow_paths(probes: Probes, sample: Sample, block: Grid, settings: CoverSettings) -> Paths:
    from scmlearn.kernels.cover.binning import transpose
    from scmlearn.kernels.cover.dyadic import Offer, greedy_paths
    from scmlearn.kernels.cover.workspace import workspace

    count, narrow = probes.bins.shape[1], sample.shape.m <= MOST_ROWS_IN_16_BITS
    signs = np.zeros((count // LANES + 1, LANES), np.int16 if narrow else np.int32)
    levels, penalties = np.array(sorted(block["l_star"], reverse=True)), np.array(block["p"], float)
    work = workspace(probes.bins[0], sample.m, signs, levels[0])
    axes = (len(block["kind"]), len(probes.bins), len(levels), len(penalties), settings.v)
    rules, newly_covered = np.full((*axes, 3), -1, np.int32), np.zeros((*axes, 7), np.int32)
    groups, finest = _as_words(sample.groups == np.arange(7)[:, None]), max(settings.l_star)
    sides = [_sides(sample, kind) for kind in block["kind"]]
    for j, bins in enumerate(probes.bins):
        transpose(bins, work.by_row)
        for i, inside in enumerate(probes.inside):
            signs.ravel()[:count] = np.where(inside, 1, -1)
            offer = Offer(bins, finest, signs, probes.rank, probes.centers, sides[i], groups)
            greedy_paths(offer, levels, penalties, work, rules[i, j], newly_covered[i, j])
    as_listed = [list(levels).index(level) for level in block["l_star"]]
    return Paths(rules[:, :, as_listed], newly_covered[:, :, as_listed])


def _sides(sample: Sample, kind: str) -> IntArray:
    """The training rows to spare, and those to cover."""
    negative, training = to_cover(sample.y, kind), np.arange(len(sample.y)) < sample.m
    return _as_words(training & np.array([~negative, negative]))


def _as_words(sets: BoolArray) -> IntArray:
    """sets[i, row] as words of 32 bits."""
    padded = np.pad(sets, [(0, 0), (0, -sets.shape[1] % LANES)])
    return np.packbits(padded, axis=1, bitorder="little").view("<u4").astype(np.int64)


def path_seconds(probes: int, shape: Shape, settings: CoverSettings) -> float:
    """The mean time of one path: moving tallies, scanning cuts, and covering rows."""
    cuts = sum(min(2 << level, shape.m) for level in settings.l_star) / len(settings.l_star)
    probes = max(probes, LANES)
    return 1.5e-10 * shape.m * probes + settings.v * (1e-10 * cuts * probes + 1e-9 * shape.rows)


def search_memory(probes: int, shape: Shape, settings: CoverSettings) -> int:
    """Bytes for the transposed bins, and for the tallies."""
    bin_bytes = empty_bins((), settings).itemsize
    tallies = 3 * 2 * 4 * finest_steps(settings)
    return (probes + LANES) * (bin_bytes * shape.m + tallies)
