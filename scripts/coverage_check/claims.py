"""Sweep one table as the product does, and set each winner's bounds beside the truth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from coverage_check.sources import Population
from scmlearn import bounds
from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.budget import Budget
from scmlearn.certificates.goals import Goal
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.cutoffs import walked
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.per_class import class_errors
from scmlearn.search.problem import Examples, prepare
from scmlearn.search.selection import Columns, Leader, Results, Selector, lowest
from scmlearn.search.selectors import ByCertificate, ByGoal, named_selector
from scmlearn.search.winners import Winner
from scmsweep.configuration.config import Config

CONFIG = Config.from_settings(
    {
        "sweep": {"folds": 2},
        "grid": {"p": [1, 4], "v": 4, "l_star": [1, 4], "radius_steps": 2, "max_centers": 200},
        "ivm": {"kernels": "affine(a=10)", "v": 12},
        "scorecard": {"v": 4, "beam": 2},
        "points": {"v": 4},
        "tree": {"v": 4, "lookahead": 2},
    }
)
SELECTORS = ("certificate", "bound", "bound:hoeffding", "first-rise", "cv", "cv-1se")
# Bounds that are wrong on purpose, to show that the check can fail.
NO_NATS, NO_WEIGHTS, NO_ALLOWANCE = "nats = 0", "weights = 1", "no allowance for chance"
DELONG, NO_UNION = "DeLong's interval", "no union over cut-offs"
WRONG = NO_NATS, NO_WEIGHTS, NO_ALLOWANCE, DELONG, NO_UNION


@dataclass(frozen=True)
class Claim:
    selector: str
    learner: str
    bound: float
    risk: float


@dataclass(frozen=True)
class Scoring(Selector):
    """A selector of our own, as a user might write one."""

    score: Callable[[Columns], FloatArray]

    def leaders(self, results: Results, learners: Sequence[AnyLearner]) -> dict[str, Leader | None]:
        return {each.name: lowest(results, each.name, (), self.score) for each in learners}


class WeightsOfOne(MemorySweep):
    """The same candidates, each certified as if it had all of δ."""

    def candidates(self, learner: str) -> list[Row]:
        whole = Budget(self.terms).whole
        return [
            {**row, "certificate": held_out_bound(row["valid_rows"], row["valid_errors"], whole)}
            for row in super().candidates(learner)
        ]


def claims(table: Examples, population: Population) -> Iterator[Claim]:
    learners = [each for each in CONFIG.learners if table.classes == 2 or each.traits.many_classes]
    sweep = MemorySweep(prepare(table, learners, CONFIG.protocol), learners)
    known: dict[tuple[object, ...], FloatArray] = {}

    def rates(winner: Winner) -> FloatArray:
        key = tuple(winner.row.get(name) for name in ("learner", "cell", "half", "rank"))
        if key not in known:
            known[key] = population.rates(
                sweep.decoded(winner).certified.fitted.predict(population.raw)
            )
        return known[key]

    selectors = {name: named_selector(name) for name in SELECTORS}
    selectors["fewest training errors"] = Scoring(lambda column: column("train_errors") * 1.0)
    for name, selector in selectors.items():
        for winner in _winners(sweep, selector):
            yield Claim(name, winner.learner, winner.row["certificate"], rates(winner)[0])
    for name in ("certificate", "balanced")[: 1 + (table.classes == 2)]:
        for winner in _winners(sweep, named_selector(name)):
            for bound, rate in zip(_per_class(winner, sweep), rates(winner), strict=True):
                yield Claim(f"{name}, per class", winner.learner, bound, rate)
    nats = Budget(sweep.terms).on_all_rows.nats
    uncharged = Scoring(
        lambda column: bounds.binomial(column("m") - column("d"), column("k"), nats)
    )
    for name, winners in {
        NO_NATS: _winners(sweep, uncharged),
        NO_WEIGHTS: _winners(WeightsOfOne(**vars(sweep)), ByCertificate()),
    }.items():
        yield from (Claim(name, w.learner, w.row["score"], rates(w)[0]) for w in winners)


def goal_claims(table: Examples, population: Population, goal: Goal) -> Iterator[Claim]:
    problem = prepare(table, CONFIG.learners, replace(CONFIG.protocol, goal=goal, halves=0))
    sweep = MemorySweep(problem, CONFIG.learners)
    for winner in _winners(sweep, ByGoal()):
        candidate, learner = sweep.decoded(winner).candidate, winner.learner
        by_class = population.rates(candidate.fitted.predict(population.raw))[1:]
        if goal.least_rate is None:
            costs = by_class * population.chance.mean(axis=0) * [1, goal.false_negative_cost or 1]
            yield Claim("goal", learner, winner.row["goal_bound"], float(costs.sum()))
            continue
        limit, held_out = 1 - goal.least_rate, problem.half(winner.row["half"]).held_out
        yield Claim("goal", learner, limit, by_class[goal.guarded])
        yield Claim("goal", learner, winner.row["goal_bound"], by_class[1 - goal.guarded])
        guarded = problem.raw.take(held_out[problem.labels[held_out] == goal.guarded])
        if naive := walked(candidate, guarded, goal.guarded, int(limit * len(guarded))):
            risk = population.rates(naive.fitted.predict(population.raw))[1 + goal.guarded]
            yield Claim(NO_ALLOWANCE, learner, limit, risk)


def _winners(sweep: MemorySweep, selector: Selector | None) -> list[Winner]:
    choice = None if selector is None else sweep.select(selector)
    return list(choice.winners.values()) if choice else []


def _per_class(winner: Winner, sweep: MemorySweep) -> list[float]:
    found = class_errors(winner, sweep.decoded(winner), sweep.problem)
    return [found.error, *found.rates]
