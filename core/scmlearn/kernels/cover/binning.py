"""From a probe's values to its bins, in the two layouts that `dyadic` reads."""

import numpy as np

from scmlearn.basics.arrays import LANES, Array, FloatArray
from scmlearn.kernels import compiled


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
def transpose(bins: Array, by_row: Array) -> None:
    """Copy the first rows of bins[probe, row] into by_row[tile, row, lane]."""
    for first in range(0, by_row.shape[1], 512):  # a piece of a tile stays in the cache
        for probe in range(len(bins)):
            source = bins[probe, first:]
            target = by_row[probe // LANES, first : first + 512, probe % LANES]
            for row in range(len(target)):
                target[row] = source[row]
