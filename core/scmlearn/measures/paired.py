"""Differences between two models on the same rows, by the delta method.

A row's *influence* on a figure is how far it moves that figure, to first order. The variance of a
difference is the sum of the squared differences of the influences.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.measures.calibration import Recalibration
from scmlearn.measures.counts import ByScore
from scmlearn.measures.intervals import Estimate, margin
from scmlearn.measures.roc import ENOUGH_OF_A_CLASS, placements


@dataclass(frozen=True)
class Influenced:
    value: float
    influence: FloatArray  # by row


def auc_influence(scores: FloatArray, labels: IntArray) -> Influenced:
    """Scaled so that the sum of the squares is DeLong's variance."""
    counts, positive = ByScore.of(scores, labels), labels == 1
    placed = np.array(placements(counts))[labels, np.searchsorted(counts.scores, scores)]
    area, rows = float(placed[positive].mean()), np.bincount(labels)
    return Influenced(area, (placed - area) / np.sqrt(rows * np.maximum(rows - 1.0, 1))[labels])


def ratio_influence(above: FloatArray, below: FloatArray) -> Influenced:
    """For the sum of one over the sum of the other."""
    ratio = float(above.sum() / below.sum())
    return Influenced(ratio, (above - ratio * below) / below.sum())


def slope_influence(risks: FloatArray, labels: IntArray) -> Influenced | None:
    if (fit := Recalibration.fitted(ByScore.of(risks, labels))) is None:
        return None
    return Influenced(
        float(fit.weights[1]), fit.influence_on_slope(risks, labels.astype(np.float64))
    )


def difference(ours: Influenced, theirs: Influenced, labels: IntArray, method: str) -> Estimate:
    value = ours.value - theirs.value
    if np.bincount(labels, minlength=2).min() < ENOUGH_OF_A_CLASS:
        return Estimate(value)
    half = margin(((ours.influence - theirs.influence) ** 2).sum())
    return Estimate(value, value - half, value + half, method)


# The eight kinds of row: whether it is positive, and whether each model says so.
POSITIVE, OURS, THEIRS = np.array(list(product([False, True], repeat=3))).T


def kinds_of_row(positive: BoolArray, ours: BoolArray, theirs: BoolArray) -> IntArray:
    return np.bincount(4 * positive + 2 * ours + theirs, minlength=8)


def rate_difference(
    rows: IntArray, ours: tuple[BoolArray, BoolArray], theirs: tuple[BoolArray, BoolArray]
) -> Estimate | None:
    """Each rate is given by the kinds of row that it is a share of, and those that it counts.

    For the interval, one row is added to each kind on which the models disagree. For sensitivity
    and specificity that is Bonett and Price's (2012).
    """
    if not (rows[ours[0]].any() and rows[theirs[0]].any()):
        return None

    def rated(rows: IntArray, among: BoolArray, counted: BoolArray) -> Influenced:
        share = rows[among & counted].sum() / rows[among].sum()
        return Influenced(float(share), among * (counted - share) / rows[among].sum())

    value = rated(rows, *ours).value - rated(rows, *theirs).value
    padded = rows + (OURS != THEIRS)
    first, second = rated(padded, *ours), rated(padded, *theirs)
    centre = first.value - second.value
    half = margin((padded * (first.influence - second.influence) ** 2).sum())
    low, high = min(value, max(centre - half, -1.0)), max(value, min(centre + half, 1.0))
    return Estimate(value, low, high, "adjusted Wald, paired")
