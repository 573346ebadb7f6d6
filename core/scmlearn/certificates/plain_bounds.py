"""The certificates straight from their definitions, by bisection. Verification uses these."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.counting import log_choose
from scmlearn.basics.special import rel_entr


@lru_cache(maxsize=4096)
def plain_binomial(n: int, k: int, total_nats: float) -> float:
    """The largest r at which k or fewer errors in n have a chance of at least e^−total_nats.

    Up to r = k/n that chance is at least a half, so with a nat to spare it needs no sum. Beyond
    that, each term more than 12√k below the k-th is under e^−72 of it, and is taken as 0.
    """
    if k >= n:
        return 1.0
    surely = k / n if total_nats >= 1 else 0.0
    first = max(k - math.ceil(12 * math.sqrt(k)) - 1, 0) if surely else 0
    i, terms = np.arange(first, k + 1), np.zeros(k + 1)
    ways = log_choose(n, i)

    def log_chance(r: float) -> float:
        logs = ways + i * math.log(r) + (n - i) * math.log1p(-r)
        largest = logs.max()
        np.exp(logs - largest, out=terms[first:])
        return float(largest + np.log(terms.sum()))

    return _largest_risk(lambda r: r <= surely or log_chance(r) >= -total_nats)


def plain_stable(m: int, size: int, delta: float) -> float:
    if size >= m:
        return 1.0
    j = np.arange(size, m)
    ways = log_choose(j, size) - log_choose(m, size)
    return _largest_risk(lambda r: _log_sum(ways - (m - j) * math.log1p(-r)) <= math.log(m / delta))


def plain_kl(n: int, mean: float, total_nats: float) -> float:
    """On the expectation of a loss in [0, 1], from its mean on n rows (Hoeffding, 1963, Thm. 1)."""
    return _largest_risk(
        lambda r: r < mean or n * (rel_entr(mean, r) + rel_entr(1 - mean, 1 - r)) <= total_nats
    )


def _log_sum(logs: FloatArray) -> float:
    """SciPy's `logsumexp` spends twenty times as long on its checks."""
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))


def _largest_risk(is_plausible: Callable[[float], bool | np.bool_]) -> float:
    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if is_plausible(middle) else (low, middle)
    return high
