"""Logarithms of counts that would overflow."""

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.special import gammaln


def log_factorial(n: ArrayLike) -> FloatArray:
    return np.asarray(gammaln(np.asarray(n, np.float64) + 1))


def log_choose(n: ArrayLike, k: ArrayLike) -> FloatArray:
    """ln C(n, k), for 0 ≤ k ≤ n."""
    return np.asarray(log_factorial(n) - log_factorial(k) - log_factorial(np.subtract(n, k)))
