"""Figures with their usual two-sided confidence intervals, one at a time."""

from dataclasses import dataclass

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.special import betainccinv, gammaincinv, ndtri

TAIL = 0.025  # the chance that the truth is beyond one end of a 95% interval


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval. The ends are None if the rows are too few to give them."""

    value: float
    low: float | None = None
    high: float | None = None
    method: str | None = None


def highest_rate(n: int, k: int, tail: float) -> float:
    """The exact upper limit of a rate that was seen k times in n (Clopper and Pearson, 1934)."""
    return 1.0 if k >= n else float(betainccinv(k + 1, n - k, tail))


def lowest_rate(n: int, k: int, tail: float) -> float:
    return 1 - highest_rate(n, n - k, tail)


def rate_interval(n: int, k: int, tail: float) -> tuple[float, float]:
    return lowest_rate(n, k, tail), highest_rate(n, k, tail)


def rate(n: int, k: int) -> Estimate | None:
    return Estimate(k / n, *rate_interval(n, k, TAIL), "Clopper–Pearson") if n else None


def loss_interval(
    losses: FloatArray, rows: IntArray, most: float, tail: float
) -> tuple[float, float]:
    """For the mean of losses from 0 to `most`, each of which was met in so many rows.

    A few rare events make up much of such a mean, so this is Fay and Feuer's (1997) gamma interval,
    with the losses' own variance. Its upper end allows for one more row with the greatest loss.
    """
    if not (n := int(rows.sum())):
        return 0.0, most
    total = float((rows * losses).sum())
    variance = float((rows * (losses - total / n) ** 2).sum())
    low = _gamma_quantile(total, variance + (total / n) ** 2, tail) if total > 1e-100 else 0.0
    return low / n, min(_gamma_quantile(total + most, variance + most**2, 1 - tail) / n, most)


def margin(variance: float, tail: float = TAIL) -> float:
    """Half the width of a normal interval."""
    return float(-ndtri(tail) * max(variance, 0.0) ** 0.5)


def _gamma_quantile(mean: float, variance: float, share: float) -> float:
    return float(gammaincinv(mean**2 / variance, share)) * variance / mean
