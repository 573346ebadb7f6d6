"""The ROC curve, and the area under it with an interval. Both classes must have a row."""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.special import expit, logit
from scmlearn.certificates.plain_bounds import plain_kl
from scmlearn.measures.counts import ByScore
from scmlearn.measures.intervals import TAIL, Estimate, margin

# With fewer rows of a class, a normal interval misses the truth too often.
ENOUGH_OF_A_CLASS = 20


def roc_curve(counts: ByScore) -> tuple[FloatArray, FloatArray]:
    """The shares of the negatives and of the positives that are flagged, as the cut-off falls."""
    negatives, positives = (
        np.concatenate([[0], rows[::-1].cumsum()]) / rows.sum()
        for rows in (counts.negatives, counts.positives)
    )
    return negatives, positives


def placements(counts: ByScore) -> tuple[FloatArray, FloatArray]:
    """For a negative and for a positive at each score, the share of its pairs that are in order."""
    return 1 - _below(counts.positives), _below(counts.negatives)


def auc(counts: ByScore) -> Estimate | None:
    if not (counts.positives.any() and counts.negatives.any()):
        return None
    return Estimate(*auc_interval(counts, TAIL))


def auc_interval(counts: ByScore, tail: float) -> tuple[float, float, float, str]:
    """The AUC, its two limits and their method.

    The variance is that of DeLong, DeLong and Clarke-Pearson (1988). With few rows, or none out of
    order, the limits are Hoeffding's (1963, section 5b), which hold for any scores.
    """
    by_class = list(zip((counts.negatives, counts.positives), placements(counts), strict=True))
    area = float(np.average(by_class[1][1], weights=counts.positives))
    rarer = min(int(rows.sum()) for rows, _ in by_class)
    if rarer >= ENOUGH_OF_A_CLASS and 0 < area < 1 and len(counts.scores) > 1:
        variance = sum(
            (rows * (placed - area) ** 2).sum() / rows.sum() / (rows.sum() - 1)
            for rows, placed in by_class
        )
        half = margin(variance, tail) / (area * (1 - area))
        low, high = expit(logit(area) + np.array([-half, half])).tolist()
        return area, low, high, "DeLong, on the logit scale"
    nats = -math.log(tail)
    return area, 1 - plain_kl(rarer, 1 - area, nats), plain_kl(rarer, area, nats), "Hoeffding"


def _below(rows: IntArray) -> FloatArray:
    """The share of these rows below each score, with a tie as a half."""
    return np.asarray((rows.cumsum() - rows / 2) / rows.sum())
