"""The list of claims. A candidate makes those of its aim, and the first is what it aims at."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.claims.auc import LeastAuc
from scmlearn.claims.claim import Claim, HeldOutClaim, Trial
from scmlearn.claims.cost import MeanCost
from scmlearn.claims.cutoff_rates import CutoffRates
from scmlearn.claims.error import HeldOutError, TrainingError
from scmlearn.claims.least_rate import LeastRate
from scmlearn.claims.tiers import TierRisks

_IN_ORDER: list[type[HeldOutClaim]] = [
    HeldOutError,
    LeastRate,
    MeanCost,
    LeastAuc,
    TierRisks,
    CutoffRates,
]

CLAIMS = {claim.model_fields["kind"].default: claim for claim in _IN_ORDER}
_STORED: dict[str, type[Claim]] = {
    **CLAIMS,
    TrainingError.model_fields["kind"].default: TrainingError,
}


def claim_stakes(kinds: Iterable[str], aims: Iterable[Aim]) -> dict[Aim, dict[str, int]]:
    """Those of these claims, by aim. Raise ValueError if an aim lacks its own."""
    wanted, stakes = set(kinds), {}
    for aim in aims:
        own = {kind: claim.stake for kind, claim in CLAIMS.items() if claim.aim is aim}
        if (first := next(iter(own))) not in wanted:
            raise ValueError(f'versions.claims lacks "{first}", which this run needs')
        stakes[aim] = {kind: stake for kind, stake in own.items() if kind in wanted}
    return stakes


def counted_claims(trial: Trial, shares: Mapping[str, Share]) -> tuple[HeldOutClaim, ...]:
    """The claims of these kinds. Raise Unproven if the rows do not bear one out."""
    return tuple(CLAIMS[kind].counted(trial, share) for kind, share in shares.items())


def claim_figures(claims: Iterable[Claim]) -> dict[str, Any]:
    """Their figures, by their columns in the results."""
    return {name: figure for claim in claims for name, figure in claim.row().items()}


def _of_its_kind(stored: object) -> object:
    if not isinstance(stored, dict):
        return stored
    if not isinstance(kind := stored.get("kind"), str) or kind not in _STORED:
        raise ValueError(f"this scmsweep knows no claim of the kind {kind!r}")
    return _STORED[kind].model_validate(stored)


AnyClaim = Annotated[SerializeAsAny[Claim], BeforeValidator(_of_its_kind)]
