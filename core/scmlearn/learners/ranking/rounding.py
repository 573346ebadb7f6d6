"""From an imitation's real weights to whole points."""

from collections.abc import Sequence

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.forms.conditions import exact_value
from scmlearn.forms.tally import Item, Tally
from scmlearn.learners.points.prior import turned
from scmlearn.learners.points.table import MOST_POINTS
from scmlearn.learners.ranking.algebra import product, total
from scmlearn.learners.ranking.imitation import Fit, Imitation

# The sizes to which the largest weight is scaled. Beyond MOST_POINTS it is clipped.
FINE_TOPS = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.5, 9.0, 9.5, 10.0, 10.5, 11.0, 12.0, 14.0)
POINT_CHARGE = 0.01  # the nats that each further point at the top of the scale must save
# A code's item may have to undo all the steps of its column, so it may be this many times as large.
CODE_REACH = 5


def whole_items(
    imitation: Imitation, fit: Fit, tops: Sequence[float], code_reach: int = CODE_REACH
) -> tuple[Item, ...]:
    """The weightiest come first, and a lone condition scores above 0."""
    if not fit.chosen:
        return ()
    is_code = [exact_value(imitation.terms[term].conditions) is not None for term in fit.chosen]
    points = _whole_points(imitation, fit, tops, np.where(is_code, code_reach, 1))
    items = tuple(
        Item(conditions=imitation.terms[fit.chosen[i]].conditions, points=(int(points[i]),))
        for i in np.argsort(-np.abs(points), kind="stable")[: np.count_nonzero(points)]
    )
    return turned(Tally(items=items, cutoff=0), lambda item: item.points[0] < 0).items


def _whole_points(
    imitation: Imitation, fit: Fit, tops: Sequence[float], reach: IntArray
) -> IntArray:
    """The points of each chosen term, at the scale where they imitate the teacher best."""
    inner, targets = imitation.inner[fit.chosen][:, fit.chosen], imitation.targets[fit.chosen]
    signs, kept = imitation.signs[fit.chosen], imitation.needed(fit.chosen)
    kept[np.abs(fit.weights).argmax()] |= not kept.any()  # so that the totals differ
    signs = np.where(kept & (signs == 0), np.where(fit.weights < 0, -1, 1), signs)
    lowest = np.where(signs > 0, kept, -MOST_POINTS * reach)
    highest = np.where(signs < 0, -1 * kept, MOST_POINTS * reach)

    def rating(points: FloatArray) -> float:
        agreement, variance = total(points * targets), total(points * product(inner, points))
        saved = agreement * abs(agreement) / max(variance, 1e-12) / 2
        return POINT_CHARGE * float(np.abs(points / reach).max()) - saved

    scales = np.array(tops) / np.abs(fit.weights / reach).max(initial=1e-9)
    roundings = [
        _nudged(
            np.round(fit.weights * scale).clip(lowest, highest),
            inner,
            targets * scale,
            lowest,
            highest,
        )
        for scale in scales
    ]
    return min(roundings, key=rating).astype(np.int64)


def _nudged(
    points: FloatArray, inner: FloatArray, targets: FloatArray, lowest: IntArray, highest: IntArray
) -> FloatArray:
    """Move one number at a time by 1, while that makes up for the rounding of the others."""
    pulls = targets - product(inner, points)
    for _ in range(2 * len(points)):
        moves = (points + np.sign(pulls)).clip(lowest, highest) - points
        gains = moves * pulls - np.diag(inner) / 2
        if gains[best := gains.argmax()] <= 0:
            break
        points[best] += moves[best]
        pulls -= moves[best] * inner[best]
    return points
