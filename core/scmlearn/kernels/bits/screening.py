"""What each column says of the label within some strata of the rows, in one pass over them all.

The gain is half the statistic of Mantel and Haenszel (1959) for the class that it is largest for,
with 1 added to its variance. That is about the log loss that the column would save.
"""

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.bits import Bits
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.tiles import TILE, count_tile, fill_tile


@compiled
def stratified_gains(
    words: Bits, columns: IntArray, masks: Bits, counts: IntArray, gains: FloatArray
) -> None:
    """Fill gains[listed column]. `masks` and `counts` are by stratum and class; none is empty."""
    strata, classes = counts.shape
    tested = 1 if classes == 2 else classes  # of two classes, each gives the same
    tile, ones = np.zeros((words.shape[1], TILE), np.uint64), np.empty((classes, TILE), np.int64)
    total = np.empty(TILE)
    excess, variance = np.empty((tested, TILE)), np.empty((tested, TILE))
    for first in range(0, len(columns), TILE):
        count = fill_tile(words, columns, first, tile)
        _fill(excess, 0.0)
        _fill(variance, 1.0)
        for stratum in range(strata):
            rows = 0
            for i in range(TILE):
                total[i] = 0
            for label in range(classes):
                count_tile(tile, masks[stratum, label], ones[label])
                rows += counts[stratum, label]
                for i in range(TILE):  # only 32-bit numbers can be made floats in a vector
                    total[i] += np.int32(ones[label, i])
            for label in range(tested):
                rate = counts[stratum, label] / rows
                spread = rate * (1 - rate) / rows
                for i in range(TILE):
                    excess[label, i] += np.int32(ones[label, i]) - rate * total[i]
                    variance[label, i] += spread * total[i] * (rows - total[i])
        for i in range(count):
            best = 0.0
            for label in range(tested):
                best = max(best, excess[label, i] * excess[label, i] / variance[label, i])
            gains[first + i] = best / 2


@helper
def _fill(table: FloatArray, value: float) -> None:
    for line in range(len(table)):
        for i in range(TILE):
            table[line, i] = value
