"""The one place where δ is divided. A run's certificates all hold at once, by a union bound.

    δ ─┬─ a goal's track, if any: 9/10
       └─ the rest ─┬─ the track for the error, if there are halves: 4/5
                    ├─ the track for a risk score, if a run with no goal makes one: 3/20
                    └─ all m rows ─ each learner alike ─ its classifiers, by its prior

    a track ─ each split alike ─ each learner ─ its candidates ─ their claims, all by stakes

The shares read the settings alone, with two exceptions. A learner divides its share of a half among
its candidates after reading the training part. And the class counts may set a goal's splits.

A card that a person wrote has no run. Its claims divide the whole of δ, by stakes.

A certificate for each class spends the share of its classifier in another way: `Share.by_class`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.certificates.goals import Aim, Goal, GoalPlan
from scmlearn.splits import ByClass, Half

GOAL_SHARE = Fraction(9, 10)
WALK_SHARE = Fraction(7, 8)  # of a goal candidate's weight. The rest bounds the other class.
HALVES_SHARE = Fraction(4, 5)  # a held-out bound feels δ, and a bound of 30 nats hardly does
RISK_SHARE = Fraction(3, 20)
WEIGHT_STEP = Fraction(1, 2**40)  # weights are rounded down to this, so floats add them exactly


class Terms(Record):
    """What a certificate is charged for, beyond its own classifier."""

    delta: float
    learners: int  # none, for a card that a person wrote
    certified: bool  # on all m rows: false if they shaped the preprocessing or the list of columns
    positive_inferred: bool  # true if the labels' counts chose the positive class
    positive_sorts_last: bool = True  # if it was inferred: a half's tie goes to the last name
    classes: int = 2
    halves: int = 0
    stakes: dict[str, int] = Field(default_factory=dict)  # each learner's, in every half
    goal: GoalPlan | None = None
    risk: GoalPlan | None = None  # how a run with no goal makes its risk score
    columns_from_rows: bool = False
    claims: dict[Aim, dict[str, int]]  # each claim's stake in a candidate's weight, by its kind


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

    def by_stakes(self, stakes: Mapping[str, int]) -> dict[str, "Share"]:
        total = sum(stakes.values())
        return {name: self.times(Fraction(stake, total)) for name, stake in stakes.items()}

    def walk_and_test(self) -> tuple["Share", "Share"]:
        return self.times(WALK_SHARE), self.times(1 - WALK_SHARE)

    def by_class(self, classes: int) -> tuple["Share", "Share"]:
        """The overall error takes a third, and each class an equal part of the rest."""
        return self.split(3), self.times(Fraction(2, 3 * classes))


@dataclass(frozen=True)
class Track:
    """The candidates that pursue one aim: the splits that they train on, and their share of δ."""

    goal: Goal  # an empty one stands for the fewest errors
    splits: Mapping[int, Half | ByClass]  # by their numbers, which the tables call `half`
    learners: Mapping[str, int]  # each one's stake in every split
    claims: Mapping[str, int]  # each one's stake in every candidate's weight
    share: Share

    @property
    def aim(self) -> Aim:
        return self.goal.aim

    def on_split(self, learner: str) -> Share:
        """The share of one learner's candidates on one split."""
        return self.share.by_stakes(self.learners)[learner].split(len(self.splits))

    def weights(self, learner: str, stakes: Sequence[int]) -> list[float]:
        """Those of a learner's candidates on one split, in proportion to their stakes."""
        share = self.on_split(learner).fraction
        return [float(share * s / sum(stakes) // WEIGHT_STEP * WEIGHT_STEP) for s in stakes]

    def claim_shares(self, weight: float) -> dict[str, Share]:
        """Those of the claims of a candidate with this weight, by their kinds."""
        return Share(self.share.delta, Fraction(weight)).by_stakes(self.claims)


@dataclass(frozen=True)
class Budget:
    terms: Terms

    @property
    def whole(self) -> Share:
        """What the papers' bounds use. They hold for one learner's grid, and certify nothing."""
        return Share(self.terms.delta)

    @property
    def tracks(self) -> list[Track]:
        """Their splits are numbered in this order, from 0."""
        terms, tracks = self.terms, list[Track]()

        def add(
            goal: Goal, splits: Sequence[Half | ByClass], stakes: Mapping[str, int], part: Fraction
        ) -> None:
            numbered = dict(enumerate(splits, sum(len(track.splits) for track in tracks)))
            claims = terms.claims[goal.aim]
            tracks.append(Track(goal, numbered, stakes, claims, self.whole.times(part)))

        if terms.halves:
            rest = 1 if terms.goal is None else 1 - GOAL_SHARE
            halves = [Half(draw=draw) for draw in range(terms.halves)]
            add(Goal(), halves, terms.stakes, rest * HALVES_SHARE)
        for plan, part in ((terms.goal, GOAL_SHARE), (terms.risk, RISK_SHARE)):
            if plan is not None:
                splits = [plan.split(draw) for draw in range(plan.splits)]
                add(plan, splits, dict.fromkeys(plan.learners, 1), part)
        return tracks

    def pursues(self, aim: Aim) -> bool:
        return any(track.aim is aim for track in self.tracks)

    def track_of(self, half: int) -> Track:
        """Raise LookupError if the run has no split with this number."""
        for track in self.tracks:
            if half in track.splits:
                return track
        raise LookupError(f"the run has no half {half}")

    def halves_of(self, learner: str) -> list[int]:
        """The numbers of the splits that a learner trains on."""
        return [n for track in self.tracks if learner in track.learners for n in track.splits]

    @property
    def on_all_rows(self) -> Share:
        """The share of one learner's classifiers on all m rows."""
        rest = 1 - sum(track.share.fraction for track in self.tracks)
        return self.whole.times(Fraction(rest)).split(self.terms.learners)

    @property
    def of_card(self) -> dict[str, Share]:
        """Those of the claims of a card that a person wrote, by their kinds."""
        aims = self.terms.claims.values()
        return self.whole.by_stakes({kind: stake for each in aims for kind, stake in each.items()})

    def of_weight(self, weight: float) -> Share:
        return self.whole.times(Fraction(weight))

    def shares(self, learners: Sequence[str]) -> dict[str, Share]:
        """Every share of the run, by what it pays for."""
        return {f"{name} on all m rows": self.on_all_rows for name in learners} | {
            f"{name} on half {half}": track.on_split(name)
            for track in self.tracks
            for name in track.learners
            for half in track.splits
        }

    @property
    def steering_nats(self) -> float:
        """The ln(1/δ) that searches steer by: a learner's share if there were nothing else."""
        return self.whole.split(self.terms.learners).nats


def walk_level(delta: float, candidates: int, claims: Mapping[str, int]) -> float:
    """The level of each walk, if a goal has this many candidates. The first claim walks."""
    weight = GOAL_SHARE / candidates // WEIGHT_STEP * WEIGHT_STEP
    return Share(delta, weight).by_stakes(claims)[next(iter(claims))].walk_and_test()[0].level
