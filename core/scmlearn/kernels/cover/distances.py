"""The compiled twin of `scmlearn.distances`. Rows are the last axis, so they vectorise."""

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled, helper

L2, L1, LINF = range(3)
METRICS = {"l2": L2, "l1": L1, "linf": LINF}
TILE = 4096  # sums that stay in the cache while every column is added to them


@helper
def _add_column(
    column: FloatArray, at: float, is_text: bool, metric: int, sums: FloatArray
) -> None:
    for row in range(len(column)):
        gap = abs(column[row] - at)
        if is_text:
            gap = 1.0 if gap != 0 else 0.0
        if metric == LINF:
            sums[row] = max(sums[row], gap)
        else:
            sums[row] += gap * gap if metric == L2 else gap


@compiled
def from_centers(
    columns: FloatArray, categorical: BoolArray, centers: IntArray, metric: int
) -> FloatArray:
    """distances[centre, row] between some rows of columns[column, row] and all of them."""
    sums = np.empty((len(centers), columns.shape[1]))
    length = max(TILE // max(len(centers), 1), 512)
    for first in range(0, columns.shape[1], length):
        end = first + length
        sums[:, first:end] = 0.0
        for j in range(len(columns)):
            column = columns[j, first:end]
            for i, center in enumerate(centers):
                _add_column(column, columns[j, center], categorical[j], metric, sums[i, first:end])
        if metric == L2:
            for i in range(len(centers)):
                _take_roots(sums[i, first:end])
    return sums


@helper
def _take_roots(sums: FloatArray) -> None:
    for row in range(len(sums)):
        sums[row] = np.sqrt(sums[row])
