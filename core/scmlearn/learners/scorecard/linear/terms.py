"""The terms that a linear card may use: a category, or a column held within a range."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.data.rows import RawRows
from scmlearn.forms.weighted_sum import Summand
from scmlearn.learners.conditions import Gap

KNOTS = (0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)  # the quantiles at which a range may end
LEEWAY = 0.25  # an end may move this share of the way to its nearer extreme, to be round
MOST_CATEGORIES = 100  # of a column, the commonest


class Term(NamedTuple):
    summand: Summand  # with one point a unit
    is_partial: bool  # whether its range is only a part of the column's


def column_terms(rows: RawRows, column: int) -> Iterator[Term]:
    name, values = rows.names[column], rows.values[:, column]
    if rows.categorical[column]:
        codes, counts = np.unique(values, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
        # The rarer of two categories says all that the other does.
        for code in codes[commonest[int(len(codes) == 2) :]].tolist():
            yield Term(Summand(column=name, points=1, category=rows.texts[code]), False)
        return
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered) or ordered[0] == ordered[-1]:
        return
    knots = sorted({_round_quantile(ordered, share) for share in KNOTS})
    if len(knots) == 1:
        knots = ordered[[0, -1]].tolist()
    median = _round_quantile(ordered, 0.5)
    for low, high in combinations(knots, 2):
        fill = min(max(median, low), high)
        summand = Summand(column=name, points=1, fill=fill, lowest=low, highest=high)
        yield Term(summand, (low, high) != (knots[0], knots[-1]))


def _round_quantile(ordered: FloatArray, share: float) -> float:
    leeway = LEEWAY * max(min(share, 1 - share), 0.03)
    places = (round((share + shift) * (len(ordered) - 1)) for shift in (-leeway, 0, leeway))
    low, middle, high = (float(ordered[place]) for place in places)
    reach = min(middle - low, high - middle)  # a sentinel or a tie on one side must not pull it
    if middle - reach < middle + reach:
        return Gap(middle - reach, middle + reach).roundest()
    return middle if float(f"{middle:.4g}") == middle else _near(middle, ordered)


def _near(value: float, ordered: FloatArray) -> float:
    """A round number that is off by a small share of the column's central spread."""
    reach = float(ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4]) / 20
    return Gap(value - reach, value + reach).roundest() if value - reach < value + reach else value
