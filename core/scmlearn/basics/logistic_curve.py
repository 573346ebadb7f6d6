"""A logistic curve through one score, in NumPy, so that checking a model needs no kernel."""

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.special import expit


def logistic_curve(z: FloatArray, y: FloatArray) -> tuple[float, float]:
    """The intercept and slope for standardised scores z, by Newton's method.

    A ridge keeps them finite when the classes are apart. Released models of a cost rest on this
    fit. That of `kernels.points.logistic` stops by another rule, and can give another cut-off.
    """
    design, weights = np.array([np.ones(len(z)), z]), np.zeros(2)
    ridge = np.array([1e-3, 1.0])
    for _ in range(25):
        p = expit(weights @ design)
        curvature = (design * p * (1 - p)) @ design.T + np.diag(ridge)
        weights += np.linalg.solve(curvature, design @ (y - p) - ridge * weights)
    return float(weights[0]), float(weights[1])
