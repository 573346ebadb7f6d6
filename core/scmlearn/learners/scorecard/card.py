"""The classifier: a table of points in the user's units. Its printed digits are the model."""

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, written
from scmlearn.data.preprocessing import Indicator, Preprocessing
from scmlearn.data.rows import RawRows, category_code
from scmlearn.learners.classifier import Classifier

# A total this near the threshold, relative to its terms, equals it. That covers the rounding in
# scaling, unscaling and adding, so a tie on paper is a tie here.
TIE = 2.0**-48
MOST_TERMS_IN_A_LINE = 4


class Term(Record):
    column: str
    category: str | None = None
    weight: int  # its part of the message
    points: float  # for each unit of the column, or for being in the category

    def written(self) -> str:
        if self.category is None:
            return f"× {self.column}"
        return f"if {self.column} is {written(self.category)}"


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
        """Each row's total, added from the first term to the last, and its rounding allowance."""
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
        total, allowance = self.totals(x, preprocessing)
        if self.tie_is_positive:
            return np.nextafter(total + allowance, np.inf)
        return total - allowance

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        totals = self.nudged_totals(preprocessing.scaled(rows), preprocessing)
        return (totals > self.threshold).astype(np.int64)

    @property
    def cutoff(self) -> float:
        return self.threshold

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        return self.totals(preprocessing.scaled(rows), preprocessing)[0]

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        if not self.terms:
            return [f"always {classes.of(self.threshold < 0)}: no column helps enough"]
        lines = [classes.rule(self._one_column_condition() or self._sum_condition())]
        if self.size > 1:
            rows = [(_signed(term.points), term.written()) for term in self.terms]
            enough = (
                f"{'of at least' if self.tie_is_positive else 'over'} {written(self.threshold)}"
            )
            lines += [f"Add the points. A total {enough} means {classes.positive}.", *aligned(rows)]
        used = {term.column for term in self.terms}
        fills = [
            f"{feature.name} as {feature.fill:.15g}"
            for feature in preprocessing.features
            if feature.type == "numeric" and feature.name in used
        ]
        return [*lines, f"Count a missing {', '.join(fills)}."] if fills else lines

    def _one_column_condition(self) -> str | None:
        if self.size > 1:
            return None
        term = self.terms[0]
        cut = self.threshold / term.points
        if term.category is None:
            return f"{term.column} {'>' if term.points > 0 else '<='} {written(cut)}"
        test = "is" if term.points > 0 else "is not"
        return f"{term.column} {test} {written(term.category)}" if 0 <= cut < 1 else None

    def _sum_condition(self) -> str:
        if self.size > MOST_TERMS_IN_A_LINE:
            enough = "at least" if self.tie_is_positive else "over"
            return f"the points of {self.size} terms come to {enough} {written(self.threshold)}"
        added = " ".join(
            f"{'+' if term.points > 0 else '-'} {written(abs(term.points))} × "
            + (term.column if term.category is None else f"[{term.written().removeprefix('if ')}]")
            for term in self.terms
        )
        test = ">=" if self.tie_is_positive else ">"
        added = added[2:] if added.startswith("+") else f"-{added[2:]}"
        return f"{added} {test} {written(self.threshold)}"


def unscaled(x: FloatArray, place: Indicator, preprocessing: Preprocessing) -> FloatArray:
    """One coordinate of the scaled x[row, column] in the user's units, with gaps filled."""
    feature, values = preprocessing.features[place.column], x[:, place.column]
    if feature.type == "numeric":
        return values * feature.span + feature.low
    return np.asarray(values == category_code(place.category or ""), np.float64)


def _signed(points: float) -> str:
    return f"{'+' if points > 0 else ''}{written(points)}"
