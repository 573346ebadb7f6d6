"""Arithmetic that gives the same bits on every machine: no BLAS, and no library's exponential."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray, sum_down


def product(left: Array, right: Array) -> FloatArray:
    """leftᵀ · right. It is quickest where `left` is mostly zeros. `right` may be a vector."""
    from scmlearn.kernels.points.logistic import products

    if right.ndim == 1:  # the same sums, in one long row
        return np.asarray(product(right[:, None], left)[0])
    return products(np.ascontiguousarray(left, float), np.ascontiguousarray(right, float))


def sandwich(outer: Array, inner: FloatArray) -> FloatArray:
    """outerᵀ · inner · outer, for a symmetric `inner`."""
    return product(outer, product(outer, inner).T)


def total(values: Array) -> float:
    return float(values.cumsum()[-1]) if len(values) else 0.0


def solve(
    matrix: FloatArray, ridge: FloatArray, right: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """H⁻¹ · right and the diagonal of H⁻¹, where H = matrix + diag(ridge)."""
    from scmlearn.kernels.ranking.algebra import inverse_root

    root = inverse_root(np.ascontiguousarray(matrix), ridge)
    return product(root, product(root.T, right)), sum_down(root * root)


def logistic(logits: FloatArray) -> FloatArray:
    """1 / (1 + e^−x), with e^y as (e^(y/256))^256."""
    y = np.clip(-logits, -30.0, 30.0) / 256
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y / 120))))
    for _ in range(8):
        power *= power
    return np.asarray(1 / (1 + power))


def coarse_log(x: float) -> float:
    """ln x to a 64th, on which all libraries agree."""
    return round(64 * math.log(x)) / 64


@dataclass(frozen=True)
class Layout:
    """The bins of several columns, numbered through them all."""

    bins: IntArray  # [row, column]
    starts: IntArray  # [column + 1]: the number of each column's first bin, and then their count

    @classmethod
    def of(cls, bins: Sequence[IntArray], counts: Sequence[int]) -> Self:
        starts = np.cumsum([0, *counts])
        return cls(np.ascontiguousarray(np.column_stack(bins) + starts[:-1], np.uint16), starts)

    def span(self, column: int) -> slice:
        return slice(self.starts[column], self.starts[column + 1])

    def sums(self, weights: FloatArray) -> FloatArray:
        """The weight of each bin's rows."""
        repeated = np.repeat(weights, self.bins.shape[1])
        return np.asarray(np.bincount(self.bins.ravel(), repeated, self.starts[-1]), np.float64)

    def pair_sums(self, weights: FloatArray) -> FloatArray:
        from scmlearn.kernels.ranking.algebra import pair_sums

        return pair_sums(self.bins, weights, int(self.starts[-1]))

    def totals(self, effects: FloatArray) -> FloatArray:
        """For each row, the sum of its bins' effects."""
        return sum_down(effects[self.bins.T])

    def spread(self, blocks: Sequence[tuple[int, Array]]) -> FloatArray:
        """matrix[bin, feature], from each (column, block[bin of the column, feature]) in turn."""
        matrix = np.zeros((self.starts[-1], sum(block.shape[1] for _, block in blocks)))
        first = 0
        for column, block in blocks:
            matrix[self.span(column), first : first + block.shape[1]] = block
            first += block.shape[1]
        return matrix
