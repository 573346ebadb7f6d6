"""Goals other than the fewest errors, as a user states them and as a run plans them."""

import math
from enum import StrEnum
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from scmlearn.basics.field_types import Number
from scmlearn.basics.record import Record
from scmlearn.basics.special import bdtr
from scmlearn.basics.wording import digits_above, percent_above
from scmlearn.splits import ByClass, Half


class Aim(StrEnum):
    """What a candidate is trained for, which decides the claims that it makes."""

    ERROR = "error"
    LEAST_RATE = "least rate"
    COST = "cost"
    RISK = "risk"


class Goal(Record):
    min_sensitivity: Number | None = Field(
        None, gt=0, lt=1, description="find at least this share of the positives"
    )
    min_specificity: Number | None = Field(
        None, gt=0, lt=1, description="or clear at least this share of the negatives"
    )
    false_negative_cost: Number | None = Field(
        None, ge=1e-6, le=1e6, description="or count a false negative as this many false positives"
    )
    risk: bool | None = Field(None, description="or make the best risk score")

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        if sum(bool(getattr(self, name)) for name in Goal.model_fields) > 1:
            raise ValueError(
                "give only one of min_sensitivity, min_specificity, false_negative_cost, risk"
            )
        return self

    def __bool__(self) -> bool:
        return self.aim is not Aim.ERROR

    @property
    def aim(self) -> Aim:
        if self.risk:
            return Aim.RISK
        if self.least_rate is not None:
            return Aim.LEAST_RATE
        return Aim.ERROR if self.false_negative_cost is None else Aim.COST

    @property
    def least_rate(self) -> float | None:
        """The share of the guarded class that must be right, unless the goal is a cost."""
        return self.min_sensitivity or self.min_specificity

    @property
    def guarded(self) -> int:
        """The class whose error rate is limited."""
        return int(self.min_specificity is None)

    def in_brief(self, bound: float) -> str:
        """A candidate's `goal_bound`, for a table."""
        if self.aim is Aim.COST:
            return f"cost {digits_above(bound)}"
        return f"{'false alarms' if self.guarded else 'misses'} {percent_above(bound)}"


class GoalPlan(Goal):
    """A goal, and how a run pursues it. Each learner named here has a task on each split."""

    learners: tuple[str, ...]
    splits: int
    held_out: int = 0  # rows of the guarded class, in each split

    def split(self, draw: int) -> Half | ByClass:
        if self.aim is Aim.LEAST_RATE:
            return ByClass(draw=draw, guarded=self.guarded, held_out=self.held_out)
        return Half(draw=draw)


def allowed_errors(n: int, least_rate: float, level: float) -> int:
    """The most errors on n rows that still certify the rate, or −1 (Tong, Feng and Li, Prop. 1)."""
    return int(np.count_nonzero(bdtr(np.arange(n), n, 1 - least_rate) <= level)) - 1


def rows_needed(least_rate: float, level: float) -> int:
    """The fewest rows that can certify the rate, with no error on them."""
    return math.ceil(math.log(level) / math.log(least_rate))
