"""The search from start to end: columns, a teacher, its imitation, whole points and a cut-off."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample
from scmlearn.forms.tally import Item, Tally
from scmlearn.learners.conditions.subsample import Subsample
from scmlearn.learners.points import PointsSettings
from scmlearn.learners.points.prior import turned
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.points.training import searched_rows
from scmlearn.learners.ranking.columns import Categories, Column, Numbers
from scmlearn.learners.ranking.imitation import Imitation
from scmlearn.learners.ranking.joins import find_joins
from scmlearn.learners.ranking.rounding import whole_points
from scmlearn.learners.ranking.screening import screened
from scmlearn.learners.ranking.teacher import Teacher

MOST_QUANTILES, FEWEST_QUANTILES, QUANTILES_IN_ALL = 16, 6, 500
STEPS, JOINING_STEPS, JOINING_ROUNDS = 7, 3, 3  # of Newton's method


def ranking_table(sample: Sample, settings: PointsSettings) -> TableOfPoints:
    """A table of points whose total ranks the training rows' positives above their negatives.

    Some training total reaches its cut-off and some does not, unless the settings allow no
    condition that parts the rows. The table then has no items.

    Parameters
    ----------
    sample : the training part, which has two classes.
    settings : the largest size, and what the user knows beforehand.
    """
    drawn = Subsample.of(sample, searched_rows(sample.shape))
    directions = dict.fromkeys(settings.increasing, 1) | dict.fromkeys(settings.decreasing, -1)
    kept = screened(drawn.rows, drawn.labels, sample.preprocessing, settings.include)
    teacher = Teacher.of(_columns(drawn.rows, sample.preprocessing, kept), drawn.labels)
    teacher.learn(STEPS, range(1, STEPS - 1))
    for _ in range(JOINING_ROUNDS):
        if not (joins := find_joins(teacher, settings.joined, directions, 1)):
            break
        teacher.add(joins)
        teacher.learn(JOINING_STEPS, range(JOINING_STEPS - 1))
    imitation = Imitation.of(teacher, directions, settings.include, 1)
    items = _items(imitation, settings.v)
    totals = Tally(items=items, cutoff=0).totals(sample.raw)[: sample.m]
    return TableOfPoints(
        tally=Tally(items=items, cutoff=balanced_cutoff(totals, sample.labels[: sample.m]))
    )


def _columns(rows: RawRows, preprocessing: Preprocessing, kept: list[int]) -> list[Column]:
    quantiles = min(max(QUANTILES_IN_ALL // len(kept), FEWEST_QUANTILES), MOST_QUANTILES)
    return [
        Numbers.of(feature.name, rows.values[:, place], quantiles)
        if (feature := preprocessing.features[place]).type == "numeric"
        else Categories.of(feature.name, rows, feature.categories)
        for place in kept
    ]


def _items(imitation: Imitation, most: int) -> tuple[Item, ...]:
    """The weightiest come first, and a lone condition scores above 0."""
    fit = imitation.best(most)
    if not fit.chosen:
        return ()
    points = whole_points(imitation, fit)
    items = tuple(
        Item(conditions=imitation.terms[fit.chosen[i]].conditions, points=(int(points[i]),))
        for i in np.argsort(-np.abs(points), kind="stable")[: np.count_nonzero(points)]
    )
    return turned(Tally(items=items, cutoff=0), lambda item: item.points[0] < 0).items


def balanced_cutoff(totals: IntArray, labels: IntArray) -> int:
    """The `Tally.cutoff` at which sensitivity and specificity are most alike.

    The least total that passes it is some row's, and not the lowest. Ties go to the lower cut-off.
    """
    distinct, places = np.unique(totals, return_inverse=True)
    if len(distinct) == 1:
        return int(distinct[0])
    cleared, missed = (
        np.cumsum(np.bincount(places[labels == y], minlength=len(distinct))) for y in (0, 1)
    )
    differences = np.abs((missed[-1] - missed) * cleared[-1] - cleared * missed[-1])
    return int(distinct[differences[:-1].argmin() + 1]) - 1
