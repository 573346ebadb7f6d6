"""A row of the results, and the way back from it to a model. Nothing is trained again."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.certificates.budget import Budget, Share, Terms
from scmlearn.claims import claim_figures
from scmlearn.claims.error import TrainingError
from scmlearn.forms import RiskCard
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.candidate import Candidate
from scmlearn.search.halves import TrainingPart
from scmlearn.search.held_out import Certified, certify_on_half
from scmlearn.search.problem import Problem
from scmlearn.splits import AllRows

if TYPE_CHECKING:
    from scmlearn.search.selection import Results


class FromCell(Record):
    """A cell of a learner's grid, trained on all m rows."""

    kind: Literal["cell"] = "cell"
    cell: int
    classifier: dict[str, Any]  # the compression set and message, which its nats pay for


class FromHalf(Record):
    """One of a learner's candidates on a split with held-out rows."""

    kind: Literal["half"] = "half"
    half: int
    rank: int
    search_version: int
    weight: float = Field(gt=0, le=1)  # its share of the run's δ

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(**{key: row[key] for key in ("half", "rank", "search_version", "weight")})


@dataclass(frozen=True)
class Decoded:
    candidate: Candidate
    origin: FromCell | FromHalf
    certified: Certified


@dataclass(frozen=True)
class Winner(ABC):
    row: dict[str, Any]  # as users see it, with `cv_errors` and `score`

    @staticmethod
    def of(row: Row) -> "Winner":
        return CellWinner(dict(row)) if row.get("half") is None else HalfWinner(dict(row))

    @property
    def learner(self) -> str:
        return str(self.row["learner"])

    @property
    def size(self) -> int:
        return int(self.row["size"])

    @property
    def certificate(self) -> float | None:
        bound: float | None = self.row["certificate"]
        return bound

    @abstractmethod
    def is_certified(self, terms: Terms) -> bool: ...

    @abstractmethod
    def share(self, terms: Terms) -> Share:
        """What its claims spend of δ, before its nats."""

    @abstractmethod
    def decoded(self, learner: AnyLearner, problem: Problem, results: "Results") -> Decoded: ...


class CellWinner(Winner):
    def is_certified(self, terms: Terms) -> bool:
        return terms.certified

    def share(self, terms: Terms) -> Share:
        return Budget(terms).on_all_rows

    def decoded(self, learner: AnyLearner, problem: Problem, results: "Results") -> Decoded:
        path = results.path(learner.name, self.row["cell"])
        return self.with_classifier(learner.decode(path, problem.sample()), learner, problem)

    def with_classifier(self, classifier: Any, learner: AnyLearner, problem: Problem) -> Decoded:
        row, classes = self.row, problem.terms.classes
        preprocessing = learner.preprocessing_of(classifier, problem.preprocessing)
        candidate = Candidate(classifier, preprocessing, tuple(range(classes)), classes)
        stored = classifier.model_dump(mode="json", exclude_none=True)
        claims = training_claims(row, self.share(problem.terms))
        certified = Certified(candidate.fitted, AllRows(), claims, row)
        return Decoded(candidate, FromCell(cell=row["cell"], classifier=stored), certified)


def training_claims(row: Row, share: Share) -> tuple[TrainingError, ...]:
    """Those of a row of the table. It has none if its run's classifiers are not certified."""
    if row["certificate"] is None:
        return ()
    inputs = {name: row[name] for name in ("nats", "m", "d", "k")}
    return (TrainingError(bound=row["certificate"], share=float(share.fraction), **inputs),)


class HalfWinner(Winner):
    def is_certified(self, terms: Terms) -> bool:
        return True

    def share(self, terms: Terms) -> Share:
        return Budget(terms).of_weight(self.row["weight"])

    def decoded(self, learner: AnyLearner, problem: Problem, results: "Results") -> Decoded:
        origin = FromHalf.of(self.row)
        classifier = learner.proposed_type().model_validate_json(self.row["classifier"])
        candidate = TrainingPart.of(problem, origin.half).candidate(learner, classifier)
        certified = certify_on_half(candidate.fitted, origin.half, origin.weight, problem)
        return Decoded(candidate, origin, certified)


def at_cutoff(winner: Winner, decoded: Decoded, cutoff: int, problem: Problem) -> Winner:
    """The same risk score with another of its cut-offs. Raise ValueError if it has no such one."""
    card, origin = decoded.certified.fitted.form, decoded.origin
    if not (isinstance(card, RiskCard) and isinstance(origin, FromHalf)):
        raise ValueError("only a risk score has cut-offs to choose from. Select by risk")
    if cutoff not in card.cutoffs:
        listed = ", ".join(map(str, card.cutoffs))
        raise ValueError(f"the cut-off {cutoff} is not certified. Choose from {listed}")
    moved = decoded.candidate.with_cutoff(cutoff - 1)
    certified = certify_on_half(moved.fitted, origin.half, origin.weight, problem)
    stored = {"classifier": moved.classifier.model_dump_json(exclude_defaults=True)}
    return HalfWinner(winner.row | stored | certified.counts | claim_figures(certified.claims))
