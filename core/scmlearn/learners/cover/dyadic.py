"""Rules that cut at (2j − 1) / 2^(l+1): arrays for the kernel that `scm2` and `stumps` share."""

from dataclasses import dataclass, field

import numpy as np

from scmlearn.basics.arrays import LANES, Array, BoolArray, IntArray
from scmlearn.basics.memory import recycled
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.cover.family import CoverSettings
from scmlearn.learners.grid import Grid
from scmlearn.learners.protocol import Mismatch

PROBE, STEP, BITS = range(3)
GROUPS = 7  # those of `Sample.groups`, and the centres that become errors
# Up to here, 16 bits hold a count times 4, which keeps the default penalties' scores exact.
MOST_ROWS_IN_16_BITS = 8191


def finest_steps(settings: CoverSettings) -> int:
    return 2 << max(settings.l_star)


def bin_type(settings: CoverSettings) -> np.dtype[np.unsignedinteger]:
    return np.dtype(np.uint8 if finest_steps(settings) <= 256 else np.uint16)


def empty_bins(probes: tuple[int, ...], rows: int, settings: CoverSettings) -> Array:
    """bins[*probes, row], with the rows in whole words."""
    return recycled("bins", (*probes, rows + -rows % LANES), bin_type(settings))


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
    from scmlearn.kernels.cover.dyadic import Offer, Scratch, greedy_paths
    from scmlearn.kernels.cover.scanning import STRETCH
    from scmlearn.kernels.cover.tallies import count_all_rows
    from scmlearn.kernels.cover.workspace import as_words, empty_sieve, empty_tallies, tiled

    # A high penalty's first rule covers few rows, so falling penalties move the fewest.
    levels = np.array(sorted(block["l_star"], reverse=True))
    penalties = np.array(sorted(block["p"], reverse=True), float)
    tiles, y, steps = tiled(probes.inside), sample.y[: sample.m], 2 << levels[0]
    count_type = np.int16 if sample.shape.m <= MOST_ROWS_IN_16_BITS else np.int32
    tallies = empty_tallies(probes.bins[0], y, len(tiles), levels, max(settings.l_star), count_type)
    offer = Offer(
        bins=probes.bins[0],
        levels=levels,
        probes=tiles,
        usable=(tiles >= 0).astype(count_type),
        places=np.argsort(tiles.ravel())[np.count_nonzero(tiles < 0) :],
        inside=np.ascontiguousarray(probes.inside[:, tiles[:, 0]], np.int64),
        negative=np.array([kind == "disjunction" for kind in block["kind"]], np.int64),
        rank=probes.rank,
        centers=probes.centers,
        groups=as_words(sample.groups == np.arange(GROUPS)[:, None]),
    )
    scratch = Scratch(
        cuts=np.empty((len(levels), 2, steps, 3), np.int64),
        alive=np.empty_like(offer.groups[0]),
        free=np.empty(tiles.shape, count_type),
        ceilings=np.empty((2, len(tiles), steps // STRETCH + 2), np.int64),
        sieve=empty_sieve(tallies, steps),
    )
    axes = (len(probes.bins), len(block["kind"]), len(levels), len(penalties), settings.v)
    rules, newly_covered = np.full((*axes, 3), -1, np.int32), np.zeros((*axes, GROUPS), np.int32)
    for j, bins in enumerate(probes.bins if len(tiles) else []):
        count_all_rows(tallies, bins, tiles, steps)
        greedy_paths(
            offer._replace(bins=bins), penalties, tallies, scratch, rules[j], newly_covered[j]
        )
    by_level = [[list(levels).index(level)] for level in block["l_star"]]
    by_p = [list(penalties).index(p) for p in block["p"]]
    return Paths(*(each.swapaxes(0, 1)[:, :, by_level, by_p] for each in (rules, newly_covered)))


def path_seconds(probes: int, shape: Shape, settings: CoverSettings) -> float:
    """The mean time of one path: moving tallies, scanning cuts, and covering rows."""
    bins = np.minimum(2 << np.array(settings.l_star), shape.m)
    probes, per_pair = probes + LANES, 1.7e-11 + 1.1e-12 * np.minimum(bins, 64).mean()
    per_rule = 5e-7 + 3e-11 * bins.mean() * probes + 3e-10 * shape.rows
    return float(per_pair * shape.m * probes + settings.v * per_rule)


def search_memory(probes: int, shape: Shape, settings: CoverSettings) -> int:
    """Bytes for the transposed bins, and for the tallies."""
    bin_bytes = bin_type(settings).itemsize
    bins = finest_steps(settings) + sum(4 << level for level in settings.l_star)
    return (probes + 4 * LANES) * (bin_bytes * shape.m + 2 * 4 * bins)
