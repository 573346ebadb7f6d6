"""Whole points for the conditions that hold, added up."""

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition


class Item(Record):
    """An item scores when all its conditions hold."""

    conditions: tuple[Condition, ...]
    points: tuple[int, ...]  # one number in a `Tally`, and one for each class in `ClassTallies`

    def holds(self, rows: RawRows) -> BoolArray:
        return np.asarray(np.all([condition.holds(rows) for condition in self.conditions], axis=0))


class _Items(Record):
    items: tuple[Item, ...]

    @property
    def columns(self) -> set[str]:
        return {condition.column for item in self.items for condition in item.conditions}


class Tally(_Items):
    """For two classes: a total above the cut-off is positive."""

    cutoff: int

    def totals(self, rows: RawRows) -> IntArray:
        start = np.zeros(len(rows), np.int64)
        return sum((item.points[0] * item.holds(rows) for item in self.items), start)

    def predict(self, rows: RawRows) -> IntArray:
        return (self.totals(rows) > self.cutoff).astype(np.int64)


class ClassTallies(_Items):
    """For more classes: the highest total wins, and of equal ones the first."""

    start: tuple[int, ...]  # each class's points before any item

    def totals(self, rows: RawRows) -> IntArray:
        """totals[row, class]."""
        start = np.tile(self.start, (len(rows), 1))
        return sum((np.outer(item.holds(rows), item.points) for item in self.items), start)

    def predict(self, rows: RawRows) -> IntArray:
        return np.asarray(self.totals(rows).argmax(axis=1))
