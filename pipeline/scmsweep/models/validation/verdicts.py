"""Whether new rows keep a model's claims, and each tier's risk beside its promise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from scmlearn.claims.claim import Answers, Claim
from scmlearn.claims.findings import Finding, Verdict, verdict_of
from scmlearn.claims.promise import Promise
from scmlearn.claims.tiers import TierRisks
from scmlearn.forms import Form, RiskCard
from scmlearn.forms.risk_card import tier_words
from scmlearn.measures.intervals import Estimate, rate

LEVEL = 0.05  # the most chance that a model whose claims all hold is said to break any


@dataclass(frozen=True)
class ClaimVerdict:
    kind: str
    promise: str
    verdict: Verdict
    bounds: list[Finding]


@dataclass(frozen=True)
class TierFigures:
    tier: int
    totals: str
    rows: int
    positives: int
    risk: Estimate | None
    expected: float | None  # the mean of the estimated risks
    promised: tuple[float, float] | None


def verdicts_of(
    promise: Promise, answers: Answers, withheld: Sequence[Verdict] = (), level: float = LEVEL
) -> list[ClaimVerdict]:
    """A verdict that is `withheld`, since these rows cannot bear it out, becomes undecided."""
    verdicts = []
    for claim in promise.claims:
        bounds = [
            replace(each, verdict="undecided") if each.verdict in withheld else each
            for each in claim.findings(answers, level / len(promise.claims))
        ]
        verdict = verdict_of(each.verdict for each in bounds)
        verdicts.append(ClaimVerdict(claim.kind, claim.sentence(promise.words), verdict, bounds))
    return verdicts


def tiers_of(form: Form, claims: Sequence[Claim], answers: Answers) -> list[TierFigures]:
    promised = next((claim.tiers for claim in claims if isinstance(claim, TierRisks)), None)
    if not isinstance(form, RiskCard) or not (form.tiers or promised):
        return []
    counts, tiers = answers.by_score, []
    for place, (start, end) in enumerate(pairwise([None, *form.tiers, None])):
        own = form.tiers_of(counts.scores) == place + 1
        rows, positives, expected = int(counts.rows[own].sum()), counts.positives[own].sum(), None
        if rows and form.curve is not None:
            risks = form.curve.at(counts.scores[own])
            expected = float(np.average(risks, weights=counts.rows[own]))
        tiers.append(
            TierFigures(
                tier=place + 1,
                totals=tier_words(start, end),
                rows=rows,
                positives=int(positives),
                risk=rate(rows, int(positives)),
                expected=expected,
                promised=None if promised is None else (promised[place].low, promised[place].high),
            )
        )
    return tiers
