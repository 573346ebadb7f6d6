"""Distances between scaled rows, in NumPy. Training's compiled twin gives the very same values.

Terms are summed column by column, left to right, and then rooted. On gridded data any other order
rounds differently, and changes which rows a ball covers.
"""

import math
from typing import Literal

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, sum_down

Metric = Literal["l2", "l1", "linf"]


def distances(x: FloatArray, center: FloatArray, categorical: BoolArray, metric: str) -> FloatArray:
    """From the centre to each row of x[row, column]. Two different categories are 1 apart."""
    gaps = np.abs(np.subtract(x.T, center[:, None], order="C"))
    gaps[categorical] = gaps[categorical] != 0
    if metric == "linf":
        return np.asarray(gaps.max(axis=0))
    return sum_down(gaps) if metric == "l1" else np.sqrt(sum_down(gaps * gaps))


def cube_diameter(columns: int, metric: str) -> float:
    return {"l2": math.sqrt(columns), "l1": float(columns), "linf": 1.0}[metric]
