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


@compiled
def inverse_root(matrix: FloatArray, ridge: FloatArray) -> FloatArray:
    """L⁻¹, where L is lower triangular and L · Lᵀ = matrix + diag(ridge).

    Whole lines are subtracted at a time, which the processor does several numbers at once.
    """
    size = len(matrix)
    upper, inverse = np.zeros((size, size)), np.zeros((size, size))
    for i in range(size):
        for j in range(i, size):
            upper[i, j] = matrix[i, j]
        inverse[i, i] = 1.0
        for k in range(i):
            _subtract(upper[i, i:], upper[k, i], upper[k, i:])
            _subtract(inverse[i, : k + 1], upper[k, i], inverse[k, : k + 1])
        pivot = math.sqrt(max(upper[i, i], 0.0) + ridge[i])
        for j in range(size):
            upper[i, j] /= pivot
            inverse[i, j] /= pivot
    return inverse
