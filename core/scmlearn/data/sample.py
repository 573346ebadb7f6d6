"""The rows that a learner is handed. It cannot tell whether they are a fold, a half or all m."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, Value
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows

UNSEEN = -1  # the code of a label that is none of the classes, so no prediction matches it


class Part(IntEnum):
    """The rows of a sample on which errors are counted."""

    TRAIN = 0
    VALID = 1
    TEST = 2


@dataclass(frozen=True)
class Shape:
    """All that a grid, a plan or a cost may know of the data. It is the same in every fold."""

    m: int
    rows: int  # training and test rows
    columns: int
    coordinates: int  # numeric columns, plus one for each known category
    classes: int = 2
    packed_columns: int = 0  # which `columns` does not count


class StoredRow(Record):
    """A row of the compression set. `row` is its number in the input."""

    row: int
    positive: bool
    values: dict[str, Value]


@dataclass(frozen=True)
class Sample:
    """First the m rows to train on, then those on which errors are only counted."""

    raw: RawRows
    labels: IntArray  # class codes. Of two classes, 1 is the positive one.
    ids: IntArray  # each row's number in the input
    part: IntArray
    m: int
    # The rows that priors and cut points may be fitted on. Their labels are None if they may not.
    reference: RawRows
    reference_labels: IntArray | None
    preprocessing: Preprocessing
    shape: Shape
    seed: int
    positive_inferred: bool  # if so, a prior that favours one class must pay ln 2
    confidence_nats: float  # the ln(1/δ) that a search may steer by

    @cached_property
    def x(self) -> FloatArray:
        """The scaled x[row, column]."""
        return self.preprocessing.scale(self.raw.values)

    @cached_property
    def y(self) -> BoolArray:
        """Whether each row is positive, for learners that know two classes."""
        return np.asarray(self.labels == 1)

    @property
    def reference_x(self) -> FloatArray:
        return self.preprocessing.scale(self.reference.values)

    @property
    def unlisted_classes(self) -> int:
        """How many of the classes no reference row has."""
        listed = () if self.reference_labels is None else np.unique(self.reference_labels)
        return min(self.shape.classes - len(listed), self.m)

    @cached_property
    def groups(self) -> IntArray:
        """2·part + y, the order in which errors are counted."""
        return np.asarray(2 * self.part + self.y, np.uint8)

    def count(self, where: BoolArray | slice = slice(None)) -> IntArray:
        """counts[part, y] of the chosen rows. With more than two classes only their sum matters."""
        return np.bincount(self.groups[where], minlength=2 * len(Part)).reshape(-1, 2)

    def position(self, row_id: int) -> int:
        """Where the training row with this input number is."""
        found = np.flatnonzero(self.ids[: self.m] == row_id)
        if not len(found):
            raise LookupError(f"row {row_id} is not a training row")
        return int(found[0])

    def stored(self, position: int) -> StoredRow:
        values = self.raw.record(position)
        return StoredRow(row=self.ids[position], positive=bool(self.y[position]), values=values)
