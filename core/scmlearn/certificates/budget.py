"""The one place where δ is divided. A run's certificates all hold at once, by a union bound.

    δ ─┬─ a goal, if any: 9/10 ─ each of its splits and learners alike ─ a walk, and a test
       └─ the rest ─┬─ the halves, if any: 4/5 ─ each half alike ─ each learner by its stake
                    └─ all m rows ─ each learner alike ─ its classifiers, by its prior

The shares read the settings alone, with two exceptions. A learner divides its share of a half among
its candidates after reading the training part. And the class counts may set a goal's splits.

A certificate for each class spends the share of its classifier in another way: `Share.by_class`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.certificates.goals import GoalPlan

GOAL_SHARE = Fraction(9, 10)
WALK_SHARE = Fraction(7, 8)  # of a goal candidate's weight. The rest bounds the other class.
HALVES_SHARE = Fraction(4, 5)  # a held-out bound feels δ, and a bound of 30 nats hardly does
WEIGHT_STEP = Fraction(1, 2**40)  # weights are rounded down to this, so floats add them exactly


class Terms(Record):
    """What a certificate is charged for, beyond its own classifier."""

    delta: float
    learners: int
    certified: bool  # on all m rows: false if they shaped the preprocessing or the list of columns
    positive_inferred: bool  # true if the labels' counts chose the positive class
    positive_sorts_last: bool = True  # if it was inferred: a half's tie goes to the last name
    classes: int = 2
    halves: int = 0
    stakes: dict[str, int] = Field(default_factory=dict)  # each learner's, in every half
    goal: GoalPlan | None = None
    columns_from_rows: bool = False

    def halves_of(self, learner: str) -> range:
        """The halves that a learner trains on. A goal's splits are numbered on from the others."""
        pursues = self.goal is not None and learner in self.goal.learners
        return range(self.halves + (self.goal.splits if self.goal and pursues else 0))


@dataclass(frozen=True)
class Share:
    """An exact fraction of a run's δ."""

    delta: float
    fraction: Fraction = Fraction(1)

    @property
    def level(self) -> float:
        """The chance that a bound with this share is false."""
        return self.delta / float(1 / self.fraction)

    @property
    def nats(self) -> float:
        """ln(1 / level)."""
        return float(np.log(float(1 / self.fraction) / self.delta))

    def times(self, part: Fraction) -> "Share":
        return Share(self.delta, self.fraction * part)

    def split(self, parts: int) -> "Share":
        return self.times(Fraction(1, parts))

    def walk_and_test(self) -> tuple["Share", "Share"]:
        return self.times(WALK_SHARE), self.times(1 - WALK_SHARE)

    def by_class(self, classes: int) -> tuple["Share", "Share"]:
        """The overall error takes a third, and each class an equal part of the rest."""
        return self.split(3), self.times(Fraction(2, 3 * classes))


@dataclass(frozen=True)
class Budget:
    terms: Terms

    @property
    def whole(self) -> Share:
        """What the papers' bounds use. They hold for one learner's grid, and certify nothing."""
        return Share(self.terms.delta)

    @property
    def on_all_rows(self) -> Share:
        """The share of one learner's classifiers on all m rows."""
        rest = 1 - HALVES_SHARE if self.terms.halves else Fraction(1)
        return self._beside_goal.times(rest).split(self.terms.learners)

    def on_half(self, learner: str, half: int) -> Share:
        """The share of one learner's candidates in one half, or in one of a goal's splits."""
        terms = self.terms
        if terms.goal is not None and half >= terms.halves:
            return self.whole.times(GOAL_SHARE).split(terms.goal.splits * len(terms.goal.learners))
        stake = Fraction(terms.stakes[learner], sum(terms.stakes.values()))
        return self._beside_goal.times(HALVES_SHARE * stake).split(terms.halves)

    def weights(self, learner: str, half: int, stakes: Sequence[int]) -> list[float]:
        """Those of a learner's candidates in one half, in proportion to their stakes."""
        share = self.on_half(learner, half).fraction
        return [float(share * s / sum(stakes) // WEIGHT_STEP * WEIGHT_STEP) for s in stakes]

    def of_weight(self, weight: float) -> Share:
        return self.whole.times(Fraction(weight))

    def shares(self, learners: Sequence[str]) -> dict[str, Share]:
        """Every share of the run, by what it pays for."""
        return {f"{name} on all m rows": self.on_all_rows for name in learners} | {
            f"{name} on half {half}": self.on_half(name, half)
            for name in learners
            for half in self.terms.halves_of(name)
        }

    @property
    def _beside_goal(self) -> Share:
        return self.whole if self.terms.goal is None else self.whole.times(1 - GOAL_SHARE)

    @property
    def steering_nats(self) -> float:
        """The ln(1/δ) that searches steer by: a learner's share if there were nothing else."""
        return self.whole.split(self.terms.learners).nats


def walk_level(delta: float, candidates: int) -> float:
    """The level of each walk, if a goal has this many candidates."""
    weight = GOAL_SHARE / candidates // WEIGHT_STEP * WEIGHT_STEP
    return Share(delta, weight).walk_and_test()[0].level
