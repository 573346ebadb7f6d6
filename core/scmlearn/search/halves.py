"""Train on one half of the rows, and certify on the other.

`TrainingPart` is all that training is handed. It holds no held-out row, and nothing that was fitted
or counted on one, so its candidates and their weights are fixed before those rows are looked at.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.budget import Budget, Terms, Track
from scmlearn.certificates.goals import Aim, allowed_errors
from scmlearn.claims import CLAIMS, claim_figures
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.candidate import Candidate
from scmlearn.search.cutoffs import priced, walked
from scmlearn.search.held_out import Certified, certify_on_half
from scmlearn.search.problem import Problem, Protocol
from scmlearn.search.table import table_columns
from scmlearn.search.versions import search_for, version_in_run

HALF_COLUMNS: dict[str, type] = {
    "half": int,
    "rank": int,
    "weight": float,
    "goal_bound": float,
    **dict.fromkeys(["valid_rows", "valid_positives", "search_version"], int),
    "classifier": str,
}


def candidate_columns(learners: Sequence[AnyLearner], terms: Terms) -> dict[str, type]:
    claims = (CLAIMS[kind] for stakes in terms.claims.values() for kind in stakes)
    own = {name: kind for claim in claims for name, kind in claim.columns.items()}
    return table_columns(learners) | HALF_COLUMNS | own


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

    def candidate(self, learner: AnyLearner, classifier: Classifier) -> Candidate:
        preprocessing = learner.preprocessing_of(classifier, self.sample.preprocessing)
        return Candidate(classifier, preprocessing, self.codes, self.terms.classes)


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
) -> Iterator[tuple[Candidate, Certified, dict[str, Any]]]:
    """Each candidate of a half, with its evidence and its row of the halves' table."""
    part, track = TrainingPart.of(problem, half), Budget(problem.terms).track_of(half)
    if not part.can_train:
        return
    version = version_in_run(learner, track.aim, problem.protocol)
    proposals = search_for(learner, track.aim, version)(part.sample)
    if track.goal:  # its plan counts on one candidate
        proposals = proposals[:1]
    weights = track.weights(learner.name, [each.stake for each in proposals])
    for rank, (proposal, weight) in enumerate(zip(proposals, weights, strict=True)):
        proposed = part.candidate(learner, proposal.classifier)
        if (candidate := _aimed(proposed, track, weight, part, problem, half)) is None:
            continue
        certified = certify_on_half(candidate.fitted, half, weight, problem)
        row = {
            "learner": learner.name,
            **proposal.parameters,
            "size": candidate.classifier.size,
            "half": half,
            "rank": rank,
            "weight": weight,
            "search_version": version,
            "classifier": candidate.classifier.model_dump_json(exclude_defaults=True),
            **certified.counts,
            **claim_figures(certified.claims),
        }
        yield candidate, certified, row


def train_half(learner: AnyLearner, problem: Problem, half: int) -> list[Row]:
    return [row for _, _, row in certified_candidates(learner, problem, half)]


def _aimed(
    candidate: Candidate,
    track: Track,
    weight: float,
    part: TrainingPart,
    problem: Problem,
    half: int,
) -> Candidate | None:
    """The candidate with its cut-off where its aim wants it. None if it has no such place."""
    goal = track.goal
    if track.aim is Aim.RISK:
        # Where the classes are nearly even, a part may take the other one as the rarer. Its mirror
        # image then does not.
        return candidate if candidate.codes == (0, 1) else None
    if track.aim is Aim.COST:
        return priced(candidate, part.sample, goal.false_negative_cost or 1.0)
    if track.aim is Aim.LEAST_RATE:
        # The walk reads the held-out rows of the guarded class, and never those of the other.
        held_out = problem.half(half).held_out
        guarded = held_out[problem.labels[held_out] == goal.guarded]
        walk = next(iter(track.claim_shares(weight).values())).walk_and_test()[0]
        allowed = allowed_errors(len(guarded), goal.least_rate or 0.0, walk.level)
        return walked(candidate, problem.raw.take(guarded), goal.guarded, allowed)
    return candidate
