"""Points for each unit of some columns, added up and compared with a threshold."""

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows, category_code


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


class WeightedSum(Record):
    """A total above the threshold is positive. It is added from the first summand to the last."""

    summands: tuple[Summand, ...]
    threshold: float
    allowance: float = 0.0  # for the rounding of floats, so that a tie on paper is a tie here

    @property
    def columns(self) -> set[str]:
        return {summand.column for summand in self.summands}

    def totals(self, rows: RawRows) -> FloatArray:
        return sum((each.points * each.values(rows) for each in self.summands), np.zeros(len(rows)))

    def predict(self, rows: RawRows) -> IntArray:
        return (self.totals(rows) > self.threshold + self.allowance).astype(np.int64)
