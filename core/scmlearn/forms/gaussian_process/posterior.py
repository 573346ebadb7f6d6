"""The Gaussian approximation to the probit posterior, kept as a mean and a variance for each row.

A row's arithmetic uses only its own values and those of the rows taken, in a fixed order. So any
subset that holds the taken rows gives the same bits, on which both of the IVM's bounds rest.
Taking d of m rows costs O(m·d²) time and O(m·d) memory.
"""

import math

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, spans, sum_down
from scmlearn.basics.special import log_ndtr
from scmlearn.forms.gaussian_process.covariance import Kernel

LOG_ROOT_2_PI = 0.5 * math.log(2 * math.pi)
# Values of 1e50 can overflow. Such a row's information is then NaN, and it is never preferred.
quietly = np.errstate(all="ignore")


class Posterior:
    """The posterior in NumPy alone, for prediction and verification."""

    @quietly
    def __init__(self, kernel: Kernel, vectors: FloatArray, y: BoolArray, steps: int) -> None:
        """vectors[coordinate, row] starts with the rows that y labels, which may be taken."""
        self._kernel, self._vectors, self._sign = kernel, vectors, np.where(y, 1.0, -1.0)
        rows = vectors.shape[1]
        # Each batch's temporaries fit in cache.
        self._batches = list(spans(rows, max(256, 2**16 // max(steps, len(vectors), 1))))
        self._factors = np.empty((steps, rows))  # M
        self._taken = 0
        self.mean, self.variance = np.zeros(rows), np.empty(rows)
        for batch in self._batches:
            self.variance[batch] = kernel.between(vectors[:, batch], vectors[:, batch])

    @quietly
    def information(self, rows: IntArray | None = None) -> FloatArray:
        """The fall in entropy from taking each of these rows next, or else each labelled row."""
        labelled = slice(len(self._sign)) if rows is None else rows
        gain = -0.5 * np.log1p(-self._update(labelled)[1] * self.variance[labelled])
        return np.where(np.isnan(gain), -np.inf, gain)

    @quietly
    def take(self, row: int) -> None:
        at = slice(row, row + 1)
        g, nu = self._update(at)
        factors = self._factors[: self._taken]
        for batch in self._batches:
            a = self._kernel.between(self._vectors[:, batch], self._vectors[:, at])
            a -= sum_down(factors[:, batch] * factors[:, at])
            self._factors[self._taken, batch] = np.sqrt(nu) * a
            self.variance[batch] -= nu * a * a
            self.mean[batch] += g * a
        self._taken += 1

    @quietly
    def margin(self) -> FloatArray:
        """The normal quantile of each row's probability of being positive."""
        return np.asarray(self.mean / np.sqrt(1 + np.maximum(self.variance, 0)))

    def _update(self, rows: slice | IntArray) -> tuple[FloatArray, FloatArray]:
        """g and ν, the slope and curvature of the row's log evidence."""
        c = self._sign[rows] / np.sqrt(1 + self.variance[rows])
        u = c * self.mean[rows]
        g = c * inverse_mills_ratio(u)
        return g, np.maximum(g * (g + u * c), 0.0)


def inverse_mills_ratio(u: FloatArray) -> FloatArray:
    """N(u) / Φ(u)."""
    return np.asarray(np.exp(-0.5 * u * u - LOG_ROOT_2_PI - log_ndtr(u)))
