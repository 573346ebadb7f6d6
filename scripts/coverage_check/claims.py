"""Sweep one table as the product does, and set each winner's bounds beside the truth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from coverage_check.records import NO_ALLOWANCE, NO_NATS, NO_WEIGHTS, Checked
from coverage_check.risk_claims import scores_claims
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
            if row["certificate"] is not None
        ]


def claims(table: Examples, population: Population, seed: int) -> Iterator[Checked]:
    learners = [each for each in CONFIG.learners if table.classes == 2 or each.traits.many_classes]
    sweep = MemorySweep(prepare(table, learners, replace(CONFIG.protocol, seed=seed)), learners)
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
            yield Checked(name, winner.learner, winner.row["certificate"], rates(winner)[0])
    for name in ("certificate", "balanced")[: 1 + (table.classes == 2)]:
        for winner in _winners(sweep, named_selector(name)):
            for bound, rate in zip(_per_class(winner, sweep), rates(winner), strict=True):
                yield Checked(f"{name}, per class", winner.learner, bound, rate)
    yield from scores_claims(sweep, population)
    nats = Budget(sweep.terms).on_all_rows.nats
    uncharged = Scoring(
        lambda column: bounds.binomial(column("m") - column("d"), column("k"), nats)
    )
    for name, winners in {
        NO_NATS: _winners(sweep, uncharged),
        NO_WEIGHTS: _winners(WeightsOfOne(**vars(sweep)), ByCertificate()),
    }.items():
        yield from (Checked(name, w.learner, w.row["score"], rates(w)[0]) for w in winners)


def best_certificate(name: str, table: Examples, population: Population, seed: int) -> Checked:
    """Only the tree's winner, which is enough to show that a wrong version fails."""
    learners = [CONFIG.learner("tree")]
    sweep = MemorySweep(prepare(table, learners, replace(CONFIG.protocol, seed=seed)), learners)
    (winner,) = _winners(sweep, ByCertificate())
    said = sweep.decoded(winner).certified.fitted.predict(population.raw)
    return Checked(name, "tree", winner.row["certificate"], population.rates(said)[0])


def goal_claims(table: Examples, population: Population, goal: Goal) -> Iterator[Checked]:
    problem = prepare(table, CONFIG.learners, replace(CONFIG.protocol, goal=goal, halves=0))
    sweep = MemorySweep(problem, CONFIG.learners)
    for winner in _winners(sweep, ByGoal()):
        candidate, learner = sweep.decoded(winner).candidate, winner.learner
        by_class = population.rates(candidate.fitted.predict(population.raw))[1:]
        if goal.least_rate is None:
            costs = by_class * population.chance.mean(axis=0) * [1, goal.false_negative_cost or 1]
            yield Checked("goal", learner, winner.row["goal_bound"], float(costs.sum()))
            continue
        limit, held_out = 1 - goal.least_rate, problem.half(winner.row["half"]).held_out
        yield Checked("goal", learner, limit, by_class[goal.guarded])
        yield Checked("goal", learner, winner.row["goal_bound"], by_class[1 - goal.guarded])
        guarded = problem.raw.take(held_out[problem.labels[held_out] == goal.guarded])
        if naive := walked(candidate, guarded, goal.guarded, int(limit * len(guarded))):
            truth = population.rates(naive.fitted.predict(population.raw))[1 + goal.guarded]
            yield Checked(NO_ALLOWANCE, learner, limit, truth)


def risk_claims(table: Examples, population: Population, goal: Goal) -> Iterator[Checked]:
    learners = [CONFIG.learner("points")]
    problem = prepare(table, learners, replace(CONFIG.protocol, goal=goal, halves=0))
    return scores_claims(MemorySweep(problem, learners), population)


def _winners(sweep: MemorySweep, selector: Selector | None) -> list[Winner]:
    choice = None if selector is None else sweep.select(selector)
    return list(choice.winners.values()) if choice else []


def _per_class(winner: Winner, sweep: MemorySweep) -> list[float]:
    found = class_errors(winner, sweep.decoded(winner), sweep.problem)
    return [found.error, *found.rates]
