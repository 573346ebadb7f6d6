"""Prepared rows, and the view of them that a learner gets for one fold."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, Value
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.splits import ALL_ROWS, Role, Split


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


class Terms(Record):
    """What a certificate is charged for, beyond its own classifier."""

    delta: float
    learners: int
    certified: bool  # false if the preprocessing was fitted on the training rows
    positive_inferred: bool  # true if the labels' counts chose the positive class


class StoredRow(Record):
    """A row of the compression set. `row` is its number in the input."""

    row: int
    positive: bool
    values: dict[str, Value]


@dataclass(frozen=True)
class Problem:
    raw: RawRows
    positive: BoolArray
    ids: IntArray  # each row's number in the input, rising
    split: Split
    preprocessing: Preprocessing
    terms: Terms
    seed: int

    @cached_property
    def shape(self) -> Shape:
        m, test = len(self.split.rows(Role.TRAIN)), len(self.split.rows(Role.TEST))
        return Shape(m, m + test, len(self.raw.names), len(self.preprocessing.coordinates()))

    def sample(self, fold: int = ALL_ROWS, most: int | None = None) -> "Sample":
        """The rows for one fold. `most` cuts each part short, which is enough to compile on."""
        train = self.split.rows(Role.TRAIN)
        left_out = (self.split.fold[train] == fold) & (fold != ALL_ROWS)
        parts = [train[~left_out], train[left_out], self.split.rows(Role.TEST)]
        parts = [part[:most] for part in parts]
        rows = np.concatenate(parts)
        reference = fitting_rows(self.split, self.terms.certified)[:most]
        return Sample(
            problem=self,
            rows=rows,
            x=self.preprocessing.scale(self.raw.values[rows]),
            y=self.positive[rows],
            part=np.repeat(np.arange(len(Part), dtype=np.uint8), [len(part) for part in parts]),
            m=len(parts[Part.TRAIN]),
            reference_x=self.preprocessing.scale(self.raw.values[reference]),
            reference_y=self.positive[reference],
        )


def fitting_rows(split: Split, certified: bool) -> IntArray:
    return split.rows(Role.REFERENCE if certified else Role.TRAIN)


@dataclass(frozen=True)
class Sample:
    """Scaled rows: first the m to train on, then those on which errors are only counted."""

    problem: Problem
    rows: IntArray  # their positions in the problem
    x: FloatArray  # [row, column]
    y: BoolArray
    part: IntArray
    m: int
    reference_x: FloatArray
    reference_y: BoolArray

    @property
    def preprocessing(self) -> Preprocessing:
        return self.problem.preprocessing

    @cached_property
    def ids(self) -> IntArray:
        return self.problem.ids[self.rows]

    @cached_property
    def groups(self) -> IntArray:
        """2·part + class, the order in which errors are counted."""
        return np.asarray(2 * self.part + self.y, np.uint8)

    def count(self, where: BoolArray | slice = slice(None)) -> IntArray:
        """counts[part, class] of the chosen rows. Class 0 is negative."""
        return np.bincount(self.groups[where], minlength=2 * len(Part)).reshape(-1, 2)

    def position(self, row_id: int) -> int:
        """Where the training row with this input number is."""
        found = np.flatnonzero(self.ids[: self.m] == row_id)
        if not len(found):
            raise LookupError(f"row {row_id} is not a training row")
        return int(found[0])

    def stored(self, position: int) -> StoredRow:
        row = self.rows[position]
        values = self.problem.raw.record(row)
        return StoredRow(row=self.problem.ids[row], positive=bool(self.y[position]), values=values)
