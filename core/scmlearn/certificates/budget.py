"""The one place where δ is divided. A run's certificates all hold at once, by a union bound.

    δ ─┬─ each learner's classifiers on all m rows, in equal shares
       └─ …

A certificate for each class spends the share of its classifier in another way: `Share.by_class`.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from scmlearn.basics.record import Record


class Terms(Record):
    """What a certificate is charged for, beyond its own classifier."""

    delta: float
    learners: int
    certified: bool  # false if the preprocessing was fitted on the m training rows
    positive_inferred: bool  # true if the labels' counts chose the positive class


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
        return self.whole.split(self.terms.learners)

    @property
    def steering_nats(self) -> float:
        """The ln(1/δ) that searches steer by: a learner's share if there were nothing else."""
        return self.whole.split(self.terms.learners).nats
