"""The costs, in nats, of the parts that name a classifier. Each prior sums to at most 1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.counting import log_choose

LOG_2 = math.log(2)
LOG_ZETA_0 = math.log(6 / math.pi**2)


def log_zeta(a: ArrayLike) -> FloatArray:
    """Log of the prior 6 / (π² (a + 1)²) on the naturals (Laviolette et al., Eq. 10)."""
    return np.asarray(LOG_ZETA_0 - 2 * np.log1p(np.asarray(a, np.float64)))


def subset_nats(total: ArrayLike, chosen: ArrayLike) -> FloatArray:
    """Name some of `total` rows: how many, then which (Laviolette et al., Eqs. 10 and 11)."""
    return np.asarray(log_choose(total, chosen) - log_zeta(chosen))


def dyadic_nats(bits: ArrayLike) -> FloatArray:
    """Name a point (2j − 1) / 2^(l+1): its l, then its l bits (Laviolette et al., Eq. 12)."""
    return np.asarray(np.asarray(bits) * LOG_2 - log_zeta(bits))
