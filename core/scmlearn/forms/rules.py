"""A short list of rules, any one of which decides the class."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition


class Rules(Record):
    """The class is `label` if any of the conditions holds, and otherwise the other of the two."""

    conditions: tuple[Condition, ...]
    label: int

    @property
    def columns(self) -> set[str]:
        return {condition.column for condition in self.conditions}

    def predict(self, rows: RawRows) -> IntArray:
        decided = np.zeros(len(rows), np.bool_)
        for condition in self.conditions:
            decided |= condition.holds(rows)
        return np.where(decided, self.label, 1 - self.label)
