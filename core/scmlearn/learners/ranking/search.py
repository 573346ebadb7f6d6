"""A half's table: the teacher's imitation at its full size, with the roundest cuts."""

import math

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.betting import observed_auc
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.risk_card import RiskCurve
from scmlearn.forms.tally import Item, Tally
from scmlearn.learners.grid import Block
from scmlearn.learners.points.finishing import direct_table
from scmlearn.learners.points.prior import allowed_cutoffs
from scmlearn.learners.points.settings import PointsSettings
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.ranking.rounding import FINE_TOPS, whole_items
from scmlearn.learners.ranking.screening import MOST_COLUMNS
from scmlearn.learners.ranking.teaching import taught, taught_rows

# Where the columns nearly decide the label, a smooth teacher only blurs the cuts. So if few pairs
# of rows are misordered, a table that is fitted to the labels competes, and must do clearly better.
NEARLY_APART, RIVAL_SHARE = 0.03, 0.6
# Without many rows of the rarer class, a lead worth less than half of one is mostly overfitting.
MANY_ROWS, LEAD = 100, 0.5


def ranking_table(sample: Sample, settings: PointsSettings) -> TableOfPoints:
    """A table of points whose total ranks positives above negatives.

    Some training total reaches its cut-off and some does not, unless the settings allow no
    condition that parts the rows. The table then has no items.

    Parameters
    ----------
    sample : Sample
        A training part with two classes.
    settings : PointsSettings
        The largest size, and what the user knows beforehand.
    """
    imitation = taught(sample, settings, lambda _, gap: gap.roundest())
    items = whole_items(imitation, imitation.best(settings.v), FINE_TOPS)
    labels = sample.labels[: sample.m]
    rarer = int(np.bincount(labels, minlength=2).min())
    if not settings.shapes_bands and rarer and (own := _misordered(items, sample)) < NEARLY_APART:
        rival = direct_table(sample, settings).tally.items
        other = _misordered(rival, sample)
        if other <= RIVAL_SHARE * own and (rarer >= MANY_ROWS or rarer * (own - other) >= LEAD):
            items = rival
    cutoff = balanced_cutoff(_totals(items, sample), labels)
    return TableOfPoints(tally=Tally(items=items, cutoff=cutoff))


def ranking_block(shape: Shape, settings: PointsSettings) -> Block:
    """A guess at the time and memory of `ranking_table`."""
    rows, kept = taught_rows(shape, settings), min(shape.columns, MOST_COLUMNS)
    seconds = 0.02 + 2e-3 * kept + rows * kept * (2e-7 + 6e-9 * kept)
    seconds += shape.columns * (1e-4 + 5e-8 * rows) + 2e-8 * settings.v * shape.rows
    return Block({}, seconds, 1_000_000 * kept + rows * (10 * shape.columns + 30 * kept))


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


def with_fewest_errors(items: tuple[Item, ...], sample: Sample) -> tuple[TableOfPoints, int]:
    """The table with the middle one of the cut-offs that err least in training, and its errors."""
    cutoffs, labels = allowed_cutoffs(items), sample.labels[: sample.m]
    places = _totals(items, sample) - cutoffs.start
    cleared, missed = (
        np.cumsum(np.bincount(places[labels == y], minlength=len(cutoffs))) for y in (0, 1)
    )
    errors = missed + cleared[-1] - cleared
    best = np.flatnonzero(errors == errors.min())
    tally = Tally(items=items, cutoff=cutoffs[int(best[(len(best) - 1) // 2])])
    return TableOfPoints(tally=tally), int(errors.min())


def at_even_odds(items: tuple[Item, ...], sample: Sample) -> TableOfPoints | None:
    """The table that says yes where its estimated risk is above a half.

    On few rows that cut-off is steadier than the one that errs least. None if it parts no rows.
    """
    totals = _totals(items, sample)
    curve = RiskCurve.fitted(totals, sample.labels[: sample.m])
    cutoff = math.floor(-curve.intercept / curve.slope) if curve.slope else int(totals.max())
    parts = totals.min() <= cutoff < totals.max()
    return TableOfPoints(tally=Tally(items=items, cutoff=cutoff)) if parts else None


def _misordered(items: tuple[Item, ...], sample: Sample) -> float:
    totals, positive = _totals(items, sample).astype(np.float64), sample.y[: sample.m]
    return 1 - observed_auc(totals[positive], totals[~positive])


def _totals(items: tuple[Item, ...], sample: Sample) -> IntArray:
    return Tally(items=items, cutoff=0).totals(sample.raw)[: sample.m]
