"""What a user would do without us. The reference rows are ordinary training rows here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.budget import Share
from scmlearn.data.draws import ALL_ROWS, Role, draw_roles
from scmlearn.search.problem import Problem
from scmsweep.comparison import estimators
from scmsweep.comparison.holding_out import held_out
from scmsweep.comparison.outcome import Answers, Outcome, Rules, known_rows, tested, vectors
from scmsweep.comparison.pursuit import moving_goal, pursued
from scmsweep.comparison.ranking import prevalence
from scmsweep.comparison.svm import TunedSvm, bytes_to_tune, seconds_to_tune, tuned_svm
from scmsweep.sweeping.planning import WORKER_BYTES

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

PAPER_FOLDS = 5


def majority(problem: Problem, rules: Rules) -> Outcome:
    """Always one class: the commonest, or the one that serves the goal best."""
    counts, goal = (
        np.bincount(problem.labels[known_rows(problem)], minlength=2),
        moving_goal(problem),
    )
    answer, bounds = int(counts.argmax()), {"auc_bound": 0.5} if len(counts) == 2 else {}
    if goal is not None and goal.false_negative_cost is not None:
        answer, bounds = int(counts[1] * goal.false_negative_cost > counts[0]), {}
    elif goal is not None:
        answer, bounds = goal.guarded, {"goal_bound": 1.0}
    said = np.full(len(problem.roles.rows(Role.TEST)), answer)
    return tested(problem, Answers(said, {"size": 0}, None, prevalence(problem)), **bounds)


def svm_cv(problem: Problem, rules: Rules) -> Outcome:
    """It holds nothing out. So the folds set a goal's cut-off, and it promises nothing."""
    svm = _svm(problem, rules, known_rows(problem), problem.roles.rows(Role.TEST))
    if (goal := moving_goal(problem)) is None:
        return tested(problem, svm.answers)
    answer = pursued(goal, Share(problem.terms.delta), svm.on_folds, svm.fold_labels)
    return tested(problem, replace(svm.answers, labels=answer(svm.answers)))


def svm_holdout(problem: Problem, rules: Rules) -> Outcome:
    return held_out(lambda *arguments: _svm(*arguments).answers, problem, rules)


def _svm(problem: Problem, rules: Rules, rows: IntArray, new: IntArray) -> TunedSvm:
    """Fit everything, the scaling included, on `rows` alone, and predict `new`."""
    x, new_x = vectors(problem, rules.declarations, rows, new)
    fold = problem.roles.fold[rows]
    if (fold == ALL_ROWS).all():
        fold = draw_roles(np.zeros(len(rows), np.bool_), 0, PAPER_FOLDS, problem.seed).fold
    return tuned_svm(x, problem.labels[rows], fold, new_x)


@dataclass(frozen=True)
class Cost:
    """A guess at what a baseline's task needs."""

    seconds: float
    memory: int = WORKER_BYTES  # bytes


def _coordinates(problem: Problem) -> int:
    return problem.shape.coordinates + problem.shape.packed_columns


def _svm_cost(share: float, problem: Problem) -> Cost:
    """The cost of tuning an SVM on this share of the known rows."""
    rows, coordinates = round(share * len(known_rows(problem))), _coordinates(problem)
    folds = int(problem.roles.fold.max()) + 1 or PAPER_FOLDS
    return Cost(
        seconds_to_tune(rows, coordinates, folds),
        WORKER_BYTES + bytes_to_tune(len(problem.raw), coordinates),
    )


def _linear_cost(seconds_per_value: float, problem: Problem) -> Cost:
    """The cost of a method whose time and memory grow with the table's values."""
    values = len(problem.raw) * _coordinates(problem)
    return Cost(seconds_per_value * (values + 50_000), WORKER_BYTES + 4 * 8 * values)


@dataclass(frozen=True)
class Baseline:
    train: Callable[[Problem, Rules], Outcome]
    cost: Callable[[Problem], Cost]


def of_estimator(estimator: "BaseEstimator") -> Baseline:
    """The user's classifier, certified on a held-out third."""
    return _holdout(lambda rows: estimator, 2e-6)


def _holdout(make: estimators.Maker, seconds_per_value: float) -> Baseline:
    train = partial(held_out, partial(estimators.fitted, make))
    return Baseline(train, partial(_linear_cost, seconds_per_value))


BASELINES = {
    "svm-cv": Baseline(svm_cv, partial(_svm_cost, 1.0)),
    "svm-holdout": Baseline(svm_holdout, partial(_svm_cost, 2 / 3)),
    "majority": Baseline(majority, lambda problem: Cost(0.01)),
    "logistic-holdout": _holdout(estimators.logistic, 3e-7),
    "logistic-ridge-holdout": _holdout(partial(estimators.logistic, c=0.1), 3e-7),
    "tree-holdout": _holdout(estimators.tree, 1.5e-6),
    "forest-holdout": _holdout(estimators.forest, 3e-6),
    "boosted-holdout": _holdout(estimators.boosted, 3e-6),
}
DEFAULT_BASELINES = ("svm-cv", "svm-holdout", "majority")
