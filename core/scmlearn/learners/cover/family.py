"""What the Set Covering Machines share: their grid, their error counts and their wording.

A conjunction says "positive" unless one of its rules covers the row. A disjunction is the
conjunction learnt on exchanged labels, so a row that it covers is called positive.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Generic, Literal, TypeVar

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.field_types import Axis, Count, Number, Penalty
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned
from scmlearn.certificates.priors import LOG_2
from scmlearn.data.distances import Metric
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import Mismatch

Kind = Literal["conjunction", "disjunction"]
MOST_BITS = 12


class CoverSettings(Record):
    kind: Axis[Kind] = Field(("conjunction", "disjunction"), description="how rules are joined")
    metric: Axis[Metric] = Field(("l2",), description="distances for balls: l2, l1, linf")
    p: Axis[Penalty] = Field(
        (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 4.0, math.inf),
        description="the penalty for covering a row of the wrong class",
    )
    v: Count = Field(15, ge=1, le=1000, description="every size from 1 to v rules")
    l_star: Axis[Annotated[Count, Field(ge=0, le=MOST_BITS)]] = Field(
        tuple(range(8)), description="the most bits that a radius or threshold may take"
    )
    radius_steps: Count = Field(30, ge=1, le=100_000, description="t, the number of values of R")
    radius_max: Number | None = Field(
        None, ge=1e-100, le=1e100, description="R*; by default the unit cube's diameter"
    )
    max_centers: Count = Field(
        2000, ge=1, description="with more rows, a seeded sample of them are the candidate centres"
    )

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(range(1, self.v + 1))

    def kind_nats(self, sample: Sample) -> float:
        """Exchanging the classes exchanges the kinds, so one bit pays for either choice."""
        return LOG_2 if len(self.kind) > 1 or sample.positive_inferred else 0.0


def to_cover(y: BoolArray, kind: str) -> BoolArray:
    """The rows that play the negatives."""
    return y if kind == "disjunction" else ~y


def cover_errors(newly_covered: IntArray, sample: Sample, kinds: Sequence[str]) -> IntArray:
    """errors[cell, part, class], from each rule's newly_covered[kind, …, v, group]."""
    errors = np.cumsum(newly_covered, axis=-2, dtype=np.int32).reshape(len(kinds), -1, 3, 2)
    for covered, kind in zip(errors, kinds, strict=True):
        target = int(kind == "disjunction")
        covered[..., target] = sample.count()[:, target] - covered[..., target]
    return errors.reshape(-1, 3, 2)


def require_in_grid(name: str, value: object, offered: Sequence[object]) -> None:
    if value not in offered:
        raise Mismatch(f"{name} is {value!r}, which the grid does not pay for")


class Share(Record):
    """The training rows that one rule is the first to cover."""

    rows: int
    wrong: int


def shares(covers: Sequence[BoolArray], sample: Sample, kind: str) -> tuple[Share, ...]:
    """One for each rule, and a last one for the rows that none covers."""
    negative, left = to_cover(sample.y[: sample.m], kind), np.ones(sample.m, np.bool_)
    found = []
    for covered in covers:
        found.append(Share(rows=(left & covered).sum(), wrong=(left & covered & ~negative).sum()))
        left &= ~covered
    return (*found, Share(rows=left.sum(), wrong=(left & negative).sum()))


class Rule(Record, ABC):
    @abstractmethod
    def condition(self, covered: bool) -> str:
        """When the rule covers a row, or when it does not, in words."""


RuleT = TypeVar("RuleT", bound=Rule)


class Cover(Classifier, Generic[RuleT]):
    kind: Kind
    rules: tuple[RuleT, ...]
    decides: tuple[Share, ...]

    @property
    def size(self) -> int:
        return len(self.rules)

    @abstractmethod
    def covers(self, x: FloatArray, preprocessing: Preprocessing) -> list[BoolArray]:
        """For each rule, the rows that it covers."""

    @abstractmethod
    def notes(self, preprocessing: Preprocessing) -> list[str]:
        """What else a reader needs in order to apply the rules by hand."""

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        covered = np.zeros(len(rows), np.bool_)
        for by_rule in self.covers(preprocessing.scaled(rows), preprocessing):
            covered |= by_rule
        return np.asarray(covered == (self.kind == "disjunction"), np.int64)

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        any_of = self.kind == "disjunction"
        if not self.rules:
            return [f"always {classes.of(not any_of)}: no rule helps"]
        joined = (" or " if any_of else " and ").join(rule.condition(any_of) for rule in self.rules)
        steps = [(rule.condition(True), classes.of(any_of)) for rule in self.rules]
        steps.append(("otherwise", classes.of(not any_of)))
        table = [
            (condition, label, f"{share.rows:,}", f"{share.wrong:,}")
            for (condition, label), share in zip(steps, self.decides, strict=True)
        ]
        return [
            classes.rule(joined),
            *aligned([("the first that holds", "says", "training rows", "wrong"), *table]),
            *self.notes(preprocessing),
        ]
