"""Train on one half of the rows, and certify on the other.

`TrainingPart` is all that training is handed. It holds no held-out row, and nothing that was fitted
or counted on one, so its candidates and their weights are fixed before those rows are looked at.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.certificates.budget import Budget, Share, Terms
from scmlearn.certificates.goals import GoalPlan, allowed_errors
from scmlearn.certificates.theorems import goal_bound, held_out_bound
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.data.splits import Half, Role
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.cutoffs import priced, walked
from scmlearn.search.fitted import Fitted
from scmlearn.search.problem import Problem, Protocol
from scmlearn.search.table import error_counts, table_columns

HALF_COLUMNS: dict[str, type] = {
    "half": int,
    "rank": int,
    "weight": float,
    "goal_bound": float,
    **dict.fromkeys(["valid_rows", "valid_positives", "search_version"], int),
    "classifier": str,
}


def candidate_columns(learners: Sequence[AnyLearner]) -> dict[str, type]:
    return table_columns(learners) | HALF_COLUMNS


@dataclass(frozen=True)
class Candidate:
    fitted: Fitted
    parameters: Row
    weight: float  # its share of the run's δ


@dataclass(frozen=True)
class TrainingPart:
    raw: RawRows  # only the columns that vary in these rows
    labels: IntArray  # the run's codes
    ids: IntArray
    codes: tuple[int, ...]  # of the classes in these rows; of two, the positive one is last
    terms: Terms
    protocol: Protocol

    @classmethod
    def of(cls, problem: Problem, half: int) -> Self:
        return cls.on(problem, problem.half(half).training)

    @classmethod
    def on(cls, problem: Problem, rows: IntArray) -> Self:
        labels = problem.labels[rows]
        codes = _own_classes(labels, problem.terms)
        raw = problem.raw.take(rows).varying()
        if problem.terms.columns_from_rows:  # their order may follow the held-out rows too
            raw = raw.by_name_hash()
        return cls(raw, labels, problem.ids[rows], codes, problem.terms, problem.protocol)

    @property
    def can_train(self) -> bool:
        """A part with one class, or with no column that varies, has no candidate."""
        return len(self.codes) > 1 and self.raw.width > 0

    @cached_property
    def sample(self) -> Sample:
        """Fitting is free here, so the training rows are their own reference rows."""
        preprocessing, m = self.protocol.declarations.fit(self.raw), len(self.raw)
        own = np.zeros(self.terms.classes, np.int16)
        own[list(self.codes)] = range(len(self.codes))
        coordinates = len(preprocessing.coordinates())
        return Sample(
            raw=self.raw,
            labels=own[self.labels],
            ids=self.ids,
            part=np.full(m, Part.TRAIN, np.uint8),
            m=m,
            reference=self.raw,
            reference_labels=own[self.labels],
            preprocessing=preprocessing,
            shape=Shape(m, m, len(self.raw.names), coordinates, len(self.codes)),
            seed=self.protocol.seed,
            positive_inferred=False,
            confidence_nats=Budget(self.terms).whole.nats,
        )

    def candidates(self, learner: AnyLearner, half: int) -> list[Candidate]:
        if not self.can_train:
            return []
        proposals = learner.search(learner.search_version)(self.sample)
        if half >= self.terms.halves:  # a goal's plan counts on one candidate
            proposals = proposals[:1]
        weights = Budget(self.terms).weights(learner.name, half, [each.stake for each in proposals])
        return [
            Candidate(self.fitted(learner, each.classifier), each.parameters, weight)
            for each, weight in zip(proposals, weights, strict=True)
        ]

    def fitted(self, learner: AnyLearner, classifier: Classifier) -> Fitted:
        preprocessing = learner.preprocessing_of(classifier, self.sample.preprocessing)
        return Fitted(classifier, preprocessing, self.codes, self.terms.classes)


def _own_classes(labels: IntArray, terms: Terms) -> tuple[int, ...]:
    """The run's "rarer class" has read held-out labels, so the part counts its own."""
    counts = np.bincount(labels, minlength=terms.classes)
    codes = tuple(compress(range(terms.classes), counts))
    if not terms.positive_inferred or len(codes) != 2:
        return codes
    keeps_order = counts[1] < counts[0] if counts[1] != counts[0] else terms.positive_sorts_last
    return codes if keeps_order else codes[::-1]


def certified_candidates(
    learner: AnyLearner, problem: Problem, half: int
) -> Iterator[tuple[Fitted, dict[str, Any]]]:
    """Each candidate of a half, with its row of the halves' table."""
    part, goal = TrainingPart.of(problem, half), problem.terms.goal
    for rank, candidate in enumerate(part.candidates(learner, half)):
        share = Budget(problem.terms).of_weight(candidate.weight)
        if goal is None or half < problem.terms.halves:
            row = candidate_row(learner, candidate, problem, half)
            row["certificate"] = held_out_bound(row["valid_rows"], row["valid_errors"], share)
        elif moved := _for_goal(candidate.fitted, goal, part, problem.half(half), problem, share):
            candidate = replace(candidate, fitted=moved)
            row = candidate_row(learner, candidate, problem, half)
            row |= {"certificate": None, "goal_bound": goal_bound(row, goal, share)}
        else:
            continue
        yield candidate.fitted, row | {"rank": rank}


def train_half(learner: AnyLearner, problem: Problem, half: int) -> list[Row]:
    return [row for _, row in certified_candidates(learner, problem, half)]


def _for_goal(
    fitted: Fitted, goal: GoalPlan, part: TrainingPart, split: Half, problem: Problem, share: Share
) -> Fitted | None:
    """A walk reads the held-out rows of the guarded class, and never those of the other."""
    if goal.least_rate is None:
        return priced(fitted, part.sample, goal.false_negative_cost or 1.0)
    guarded = split.held_out[problem.labels[split.held_out] == goal.guarded]
    allowed = allowed_errors(len(guarded), goal.least_rate, share.walk_and_test()[0].level)
    return walked(fitted, problem.raw.take(guarded), goal.guarded, allowed)


def candidate_row(
    learner: AnyLearner, candidate: Candidate, problem: Problem, half: int
) -> dict[str, Any]:
    """The candidate and its errors, counted with NumPy alone."""
    split, classifier = problem.half(half), candidate.fitted.classifier
    wrong = candidate.fitted.predict(problem.raw) != problem.labels
    parts = [split.training, split.held_out, problem.split.rows(Role.TEST)]
    row = {
        "learner": learner.name,
        **candidate.parameters,
        "size": classifier.size,
        "m": len(split.training),
        "half": half,
        "weight": candidate.weight,
        "valid_rows": len(split.held_out),
        "search_version": learner.search_version,
        "classifier": classifier.model_dump_json(exclude_defaults=True),
    }
    for part, rows in zip(Part, parts, strict=True):
        if len(rows):
            by_y = _by_y(wrong[rows], problem.positive[rows])
            row |= {n: int(v) for n, v in error_counts(part, by_y, problem.terms.classes).items()}
    if problem.terms.classes == 2:
        row["m_positives"] = int(problem.positive[split.training].sum())
        row["valid_positives"] = int(problem.positive[split.held_out].sum())
    return row


def _by_y(wrong: BoolArray, positive: BoolArray) -> IntArray:
    return np.bincount(positive[wrong], minlength=2)
