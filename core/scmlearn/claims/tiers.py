"""The risk in each tier of a risk score: an exact interval, given the tier's count of rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.basics.wording import percent_above, percent_below
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.claim import Answers, HeldOutClaim, Trial
from scmlearn.claims.findings import Limit
from scmlearn.claims.promise import Wording
from scmlearn.forms.risk_card import tier_words


class Tier(Record):
    start: int | None  # its least total, or None for the first tier
    rows: int = Field(ge=0)
    positives: int = Field(ge=0)
    low: float = Field(ge=0, le=1)
    high: float = Field(ge=0, le=1)


class TierRisks(HeldOutClaim):
    aim = Aim.RISK
    columns: ClassVar = {"tiers": list}

    kind: Literal["tiers"] = "tiers"
    tiers: tuple[Tier, ...] = Field(min_length=1)

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        starts = (None, *trial.card.tiers)
        each_end = share.split(2 * len(starts))
        tiers = (
            Tier(
                start=start,
                rows=n,
                positives=k,
                low=1 - held_out_bound(n, n - k, each_end),
                high=held_out_bound(n, k, each_end),
            )
            for start, (n, k) in zip(starts, _counts(trial.card.tiers, trial.answers), strict=True)
        )
        return cls(share=float(share.fraction), tiers=tuple(tiers))

    def sentence(self, words: Wording) -> str:
        return (
            f"the risk of {words.positive} in each tier of totals lies in the range shown. That is "
            "the tier's average, and says nothing of one case."
        )

    def table(self, words: Wording) -> list[tuple[str, ...]]:
        ends = [*(tier.start for tier in self.tiers[1:]), None]
        lines = [
            (
                str(number),
                tier_words(tier.start, end),
                f"{percent_below(tier.low)} to {percent_above(tier.high)}",
                f"{tier.positives:,} of {tier.rows:,}",
            )
            for number, (tier, end) in enumerate(zip(self.tiers, ends, strict=True), 1)
        ]
        return [("tier", "total", "risk", "seen"), *lines]

    def counts(self, new: Answers) -> list[tuple[int, int]]:
        """Each tier's new rows, and the positives among them."""
        return list(_counts([tier.start or 0 for tier in self.tiers[1:]], new))

    def limits(self, new: Answers) -> Sequence[Limit]:
        counted = enumerate(zip(self.tiers, self.counts(new), strict=True), 1)
        return [
            limit
            for number, (tier, (n, k)) in counted
            for limit in (
                Limit(n, k, tier.low, f"risk in tier {number}", "at least"),
                Limit(n, k, tier.high, f"risk in tier {number}"),
            )
        ]

    def row(self) -> dict[str, Any]:
        return {"tiers": [{"from": t.start, **t.model_dump(exclude={"start"})} for t in self.tiers]}


def _counts(starts: Sequence[int], answers: Answers) -> Iterator[tuple[int, int]]:
    for start, end in pairwise([-np.inf, *starts, np.inf]):
        negatives, positives = answers.by_score.between(start, end)
        yield negatives + positives, positives
