"""Sums over pairs of bins, and a Cholesky factor's inverse.

Every feature of the search is constant within a column's bins. So one table of sums over pairs of
bins gives all their inner products, at a cost of rows × columns², whatever the number of features.
No BLAS is called and each sum has one order, so that every machine gets the same bits.
"""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.kernels import compiled, helper


@compiled
def pair_sums(bins: IntArray, weights: FloatArray, count: int) -> FloatArray:
    """sums[a, b]: the weight of the rows that lie in both bin a and bin b.

    The `count` bins are numbered through all columns, so bins[row, column] rises along a row.
    """
    sums = np.zeros((count, count))
    for first in range(bins.shape[1]):
        for row in range(len(bins)):
            line, weight = sums[bins[row, first]], weights[row]
            for other in bins[row, first:]:
                line[other] += weight
    for a in range(count):
        for b in range(a):
            sums[a, b] = sums[b, a]
    return sums


@helper
def _subtract(line: FloatArray, factor: float, other: FloatArray) -> None:
    for i in range(len(line)):
        line[i] -= factor * other[i]


@helper
def _subtract_four(line: FloatArray, factors: FloatArray, others: FloatArray, start: int) -> None:
    """As `_subtract` for each of others[:4, start:] in turn, but storing `line` only once."""
    a, b, c, d = others[0, start:], others[1, start:], others[2, start:], others[3, start:]
    of_a, of_b, of_c, of_d = factors[0], factors[1], factors[2], factors[3]
    for i in range(len(line)):
        line[i] = line[i] - of_a * a[i] - of_b * b[i] - of_c * c[i] - of_d * d[i]


@compiled
def inverse_root(matrix: FloatArray, ridge: FloatArray) -> FloatArray:
    """L⁻¹, where L is lower triangular and L · Lᵀ = matrix + diag(ridge).

    Whole lines are subtracted at a time, which the processor does several numbers at once. Four
    lines are finished together, so that they share each earlier four while those are in the cache.
    """
    size = len(matrix)
    upper, inverse = np.zeros((size, size)), np.zeros((size, size))
    for first in range(0, size, 4):
        lines = range(first, min(first + 4, size))
        for i in lines:
            inverse[i, i] = 1.0
            for j in range(i, size):
                upper[i, j] = matrix[i, j]
        for k in range(0, first, 4):
            for i in lines:
                _subtract_four(upper[i, i:], upper[k:, i], upper[k:], i)
                _subtract_four(inverse[i, : k + 4], upper[k:, i], inverse[k:], 0)
        for i in lines:
            for k in range(first, i):
                _subtract(upper[i, i:], upper[k, i], upper[k, i:])
                _subtract(inverse[i, : k + 1], upper[k, i], inverse[k, : k + 1])
            pivot = math.sqrt(max(upper[i, i], 0.0) + ridge[i])
            for j in range(i, size):
                upper[i, j] /= pivot
            for j in range(i + 1):
                inverse[i, j] /= pivot
    return inverse
