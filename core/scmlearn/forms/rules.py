"""A short list of rules, any one of which decides the class."""

from collections.abc import Sequence

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import written
from scmlearn.data.preprocessing import Preprocessing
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


def missing_counts_as(conditions: Sequence[Condition], preprocessing: Preprocessing) -> list[str]:
    """A line with the fills of these conditions' columns, if any is numeric."""
    used, fills = {condition.column for condition in conditions}, []
    for feature in preprocessing.features:
        if feature.name in used and feature.type == "numeric":
            # The mean of two middle values ends in noise, which matters only beside a cut.
            short = float(f"{feature.fill:.15g}")
            cuts = [condition.cut for condition in conditions if condition.column == feature.name]
            alike = all((short > cut) == (feature.fill > cut) for cut in cuts)
            fills.append(f"{feature.name} as {written(short if alike else feature.fill)}")
    return [f"Count a missing {', '.join(fills)}."] if fills else []
