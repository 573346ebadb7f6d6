"""A least AUC: how well a risk score ranks the positives above the negatives."""

import math
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.betting import least_auc, observed_auc
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.claims.claim import Answers, HeldOutClaim, Trial
from scmlearn.claims.findings import Finding
from scmlearn.claims.promise import Wording
from scmlearn.measures.roc import auc, auc_interval

CHANCE = 0.5
USEFUL_MARGIN, WIDE_MARGIN = 0.1, 0.15  # between the AUC that is seen and the one that is promised


class LeastAuc(HeldOutClaim):
    aim = Aim.RISK
    stake = 2  # scores are chosen by it, and it is one bound where the others are dozens
    columns: ClassVar = {"auc_bound": float, "valid_auc": float}

    kind: Literal["auc"] = "auc"
    bound: float = Field(ge=0, le=1)
    observed: float | None = Field(ge=0, le=1)  # None if the rows have only one class
    positives: int = Field(ge=0)
    negatives: int = Field(ge=0)

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        positives, negatives = _by_class(trial.answers)
        both = len(positives) and len(negatives)
        return cls(
            share=float(share.fraction),
            bound=least_auc(positives, negatives, share.nats, trial.seed),
            observed=observed_auc(positives, negatives) if both else None,
            positives=len(positives),
            negatives=len(negatives),
        )

    def sentence(self, words: Wording) -> str:
        chance = "" if self.is_useful(words) else ", which is no better than chance"
        return (
            f"on {words.population}, its AUC is at least {auc_below(self.bound)}{chance}. The AUC "
            f"is the chance that a case of {words.positive} has a higher total than a case of "
            f"{words.negative}, with a tie as a half."
        )

    def evidence(self, words: Wording) -> str:
        seen = "" if self.observed is None else f", and its AUC on them is {self.observed:.3f}"
        return (
            f"Of the {self.positives + self.negatives:,} that it never saw, {self.positives:,} are "
            f"positive{seen}.{self._advice(words)}"
        )

    def is_useful(self, words: Wording) -> bool:
        return self.bound > CHANCE

    def findings(self, new: Answers, level: float) -> list[Finding]:
        area = auc(new.by_score)
        value, rows = area.value if area else None, len(new.labels)

        def interval(tail: float) -> tuple[float, float]:
            return auc_interval(new.by_score, tail)[1:3] if area else (0.0, 1.0)

        return [
            Finding.of("AUC", "at least", self.bound, value, rows, interval, level, is_share=False)
        ]

    def row(self) -> dict[str, Any]:
        return {"auc_bound": self.bound, "valid_auc": self.observed, "goal_bound": 1 - self.bound}

    def _advice(self, words: Wording) -> str:
        """If the rarer class is too small for a useful promise, how large it should be."""
        margin = 1.0 if self.observed is None else self.observed - self.bound
        rarer, kind = min((self.positives, "positive"), (self.negatives, "negative"))
        needed = rarer_rows_needed(words.delta * self.share)
        if rarer >= needed or margin <= (WIDE_MARGIN if self.is_useful(words) else USEFUL_MARGIN):
            return ""
        return (
            f" So few {kind}s prove little. About {counted(needed, kind)} held out, or "
            f"{2 * needed:,} in a table that is halved, would bring the promise within about "
            f"{USEFUL_MARGIN:g} of the AUC that is seen."
        )


def rarer_rows_needed(level: float) -> int:
    """Held out, for a useful margin: Bernstein's inequality, at a usual variance of 0.08."""
    rows = -math.log(level) * (2 * 0.08 + 2 * USEFUL_MARGIN / 3) / USEFUL_MARGIN**2
    return 10 * round(rows / 10) or 10


def auc_below(bound: float) -> str:
    """Three places, rounded down so that it stays a bound."""
    return f"{math.floor(1000 * bound) / 1000:.3f}"


def _by_class(answers: Answers) -> tuple[FloatArray, FloatArray]:
    return answers.totals[answers.labels == 1], answers.totals[answers.labels == 0]
