"""Goals other than the fewest errors, and the bounds that certify them."""

import math
from typing import Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import bdtr

from scmlearn.basics.field_types import Number
from scmlearn.basics.record import Record
from scmlearn.certificates.plain_bounds import plain_binomial, plain_kl

# From this ratio of the two costs on, bounding each kind of error beats bounding their mean.
JOINT_FROM_RATIO = 4.0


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

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        if sum(getattr(self, name) is not None for name in Goal.model_fields) > 1:
            raise ValueError(
                "give only one of min_sensitivity, min_specificity, false_negative_cost"
            )
        return self

    def __bool__(self) -> bool:
        return (self.least_rate or self.false_negative_cost) is not None

    @property
    def least_rate(self) -> float | None:
        """The share of the guarded class that must be right, unless the goal is a cost."""
        return self.min_sensitivity or self.min_specificity

    @property
    def guarded(self) -> int:
        """The class whose error rate is limited."""
        return int(self.min_specificity is None)


class GoalPlan(Goal):
    """A goal, and how a run pursues it. Each learner named here has a task on each split."""

    learners: tuple[str, ...]
    splits: int
    held_out: int = 0  # rows of the guarded class, in each split


def allowed_errors(n: int, least_rate: float, level: float) -> int:
    """The most errors on n rows that still certify the rate, or −1 (Tong, Feng and Li, Prop. 1)."""
    return int(np.count_nonzero(bdtr(np.arange(n), n, 1 - least_rate) <= level)) - 1


def rows_needed(least_rate: float, level: float) -> int:
    """The fewest rows that can certify the rate, with no error on them."""
    return math.ceil(math.log(level) / math.log(least_rate))


def cost_bound(
    n: int, false_positives: int, false_negatives: int, cost: float, nats: float
) -> float:
    """On the mean cost of a row, from n rows that were drawn blind to their labels."""
    if max(cost, 1 / cost) >= JOINT_FROM_RATIO:
        rates = [
            plain_binomial(n, k, nats + math.log(2)) for k in (false_positives, false_negatives)
        ]
        return min(rates[0] + cost * rates[1], max(cost, 1.0))
    scale = max(cost, 1.0)
    return scale * plain_kl(n, (false_positives + cost * false_negatives) / (scale * n), nats)
