"""From a probe's values to its bins, in the two layouts that the cover kernels read."""

import numpy as np

from scmlearn.basics.arrays import LANES, Array, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper
from scmlearn.kernels.cover.distances import (
    L2,
    Space,
    blocks_at_once,
    rooted,
    sums_to_block,
    to_block,
)
from scmlearn.kernels.cover.lanes import (
    Lanes,
    as_bits,
    filled,
    interleaved,
    load,
    prefetch,
    single,
    store,
    where,
)

NEAR = 1e-6  # four times the relative error of four roundings to float32


@helper
def _cuts_below(value: Lanes, width: float, steps: int) -> Lanes:
    """How many of the cuts width·s, for 0 < s < steps, lie below a value."""
    nearest = np.rint(min(max(value * (1 / width), 1.0), steps - 1.0))
    return nearest - (nearest * width >= value)


@compiled_in_place
def fill_bins(values: FloatArray, scale: float, steps: int, bins: Array) -> None:
    """Count the cuts scale·s/steps, for 0 < s < steps, that lie below each value."""
    for i in range(len(values)):
        bins[i] = np.int32(_cuts_below(values[i], scale / steps, steps))


@compiled_in_place
def bin_by_radius(
    space: Space, centers: IntArray, scales: FloatArray, steps: int, bins: Array
) -> None:
    """As `fill_bins`, for bins[scale, centre, row] of each row's distance from each centre.

    A rough distance in float32 settles a block's bins, unless it puts some row very near a cut.
    """
    per_step = steps / scales[0]
    for first in range(0, len(space.blocks), blocks_at_once(space)):
        for i, center in enumerate(centers):
            for block in range(first, min(first + blocks_at_once(space), len(space.blocks))):
                sums = sums_to_block(space, center, block)
                in_steps = sums * (per_step * per_step if space.metric == L2 else per_step)
                rough = rooted(single(in_steps), space.metric)
                for j, scale in enumerate(scales):
                    place = min(max(rough * (scales[0] / scale), 0.5), steps - 0.5)
                    if as_bits(abs(place - np.rint(place)) < place * NEAR):
                        exact = _cuts_below(to_block(space, center, block), scale / steps, steps)
                        store(bins[j, i], block, exact)
                    else:
                        store(bins[j, i], block, place)


@compiled_in_place
def bin_by_rank(
    space: Space,
    centers: IntArray,
    middles: FloatArray,
    spreads: FloatArray,
    steps: int,
    bins: Array,
) -> None:
    """Fill bins[centre, row] so that they rise with distance, and hold about as many rows each.

    z / (1 + |z|) stands in for the distribution of z = (distance − middle) / spread. It is worked
    out in steps that each keep order, so rounding cannot put a nearer row in a later bin.
    """
    for first in range(0, len(space.blocks), blocks_at_once(space)):
        for i, center in enumerate(centers):
            for block in range(first, min(first + blocks_at_once(space), len(space.blocks))):
                z = (to_block(space, center, block) - middles[i]) * (1 / spreads[i])
                from_end = filled(z, steps / 2) / (abs(z) + 1.0)
                place = where(z > 0.0, filled(z, steps) - from_end, from_end)
                store(bins[i], block, min(place, steps - 1.0))


@helper
def rows_below(bins: Array, word: int, step: int) -> int:
    """Which of 32 rows have a bin below `step`, which must itself be a bin."""
    return as_bits(load(bins, word) < step)  # type: ignore[no-any-return]


@helper
def transpose(bins: Array, probes: IntArray, word: int, spare: Array) -> None:
    """Put bins[probes[lane], 32·word + i] in spare[32 + i, lane], by five perfect shuffles."""
    for j in range(LANES):
        source = bins[max(probes[j], 0)]
        store(spare, j, load(source, word))
        prefetch(source, word + 4)
    for turn in range(5):
        old, new = turn % 2 * LANES, (turn + 1) % 2 * LANES
        for j in range(LANES // 2):
            low, high = interleaved(load(spare, old + j), load(spare, old + j + 16))
            store(spare, new + 2 * j, low)
            store(spare, new + 2 * j + 1, high)
