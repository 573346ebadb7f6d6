"""The compiled twin of `scmlearn.distances`. Rows are the last axis, so they vectorise."""

import numpy as np

from scmlearn.arrays import BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled, helper

L2, L1, LINF = range(3)
METRICS = {"l2": L2, "l1": L1, "linf": LINF}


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
    sums = np.zeros((len(centers), columns.shape[1]))
    for j in range(len(columns)):
        for i, center in enumerate(centers):
            _add_column(columns[j], columns[j, center], categorical[j], metric, sums[i])
    return np.sqrt(sums) if metric == L2 else sums
