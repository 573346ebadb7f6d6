"""The scorecard's classifier: a table of points in the user's units."""

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Indicator, Preprocessing
from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.conditions import Condition
from scmlearn.forms.rules import Rules, fills_of
from scmlearn.forms.tied_sum import TIE, TiedSum, nudged
from scmlearn.forms.true_cut import last_float
from scmlearn.forms.weighted_sum import Summand
from scmlearn.learners.classifier import Classifier


class Term(Record):
    column: str
    category: str | None = None
    weight: int  # its part of the message
    points: float  # for each unit of the column, or for being in the category

    def __str__(self) -> str:
        return str(Summand(column=self.column, points=self.points, category=self.category))


class Card(Classifier):
    """Positive where the total passes the threshold. With no terms, the total is 0."""

    terms: tuple[Term, ...]
    threshold: float

    @property
    def size(self) -> int:
        return len(self.terms)

    @property
    def tie_is_positive(self) -> bool:
        """This makes the card with every sign reversed give the opposite answer on every row."""
        return bool(self.terms) and self.terms[0].weight < 0

    def totals(self, x: FloatArray, preprocessing: Preprocessing) -> tuple[FloatArray, FloatArray]:
        """Each scaled row's total, and its allowance for ties: `TiedSum`'s, for the search."""
        total, magnitude, names = np.zeros(len(x)), np.zeros(len(x)), preprocessing.names
        for term in self.terms:
            place = Indicator(names.index(term.column), term.category)
            values, feature = (
                unscaled(x, place, preprocessing),
                preprocessing.features[place.column],
            )
            offset = abs(feature.low) if feature.type == "numeric" else 0.0
            total += term.points * values
            magnitude += abs(term.points) * (np.abs(values) + offset)
        return total, TIE * magnitude

    def nudged_totals(self, x: FloatArray, preprocessing: Preprocessing) -> FloatArray:
        """Totals that exceed a threshold exactly where the card with that threshold is positive."""
        return nudged(*self.totals(x, preprocessing), self.tie_is_positive)

    def form(self, preprocessing: Preprocessing) -> Rules | TiedSum:
        """A card of one term is a rule on its column, with the allowance for ties in its cut."""
        whole = self._sum(preprocessing)
        condition = _as_condition(whole) if self.size == 1 else None
        if condition is None:
            return whole
        fills = fills_of([condition], preprocessing)
        return Rules(conditions=(condition,), label=1, fills=fills, scored_by=whole)

    def _sum(self, preprocessing: Preprocessing) -> TiedSum:
        used = {term.column for term in self.terms}
        features = {f.name: f for f in preprocessing.features if f.name in used}
        scales = [f if (f := features[t.column]).type == "numeric" else None for t in self.terms]
        summands = tuple(
            Summand(column=term.column, points=term.points, fill=scale.fill)
            if scale
            else Summand(column=term.column, points=term.points, category=term.category or "")
            for term, scale in zip(self.terms, scales, strict=True)
        )
        return TiedSum(
            summands=summands,
            scales=tuple(scales),
            threshold=self.threshold,
            tie_is_positive=self.tie_is_positive,
        )


def _as_condition(lone: TiedSum) -> Condition | None:
    """Where a sum of one term is positive, or None if it gives every row the same answer."""
    (summand,) = lone.summands
    column, rises = summand.column, summand.points > 0

    def positive(value: float) -> bool:
        return bool(lone.predict(RawRows((column,), (False,), np.array([[value]]), {}))[0])

    if summand.category is not None:
        if positive(category_code(summand.category)) == positive(-1.0):  # −1 is no category
            return None
        test = "in" if rises else "not in"
        return Condition(column=column, test=test, categories=(summand.category,))
    with np.errstate(over="ignore", invalid="ignore"):
        cut = last_float(lambda value: positive(value) != rises)
    if cut is None:
        return None
    test = ">" if rises else "<="
    return Condition(column=column, test=test, cut=cut, if_missing=positive(np.nan))


def unscaled(x: FloatArray, place: Indicator, preprocessing: Preprocessing) -> FloatArray:
    """One coordinate of the scaled x[row, column] in the user's units, with gaps filled."""
    feature, values = preprocessing.features[place.column], x[:, place.column]
    if feature.type == "numeric":
        return values * feature.span + feature.low
    return np.asarray(values == category_code(place.category or ""), np.float64)
