"""Points for each unit of some columns, added up and compared with a threshold."""

from typing import Literal

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.form import Form

DECIMALS = 8  # of a score. Later ones are the rounding of floats, which must not break a tie.


class Summand(Record):
    """`points` times a column's value, or times 1 if the column has the category."""

    column: str
    points: float
    category: str | None = None
    fill: float = 0.0  # what a missing number counts as
    lowest: float | None = None  # a value beyond these counts as if it were there
    highest: float | None = None

    def values(self, rows: RawRows) -> FloatArray:
        values = rows.column(self.column)
        if self.category is not None:
            return np.asarray(values == category_code(self.category), np.float64)
        lowest = -np.inf if self.lowest is None else self.lowest
        highest = np.inf if self.highest is None else self.highest
        return np.clip(np.where(np.isnan(values), self.fill, values), lowest, highest)

    def __str__(self) -> str:
        if self.category is None:
            return f"× {self.column}"
        return f"if {self.column} is {written(self.category)}"


class WeightedSum(Form):
    """A total above the threshold is positive. It is added from the first summand to the last."""

    shape: Literal["weighted_sum"] = "weighted_sum"
    summands: tuple[Summand, ...]
    threshold: float
    allowance: float = 0.0  # for the rounding of floats, so that a tie on paper is a tie here

    @property
    def columns(self) -> set[str]:
        return {summand.column for summand in self.summands}

    @property
    def size(self) -> int:
        return len(self.summands)

    def totals(self, rows: RawRows) -> FloatArray:
        return sum((each.points * each.values(rows) for each in self.summands), np.zeros(len(rows)))

    def predict(self, rows: RawRows) -> IntArray:
        return (self.totals(rows) > self.threshold + self.allowance).astype(np.int64)

    def score(self, rows: RawRows) -> FloatArray:
        return np.round(self.totals(rows), DECIMALS)

    @property
    def score_cutoff(self) -> float:
        return self.threshold

    def describe(self, classes: ClassNames) -> list[str]:
        if not self.summands:
            return [f"always {classes.of(self.threshold < 0)}: no card does enough better"]
        table = [
            (f"{'+' * (each.points > 0)}{written(each.points)}", str(each), *self._range(each))
            for each in self.summands
        ]
        return [
            classes.rule(self._clause()),
            f"Add the points. A total {self._enough()} means {classes.positive}.",
            *aligned(table),
            *self.notes(),
        ]

    def notes(self) -> list[str]:
        """What a reader needs beside the points and the threshold."""
        if all(summand.category is not None for summand in self.summands):
            return []
        return ["Count a value outside a line's range as the nearer end of that range."]

    def _clause(self) -> str:
        return f"the total of {counted(self.size, 'term')} is {self._enough()}"

    def _enough(self) -> str:
        return f"over {written(self.threshold)}"

    def _range(self, summand: Summand) -> tuple[str, ...]:
        if summand.category is not None:
            return "", ""
        ends = {"from": summand.lowest, "to": summand.highest}
        span = " ".join(f"{word} {written(end)}" for word, end in ends.items() if end is not None)
        return span, f"({written(summand.fill)} if missing)"
