"""What a model file records of the rows that training saw, to tell how new rows differ."""

import math
from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.draws import Role
from scmlearn.data.preprocessing import Feature
from scmlearn.data.rows import category_code
from scmlearn.fitted import Fitted
from scmlearn.search.problem import Problem
from scmsweep.models.shares import Count, Shares
from scmsweep.models.sketch import Sketch, row_hashes

MOST_SKETCHED_COLUMNS = 64

_ShortCodes = Annotated[str, Field(pattern="^([0-9a-f]{8})+$")]  # `short_codes`, in hexadecimal


class Seen(Record):
    """Every row but the test rows counts, since a half's held-out rows help to choose its model."""

    rows: Count = Field(ge=1)
    # These two are for the columns that the model uses. A column with no gap is not listed.
    missing: dict[str, Count]
    categories: dict[str, _ShortCodes]
    sketches: tuple[Sketch, ...]  # over the features, and over the columns that the model uses
    shares: Shares | None = None  # None in format 2

    @model_validator(mode="after")
    def _counts_the_same_rows(self) -> Self:
        bands = [*self.shares.columns.values(), self.shares.score] if self.shares else []
        totals = {sum(each.buckets) for each in self.sketches} | {sum(each.rows) for each in bands}
        if totals - {self.rows} or max(self.missing.values(), default=0) > self.rows:
            raise ValueError("its counts do not add up to its rows")
        return self

    def require_columns(self, used: Sequence[Feature]) -> None:
        """Raise ValueError unless it is about these, the features that the model uses."""
        types = {feature.name: feature.type for feature in used}
        texts = {name for name, kind in types.items() if kind == "categorical"}
        banded = {n: b.type for n, b in self.shares.columns.items()} if self.shares else types
        if set(self.categories) != texts or set(self.missing) - set(types) or banded != types:
            raise ValueError("seen is about other columns than the model uses")

    @classmethod
    def in_training(cls, problem: Problem, used: Sequence[str], fitted: Fitted) -> Self:
        raw, trained = problem.raw, problem.roles.role != Role.TEST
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
            shares=Shares.of(own.take(np.flatnonzero(trained)), fitted),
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
