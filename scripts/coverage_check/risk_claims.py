"""Set each bound of a sweep's risk scores beside the truth."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import norm, rankdata

from coverage_check.records import DELONG, NO_UNION, Checked
from coverage_check.sources import Population
from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.budget import Share
from scmlearn.claims.claim import Answers, Trial
from scmlearn.claims.cutoff_rates import RATES, CutoffRates
from scmlearn.forms import RiskCard
from scmlearn.learners.protocol import Row
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.winners import Winner


def scores_claims(sweep: MemorySweep, population: Population) -> Iterator[Checked]:
    """Every risk score's claims, which cover the winner's. A lower bound is given as 1 less it."""
    problem = sweep.problem
    for row in (row for row in sweep.candidates("points") if row.get("auc_bound") is not None):
        fitted = sweep.decoded(Winner.of(row)).certified.fitted
        card = fitted.form
        assert isinstance(card, RiskCard)
        yield from beside_truth(card, row, population)

        if problem.terms.goal is None:
            continue
        # The wrong versions get the candidate's whole weight, as the right claims do together.
        truth = _Truth(card, population)
        rows, share = problem.half(row["half"]).held_out, problem.terms.delta * row["weight"]
        answers = Answers.of(fitted, problem.raw.take(rows), problem.labels[rows])
        yield Checked(DELONG, "points", 1 - _delong(answers, share), 1 - truth.auc)
        trial, each = (
            Trial(fitted, answers, problem.terms.goal, problem.seed),
            Share(share * len(card.cutoffs)),
        )
        yield from truth.at_cutoffs(NO_UNION, CutoffRates.counted(trial, each).row()["cutoffs"])


def beside_truth(card: RiskCard, row: Row, population: Population) -> Iterator[Checked]:
    """`row` has its claims' figures."""
    truth = _Truth(card, population)
    yield Checked("risk: AUC", "points", 1 - row["auc_bound"], 1 - truth.auc)
    for number, tier in enumerate(row["tiers"], 1):
        risk = truth.risk_in_tier(number)
        yield Checked("risk: tiers", "points", tier["high"], risk)
        yield Checked("risk: tiers", "points", 1 - tier["low"], 1 - risk)
    yield from truth.at_cutoffs("risk: cut-offs", row["cutoffs"])


class _Truth:
    """The population's chance of each total and class."""

    def __init__(self, card: RiskCard, population: Population) -> None:
        self.card = card
        self.totals, places = np.unique(card.totals(population.raw), return_inverse=True)
        chances = np.array([np.bincount(places, each) for each in population.chance.T], np.float64)
        self.negative, self.positive = chances[0], chances[1]

    @property
    def auc(self) -> float:
        below = np.cumsum(self.negative) - self.negative / 2
        return float(self.positive @ below / (self.positive.sum() * self.negative.sum()))

    def risk_in_tier(self, number: int) -> float:
        inside = self.card.tiers_of(self.totals) == number
        return _share(self.positive[inside], self.negative[inside])

    def at_cutoffs(self, name: str, cutoffs: list[dict[str, float]]) -> Iterator[Checked]:
        for promised in cutoffs:
            flagged = self.totals >= promised["cutoff"]
            found, missed = self.positive[flagged], self.positive[~flagged]
            alarms, cleared = self.negative[flagged], self.negative[~flagged]
            pairs = (found, missed), (cleared, alarms), (found, alarms), (cleared, missed)
            for rate, pair in zip(RATES, pairs, strict=True):
                yield Checked(name, "points", 1 - promised[rate], 1 - _share(*pair))


def _share(right: FloatArray, wrong: FloatArray) -> float:
    """NaN, which passes no bound, if the population has no such row."""
    total = right.sum() + wrong.sum()
    return float(right.sum() / total) if total else np.nan


def _delong(answers: Answers, level: float) -> float:
    """The lower end of the normal interval of DeLong, DeLong and Clarke-Pearson (1988)."""
    scores, positive = answers.totals, answers.labels == 1
    if min(positive.sum(), (~positive).sum()) < 2:
        return 0.0
    ranks = rankdata(scores)
    placements = [(ranks[c] - rankdata(scores[c])) / (~c).sum() for c in (positive, ~positive)]
    variance = sum(each.var(ddof=1) / len(each) for each in placements)
    return float(placements[0].mean() - norm.isf(level) * np.sqrt(variance))
