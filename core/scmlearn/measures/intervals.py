"""Figures with their usual two-sided confidence intervals, one at a time."""

from dataclasses import dataclass

from scipy.special import betainccinv, ndtri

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


def rate(n: int, k: int) -> Estimate | None:
    if not n:
        return None
    return Estimate(k / n, lowest_rate(n, k, TAIL), highest_rate(n, k, TAIL), "Clopper–Pearson")


def margin(variance: float, tail: float = TAIL) -> float:
    """Half the width of a normal interval."""
    return float(-ndtri(tail) * max(variance, 0.0) ** 0.5)
