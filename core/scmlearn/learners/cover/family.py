"""What the Set Covering Machines share: their grid and their error counts.

A conjunction says "positive" unless one of its rules covers the row. A disjunction is the
conjunction learnt on exchanged labels, so a row that it covers is called positive.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Generic, Literal, Self, TypeVar

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.basics.field_types import Axis, Count, Number, Penalty
from scmlearn.basics.record import Record
from scmlearn.certificates.priors import LOG_2
from scmlearn.data.distances import Metric
from scmlearn.data.sample import Sample
from scmlearn.forms.rules import Decided
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import Mismatch

Kind = Literal["conjunction", "disjunction"]
MOST_BITS = 12
MOST_PAIRS = 2000 * 100_000  # of a candidate centre and a row, by default
FEWEST_CENTERS = 200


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

    def with_centers_for(self, rows: int) -> Self:
        centers = max(MOST_PAIRS // rows, FEWEST_CENTERS)
        if "max_centers" in self.model_fields_set or centers >= self.max_centers:
            return self
        return self.model_copy(update={"max_centers": centers})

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


def decided_rows(covers: Sequence[BoolArray], sample: Sample, kind: str) -> tuple[Decided, ...]:
    """One for each rule, and a last one for the rows that none covers."""
    negative, left = to_cover(sample.y[: sample.m], kind), np.ones(sample.m, np.bool_)
    found = []
    for covered in covers:
        found.append(Decided(rows=(left & covered).sum(), wrong=(left & covered & ~negative).sum()))
        left &= ~covered
    return (*found, Decided(rows=left.sum(), wrong=(left & negative).sum()))


class Rule(Record, ABC):
    @abstractmethod
    def shortened(self) -> Self:
        """The rule with its cut or radius moved to a short number, past no training row."""


RuleT = TypeVar("RuleT", bound=Rule)


class Cover(Classifier, Generic[RuleT]):
    kind: Kind
    rules: tuple[RuleT, ...]
    decides: tuple[Decided, ...]

    @property
    def size(self) -> int:
        return len(self.rules)

    @property
    def label(self) -> int:
        """The class of a row that a rule covers."""
        return int(self.kind == "disjunction")

    def shortened(self) -> Self:
        return self.model_copy(update={"rules": tuple(rule.shortened() for rule in self.rules)})
