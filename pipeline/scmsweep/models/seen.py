"""What a model file records of the rows that training saw, to tell how new rows differ."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import category_code
from scmlearn.data.splits import Role
from scmlearn.search.problem import Problem
from scmsweep.models.sketch import Sketch, row_hashes

MOST_SKETCHED_COLUMNS = 64


class Seen(Record):
    """Every row but the test rows counts, since a half's held-out rows help to choose its model."""

    rows: int
    # These two are for the columns that the model uses. A column with no gap is not listed.
    missing: dict[str, int]
    categories: dict[str, str]  # their `short_codes`, as eight hexadecimal digits each
    sketches: tuple[Sketch, ...]  # over the features, and over the columns that the model uses

    @classmethod
    def in_training(cls, problem: Problem, used: Sequence[str]) -> Self:
        raw, trained = problem.raw, problem.split.role != Role.TEST
        own, missing, categories = raw.only(used), {}, {}
        for name, is_text, column in zip(used, own.categorical, own.values.T, strict=True):
            values = column[trained]
            if gaps := int(is_missing(values).sum()):
                missing[name] = gaps
            if is_text:
                categories[name] = np.unique(short_codes(values)).astype(">u4").tobytes().hex()
        sketches = (
            Sketch.of(columns, row_hashes(raw, columns)[trained], problem.labels[trained])
            for columns in dict.fromkeys(_spread(names) for names in (raw.names, used) if names)
        )
        return cls(
            rows=int(trained.sum()),
            missing=missing,
            categories=categories,
            sketches=tuple(sketches),
        )

    def known(self, column: str) -> IntArray:
        return np.frombuffer(bytes.fromhex(self.categories[column]), ">u4").astype(np.int64)


def short_codes(codes: FloatArray) -> IntArray:
    """The first 32 bits of categories' codes."""
    return codes.astype(np.int64) >> 20


def is_missing(values: FloatArray) -> BoolArray:
    return np.asarray(np.isnan(values) | (values == category_code("")))


def _spread(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names[:: math.ceil(len(names) / MOST_SKETCHED_COLUMNS)])
