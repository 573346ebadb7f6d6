"""A risk score's tiers, cut-offs and estimated risks, as the page draws them."""

import math
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.wording import percent_below
from scmlearn.claims.cutoff_rates import CutoffRates
from scmlearn.claims.promise import Promise
from scmlearn.claims.tiers import Tier, TierRisks
from scmlearn.forms import RiskCard
from scmsweep.models.predictor import Predictor

MOST_ESTIMATES = 80


@dataclass(frozen=True)
class DrawnTier:
    claimed: Tier
    totals: str
    risk: str  # its certified range
    seen: str


@dataclass(frozen=True)
class Risks:
    tiers: list[DrawnTier]
    top: float  # the risk at the right end of the tiers' axis
    cutoffs: list[tuple[str, ...]]  # a header, and a line for each
    in_use: int  # a place among those lines
    about_in_use: str
    about_tiers: str
    about_cutoffs: str
    estimates: dict[int, str]  # by total

    @property
    def listed_estimates(self) -> list[tuple[int, str]]:
        """Every total's, or evenly spaced ones if they are many."""
        return list(self.estimates.items())[:: math.ceil(len(self.estimates) / MOST_ESTIMATES)]

    def for_script(self) -> dict[str, object]:
        return {
            "starts": [tier.claimed.start for tier in self.tiers[1:]],
            "ranges": [tier.risk for tier in self.tiers],
            "estimates": self.estimates,
        }


def risks_of(model: Predictor, promise: Promise) -> Risks | None:
    """None unless the model is a certified risk score. Every bound is in its claim's own words."""
    card, words = model.form, promise.words
    tiers = next((claim for claim in promise.claims if isinstance(claim, TierRisks)), None)
    rates = next((claim for claim in promise.claims if isinstance(claim, CutoffRates)), None)
    if not isinstance(card, RiskCard) or tiers is None or rates is None:
        return None
    lines = zip(tiers.tiers, tiers.table(words)[1:], strict=True)
    return Risks(
        tiers=[DrawnTier(tier, *line[1:]) for tier, line in lines],
        top=max(math.ceil(10 * max(tier.high for tier in tiers.tiers)), 1) / 10,
        cutoffs=with_one_header(rates.table(words)),
        in_use=[each.cutoff for each in rates.cutoffs].index(rates.in_use),
        about_in_use=_in_use_words(rates, words.positive),
        about_tiers=tiers.sentence(words),
        about_cutoffs=rates.sentence(words),
        estimates=_estimates(card),
    )


def with_one_header(table: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A claim's table for a page, which wraps a long header by itself."""
    if len(table) < 2 or table[1][0]:
        return table
    return [tuple(" ".join(cells).strip() for cells in zip(*table[:2], strict=True)), *table[2:]]


def _in_use_words(rates: CutoffRates, positive: str) -> str:
    """Its sensitivity and PPV, for a reader who knows neither word."""
    at = next(each for each in rates.cutoffs if each.cutoff == rates.in_use)
    return (
        f"At least {percent_below(at.sensitivity)} of the cases of {positive} reach a total of "
        f"{at.cutoff}, and at least {percent_below(at.ppv)} of all that reach it are such cases."
    )


def _estimates(card: RiskCard) -> dict[int, str]:
    if card.curve is None:
        return {}
    totals = card.possible_totals()
    risks = card.curve.at(np.array(totals)).tolist()
    return dict(zip(totals, map(_estimate_words, risks), strict=True))


def _estimate_words(risk: float) -> str:
    """An estimate deserves no more digits than this, and is never certain."""
    if not 0.001 <= risk < 0.995:
        return "under 0.1%" if risk < 0.5 else "over 99%"
    return f"{risk:.1%}" if risk < 0.0995 else f"{risk:.0%}"
