"""The two bounds that have no closed form, solved by Newton's method in u = −ln(1 − risk).

In u the log of the binomial tail is concave and the log of Campi and Garatti's sum is convex.
So the iterates close in on the root from above, and stopping early could only loosen a bound.
"""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.kernels import compiled, helper

NEGLIGIBLE = 1e-17
# Newton's method doubles the digits, so the step after one this small would be rounding noise.
SETTLED = 1e-8
MEMO_SLOTS = 1 << 14


@helper
def _tail_over_last_term(n: int, k: int, odds: float) -> float:
    """P(X ≤ k) / P(X = k) for X ~ Binomial(n, r), where odds is (1 − r) / r."""
    total = term = 1.0
    for i in range(k):
        term *= odds * (k - i) / (n - k + 1 + i)
        total += term
        if term < NEGLIGIBLE * total:
            break
    return total


@helper
def _binomial(n: int, k: int, total_nats: float) -> float:
    if k >= n:
        return 1.0
    if total_nats == 0:
        return 0.0
    nats = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) + total_nats
    u = nats / (n - k)
    for _ in range(200):
        risk = -math.expm1(-u)
        tail = _tail_over_last_term(n, k, (1 - risk) / risk)
        step = (nats + k * math.log(risk) - (n - k) * u + math.log(tail)) * tail / (n - k)
        if not step < 0:
            break
        u += step
        if -step < SETTLED * u:
            break
    return -math.expm1(-u)


@compiled
def binomial(n: IntArray, k: IntArray, total_nats: FloatArray) -> FloatArray:
    """A grid holds each classifier many times, so recent answers are looked up by a hash."""
    risk = np.empty(len(n))
    memo = np.full(MEMO_SLOTS, -1)
    for i in range(len(n)):
        slot = (n[i] * 7919 + k[i] * 613 + int(min(total_nats[i], 1e9) * 4099)) % MEMO_SLOTS
        j = memo[slot]
        if j >= 0 and n[j] == n[i] and k[j] == k[i] and total_nats[j] == total_nats[i]:
            risk[i] = risk[j]
        else:
            risk[i] = _binomial(n[i], k[i], total_nats[i])
            memo[slot] = i
    return risk


@helper
def _stable_sum(m: int, size: int, u: float) -> tuple[float, float]:
    """ln Σ C(j, size) / C(m, size) · e^(u (m − j)) over size ≤ j < m, and its slope in u."""
    growth = math.exp(u)
    term, total, moment, log_scale = 1.0, 0.0, 0.0, 0.0
    for j in range(m, size, -1):
        term *= growth * (j - size) / j
        total += term
        moment += term * (m - j + 1)
        if term < NEGLIGIBLE * total:
            break
        if total > 1e100:
            log_scale += math.log(total)
            term, moment, total = term / total, moment / total, 1.0
    return log_scale + math.log(total), moment / total


@helper
def _stable(m: int, size: int, delta: float) -> float:
    if size >= m:
        return 1.0
    target = math.log(m) - math.log(delta)
    u = math.log(m / (m - size)) + (target + math.sqrt(2 * size * target)) / m
    for _ in range(200):
        if u > 40:  # the risk rounds to 1
            return 1.0
        value, slope = _stable_sum(m, size, u)
        step = (target - value) / slope
        u += step
        if abs(step) < SETTLED**1.5 * u:
            break
    return -math.expm1(-u)


@compiled
def stable(m: IntArray, size: IntArray, delta: FloatArray) -> FloatArray:
    risk = np.empty(len(m))
    for i in range(len(m)):
        risk[i] = _stable(m[i], size[i], delta[i])
    return risk
