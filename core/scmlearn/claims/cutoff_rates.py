"""A least sensitivity, specificity, PPV and NPV at each of a risk score's cut-offs.

The first two are binomial given the class counts, and the others given the counts on each side.
All hold at once, so a cut-off may be chosen after reading them.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.basics.wording import percent_below
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.claim import Answers, HeldOutClaim, Trial
from scmlearn.claims.findings import Limit
from scmlearn.claims.promise import Wording

RATES = {"sensitivity": "sensitivity", "specificity": "specificity", "ppv": "PPV", "npv": "NPV"}


class AtCutoff(Record):
    cutoff: int  # a total of this or more is positive
    flagged: float = Field(ge=0, le=1)  # a share of the held-out rows
    sensitivity: float = Field(ge=0, le=1)
    specificity: float = Field(ge=0, le=1)
    ppv: float = Field(ge=0, le=1)
    npv: float = Field(ge=0, le=1)


class CutoffRates(HeldOutClaim):
    aim = Aim.RISK
    columns: ClassVar = {"cutoff": int, "cutoffs": list}

    kind: Literal["cutoffs"] = "cutoffs"
    in_use: int
    cutoffs: tuple[AtCutoff, ...] = Field(min_length=1)

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        card, answers = trial.card, trial.answers
        each = share.split(len(RATES) * len(card.cutoffs))
        cutoffs = (
            AtCutoff(
                cutoff=cutoff,
                flagged=np.count_nonzero(answers.totals >= cutoff) / max(len(answers.totals), 1),
                **{
                    rate: 1 - held_out_bound(n, k, each)
                    for rate, (n, k) in _errors(cutoff, answers).items()
                },
            )
            for cutoff in card.cutoffs
        )
        return cls(share=float(share.fraction), in_use=card.cutoff + 1, cutoffs=tuple(cutoffs))

    def sentence(self, words: Wording) -> str:
        choice = ", so you may choose any cut-off. The one in use has a *"
        return (
            "a cut-off's four rates are at least those shown"
            f"{choice if len(self.cutoffs) > 1 else ''}. A case is flagged if its total is the "
            "cut-off or more. Sensitivity is the share of the positives that are flagged, and "
            "specificity that of the negatives that are not. PPV is the share of the flagged that "
            "are positive, and NPV that of the others that are negative."
        )

    def table(self, words: Wording) -> list[tuple[str, ...]]:
        marked = self.in_use if len(self.cutoffs) > 1 else None
        lines = [
            (
                f"{each.cutoff}{' *' if each.cutoff == marked else ''}",
                f"{each.flagged:.1%}",
                *(percent_below(getattr(each, rate)) for rate in RATES),
            )
            for each in self.cutoffs
        ]
        header = ("cut-off", "flagged", *RATES.values())
        return [header, ("", "as seen", *["at least"] * len(RATES)), *lines]

    def limits(self, new: Answers) -> Sequence[Limit]:
        """Those of the cut-off in use come first."""
        return [
            Limit(n, n - k, getattr(at, rate), f"{RATES[rate]} at cut-off {at.cutoff}", "at least")
            for at in sorted(self.cutoffs, key=lambda each: each.cutoff != self.in_use)
            for rate, (n, k) in _errors(at.cutoff, new).items()
        ]

    def row(self) -> dict[str, Any]:
        return {"cutoff": self.in_use, "cutoffs": [each.model_dump() for each in self.cutoffs]}


def _errors(cutoff: int, answers: Answers) -> dict[str, tuple[int, int]]:
    """For each rate, the rows that it is a share of, and the errors among them."""
    cleared, missed = answers.by_score.between(end=cutoff)
    alarms, found = answers.by_score.between(start=cutoff)
    return {
        "sensitivity": (found + missed, missed),
        "specificity": (cleared + alarms, alarms),
        "ppv": (found + alarms, alarms),
        "npv": (cleared + missed, missed),
    }
