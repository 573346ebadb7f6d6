"""The certificate: an upper bound on the share of new rows that a model gets wrong."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import Field

from scmlearn.basics.wording import counted, percent_above
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.claim import Answers, Claim, HeldOutClaim, Trial
from scmlearn.claims.findings import Limit
from scmlearn.claims.promise import Wording


class ErrorBound(Claim):
    bound: float = Field(ge=0, le=1)

    def sentence(self, words: Wording) -> str:
        return (
            f"this model errs on at most {percent_above(self.bound)} of {words.population}"
            f"{words.guess.compared_with(self.bound)}"
        )

    def is_useful(self, words: Wording) -> bool:
        return self.bound < words.guess.error

    def limits(self, new: Answers) -> Sequence[Limit]:
        return [Limit(len(new.labels), new.errors, self.bound, "error")]

    def row(self) -> dict[str, Any]:
        return {"certificate": self.bound}


class HeldOutError(ErrorBound, HeldOutClaim):
    """From k errors on n held-out rows."""

    aim = Aim.ERROR
    kind: Literal["error"] = "error"
    n: int = Field(ge=0)
    k: int = Field(ge=0)

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        n, k = len(trial.answers.labels), trial.answers.errors
        return cls(share=float(share.fraction), bound=held_out_bound(n, k, share), n=n, k=k)

    def evidence(self, words: Wording) -> str:
        return f"It makes {counted(self.k, 'error')} on the {self.n:,} that it never saw."


class TrainingError(ErrorBound):
    """From k errors on the m training rows, less the d of the compression set.

    `share` is its learner's, and `nats` say how much of that the learner's prior gives it.
    """

    kind: Literal["error from all rows"] = "error from all rows"
    nats: float = Field(ge=0)
    m: int = Field(ge=1)
    d: int = Field(ge=0)
    k: int = Field(ge=0)

    def evidence(self, words: Wording) -> str:
        kept = f" of those outside the {self.d:,} that define it" if self.d else " of them"
        return f"It errs on {self.k:,}{kept}, and its promise allows for having been chosen there."

    @property
    def nats_paid(self) -> float:
        return self.nats
