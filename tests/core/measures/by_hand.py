"""Slow and literal versions of the ordinary statistics, row by row."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from scipy.stats import binomtest, gamma, norm

Z = norm.isf(0.025)


def rate(hits):
    return (hits.mean(), *binomtest(int(hits.sum()), len(hits)).proportion_ci())


def delong(labels, *scores):
    """The AUCs and their covariance, from every pair of a positive and a negative."""
    pairs = np.array([np.sign(s[labels == 1, None] - s[labels == 0]) / 2 + 0.5 for s in scores])
    covariance = sum(np.cov(side) / side.shape[1] for side in (pairs.mean(1), pairs.mean(2)))
    return pairs.mean(axis=(1, 2)), covariance


def auc(labels, scores):
    (area,), variance = delong(labels, scores)
    return tuple(expit(logit(area) + np.array([0, -Z, Z]) * variance**0.5 / area / (1 - area)))


def auc_difference(labels, ours, theirs):
    (first, second), covariance = delong(labels, ours, theirs)
    return tuple(first - second + np.array([0, -Z, Z]) * ([1, -1] @ covariance @ [1, -1]) ** 0.5)


def slope(labels, risks):
    x = np.column_stack([np.ones(len(risks)), logit(risks)])
    weights = minimize(
        lambda w: (np.logaddexp(0, x @ w) - labels * (x @ w)).sum(),
        [0, 1],
        jac=lambda w: x.T @ (expit(x @ w) - labels),
        tol=1e-10,
    ).x
    p = expit(x @ weights)
    error = np.linalg.inv(x.T * (p * (1 - p)) @ x)[1, 1] ** 0.5
    return tuple(weights[1] + np.array([0, -Z, Z]) * error)


def mean_loss(losses, most=1.0):
    n, total, variance = len(losses), losses.sum(), len(losses) * losses.var()
    moments = (total, variance + losses.mean() ** 2), (total + most, variance + most**2)
    low, high = (gamma(mean**2 / spread, scale=spread / mean) for mean, spread in moments)
    return losses.mean(), low.ppf(0.025) / n, high.ppf(0.975) / n


def jackknifed(figure, rows):
    """A figure of the rows with these indices, and the interval from leaving out each in turn."""
    every = np.arange(rows)
    variance = (rows - 1) * np.var([figure(np.delete(every, row)) for row in every])
    return tuple(figure(every) + np.array([0, -Z, Z]) * variance**0.5)


def psi(trained, new):
    """From each row's band."""
    shares = [(np.mean(trained == band), np.mean(new == band)) for band in set(trained)]
    return sum((q - p) * np.log(q / p) for p, q in shares)
