"""One thing that a model promises: its bound, its share of δ, its words and its checks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim, Goal
from scmlearn.claims.findings import Finding, Limit, Verdict, findings_of, verdict_of
from scmlearn.data.rows import RawRows
from scmlearn.fitted import Fitted
from scmlearn.forms import RiskCard
from scmlearn.measures.counts import ByScore

if TYPE_CHECKING:
    from scmlearn.claims.promise import Wording


class Unproven(Exception):
    """The rows do not bear out a claim whose figure was fixed beforehand."""


@dataclass(frozen=True)
class Answers:
    """What a model makes of some labelled rows, in the run's class codes."""

    labels: IntArray
    said: IntArray
    scores: FloatArray | None
    risks: FloatArray | None = None  # estimates of the positive class's probability

    @classmethod
    def of(cls, fitted: Fitted, rows: RawRows, labels: IntArray) -> Self:
        used = fitted.form.columns
        if listed := [name for name in rows.names if name in used]:
            rows = rows.only(listed)  # which holds each column in one piece, to be read quickly
        return cls(labels, fitted.predict(rows), fitted.score(rows))

    def take(self, rows: IntArray) -> "Answers":
        scores, risks = (None if each is None else each[rows] for each in (self.scores, self.risks))
        return Answers(self.labels[rows], self.said[rows], scores, risks)

    @property
    def totals(self) -> FloatArray:
        """The scores, for a claim that is only made of a model that has them."""
        if self.scores is None:
            raise Unproven("its form has no score")
        return self.scores

    @cached_property
    def by_score(self) -> ByScore:
        return ByScore.of(self.totals, self.labels)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.said != self.labels))

    def in_class(self, code: int) -> tuple[int, int]:
        """The rows of one class, and the errors on them."""
        said = self.said[self.labels == code]
        return len(said), int(np.count_nonzero(said != code))


@dataclass(frozen=True)
class Trial:
    """A model, and its answers on the rows that certify it."""

    fitted: Fitted
    answers: Answers
    goal: Goal
    seed: int

    @property
    def card(self) -> RiskCard:
        """The model, for a claim that only a risk score makes."""
        if not isinstance(self.fitted.form, RiskCard) or self.fitted.codes != (0, 1):
            raise Unproven("its form is not a risk score for the positive class")
        return self.fitted.form


class Claim(Record, ABC):
    """Its fields are its bounds and the counts that they follow from. A model file stores them."""

    kind: str  # a subclass gives it a default, which is the claim's name
    share: float = Field(gt=0, le=1)  # of the run's δ

    @abstractmethod
    def sentence(self, words: "Wording") -> str:
        """What is promised. It follows "With 95% confidence," and ends with a full stop."""

    def table(self, words: "Wording") -> list[tuple[str, ...]]:
        """A header and rows that go below the sentence, if it has many bounds.

        The header may go on into a second row, whose first cell is empty.
        """
        return []

    def evidence(self, words: "Wording") -> str:
        """What was counted, in a sentence."""
        return ""

    @property
    def nats_paid(self) -> float:
        """Beyond its share, for a model that the certifying rows chose."""
        return 0.0

    def is_useful(self, words: "Wording") -> bool:
        """Whether it promises more than a guess would."""
        return True

    def limits(self, new: Answers) -> Sequence[Limit]:
        """The rates that it bounds, counted on new rows."""
        return []

    def findings(self, new: Answers, level: float) -> list[Finding]:
        """What new rows show. A claim that holds has one broken with a chance of `level`."""
        return findings_of(self.limits(new), level)

    def verdict(self, new: Answers, level: float) -> Verdict:
        return verdict_of(each.verdict for each in self.findings(new, level))

    def row(self) -> dict[str, Any]:
        """Its figures, by their columns in the results."""
        return {}


class HeldOutClaim(Claim):
    """A claim about a model that was fixed before the rows that certify it were seen."""

    aim: ClassVar[Aim]  # the candidates that make it
    stake: ClassVar[int] = 1  # a candidate's claims divide its weight in these proportions
    columns: ClassVar[Mapping[str, type]] = {}  # those of `row` that the halves' table lacks

    @classmethod
    @abstractmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        """The claim that these rows prove. `verify` calls it again, and compares."""
