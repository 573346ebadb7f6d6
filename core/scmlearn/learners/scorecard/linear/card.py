"""The classifier: points for each unit of a column, within a stated range of it."""

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.weighted_sum import Summand, WeightedSum
from scmlearn.learners.classifier import Classifier

DECIMALS = 8  # of a total. Later ones are the rounding of floats, which must not break a tie.


class LinearCard(Classifier):
    """Positive where the total is over the threshold. With no terms, the total is 0."""

    terms: tuple[Summand, ...]
    threshold: float

    @property
    def size(self) -> int:
        return len(self.terms)

    def form(self, preprocessing: Preprocessing) -> WeightedSum:
        allowance = 10.0**-DECIMALS / 2
        return WeightedSum(summands=self.terms, threshold=self.threshold, allowance=allowance)

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        return self.form(preprocessing).predict(rows)

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        return np.round(self.form(preprocessing).totals(rows), DECIMALS)

    @property
    def cutoff(self) -> float:
        return self.threshold

    def with_cutoff(self, cutoff: float) -> "LinearCard":
        return LinearCard(terms=self.terms, threshold=cutoff)

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        if not self.terms:
            return [f"always {classes.of(self.threshold < 0)}: no column helps enough"]
        enough = f"over {written(self.threshold)}"
        lines = [
            classes.rule(f"the total of {counted(self.size, 'term')} is {enough}"),
            f"Add the points. A total {enough} means {classes.positive}.",
            *aligned([_line(term) for term in self.terms]),
        ]
        if any(term.category is None for term in self.terms):
            lines.append("Count a value outside a line's range as the nearer end of that range.")
        return lines


def _line(term: Summand) -> tuple[str, ...]:
    points = f"{'+' if term.points > 0 else ''}{written(term.points)}"
    if term.category is not None:
        return points, f"if {term.column} is {written(term.category)}", "", ""
    span = f"from {written(term.lowest)} to {written(term.highest)}"
    return points, f"× {term.column}", span, f"({written(term.fill)} if missing)"
