"""How well estimated risks agree with what happened. Here the scores of `ByScore` are risks."""

from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.special import expit, log_expit, logit
from scmlearn.measures.counts import ByScore
from scmlearn.measures.intervals import TAIL, Estimate, loss_interval, margin, rate_interval

_LEAST_RISK = 1e-15  # so that a risk which was rounded to 0 or 1 has log-odds
_MOST_STEPS = 50


def brier(risks: ByScore) -> Estimate | None:
    """The mean squared error of the risks."""
    losses = np.concatenate([risks.scores, 1 - risks.scores]) ** 2
    rows = np.concatenate([risks.negatives, risks.positives])
    if not rows.any():
        return None
    mean = float(np.average(losses, weights=rows))
    return Estimate(mean, *loss_interval(losses, rows, 1.0, TAIL), "Fay–Feuer gamma")


def observed_over_expected(risks: ByScore) -> Estimate | None:
    """The positives over the sum of the risks, which is taken as fixed."""
    n, k = int(risks.rows.sum()), int(risks.positives.sum())
    if not (expected := float((risks.rows * risks.scores).sum())):
        return None
    low, high = (n * end / expected for end in rate_interval(n, k, TAIL))
    return Estimate(k / expected, low, high, "Clopper–Pearson on the observed count")


@dataclass(frozen=True)
class Recalibration:
    """The logistic regression of the outcome on the risks' log-odds (Cox, 1958)."""

    weights: FloatArray  # the intercept and the slope
    covariance: FloatArray

    @classmethod
    def fitted(cls, risks: ByScore) -> "Recalibration | None":
        """None unless the classes overlap, since the likelihood then has no maximum."""
        design = _design(risks.scores)
        ill, well = design[1, risks.positives > 0], design[1, risks.negatives > 0]
        if not (len(ill) and len(well) and ill[0] < well[-1] and well[0] < ill[-1]):
            return None
        rows, positives = risks.rows, risks.positives

        def likelihood(weights: FloatArray) -> float:
            odds = weights @ design
            return float(rows @ log_expit(odds) - risks.negatives @ odds)

        weights = np.array([logit(positives.sum() / rows.sum()), 0.0])
        best = likelihood(weights)
        for _ in range(_MOST_STEPS):  # Newton's method, with each step halved until it helps
            p = expit(weights @ design)
            covariance = np.linalg.pinv((design * (rows * p * (1 - p))) @ design.T)
            step = covariance @ (design @ (positives - rows * p))
            while abs(step).max() > 1e-8 and (reached := likelihood(weights + step)) < best:
                step /= 2
            if abs(step).max() <= 1e-8:
                return cls(weights, covariance)
            weights, best = weights + step, reached
        return None

    def influence_on_slope(self, risks: FloatArray, outcomes: FloatArray) -> FloatArray:
        design = _design(risks)
        return np.asarray(self.covariance[1] @ design * (outcomes - expit(self.weights @ design)))


def calibration_slope(risks: ByScore) -> Estimate | None:
    """It is 1 if the risks are right, and less if they are too extreme."""
    if (fit := Recalibration.fitted(risks)) is None:
        return None
    slope, half = float(fit.weights[1]), margin(fit.covariance[1, 1])
    return Estimate(slope, slope - half, slope + half, "Wald, from logistic regression")


def net_benefit(
    found: FloatArray | float, alarms: FloatArray | float, thresholds: FloatArray
) -> FloatArray:
    """From true and false positives as shares of all rows (Vickers and Elkin, 2006)."""
    return np.asarray(found - alarms * thresholds / (1 - thresholds))


def decision_curve(risks: ByScore, thresholds: FloatArray) -> FloatArray:
    """The net benefit of acting on each row whose risk is at least the threshold."""
    alarms, found = np.array([risks.between(start) for start in thresholds]).T / risks.rows.sum()
    return net_benefit(found, alarms, thresholds)


def _design(risks: FloatArray) -> FloatArray:
    return np.array([np.ones(len(risks)), logit(np.clip(risks, _LEAST_RISK, 1 - _LEAST_RISK))])
