"""What a user would do without us. The reference rows are ordinary training rows here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.splits import ALL_ROWS, Role, draw_split
from scmlearn.search.problem import Problem
from scmsweep.comparison import estimators
from scmsweep.comparison.outcome import Outcome, Rules, Thirds, known_rows, tested, vectors
from scmsweep.comparison.svm import TunedSvm, bytes_to_tune, seconds_to_tune, tuned_svm
from scmsweep.sweeping.planning import WORKER_BYTES

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

PAPER_FOLDS = 5


def majority(problem: Problem, rules: Rules) -> Outcome:
    commonest = np.bincount(problem.labels[known_rows(problem)]).argmax()
    return tested(problem, np.full(len(problem.split.rows(Role.TEST)), commonest), size=0)


def svm_cv(problem: Problem, rules: Rules) -> Outcome:
    svm = _svm(problem, rules, known_rows(problem), problem.split.rows(Role.TEST))
    return tested(problem, svm.predictions, size=svm.support_vectors, C=svm.c, gamma=svm.gamma)


def svm_holdout(problem: Problem, rules: Rules) -> Outcome:
    thirds = Thirds(problem, rules)
    svm = _svm(problem, rules, thirds.fitting, thirds.unseen)
    return thirds.certified(svm.predictions, size=svm.support_vectors, C=svm.c, gamma=svm.gamma)


def _svm(problem: Problem, rules: Rules, rows: IntArray, new: IntArray) -> TunedSvm:
    """Fit everything, the scaling included, on `rows` alone, and predict `new`."""
    x, new_x = vectors(problem, rules.declarations, rows, new)
    fold = problem.split.fold[rows]
    if (fold == ALL_ROWS).all():
        fold = draw_split(np.zeros(len(rows), np.bool_), 0, PAPER_FOLDS, problem.seed).fold
    return tuned_svm(x, problem.labels[rows], fold, new_x)


@dataclass(frozen=True)
class Cost:
    """A guess at what a baseline's task needs."""

    seconds: float
    memory: int = WORKER_BYTES  # bytes


def _svm_cost(share: float, problem: Problem) -> Cost:
    """The cost of tuning an SVM on this share of the known rows."""
    rows, coordinates = round(share * len(known_rows(problem))), problem.shape.coordinates
    folds = int(problem.split.fold.max()) + 1 or PAPER_FOLDS
    return Cost(
        seconds_to_tune(rows, coordinates, folds),
        WORKER_BYTES + bytes_to_tune(len(problem.raw), coordinates),
    )


def _linear_cost(seconds_per_value: float, problem: Problem) -> Cost:
    """The cost of a method whose time and memory grow with the table's values."""
    values = len(problem.raw) * problem.shape.coordinates
    return Cost(seconds_per_value * (values + 50_000), WORKER_BYTES + 4 * 8 * values)


@dataclass(frozen=True)
class Baseline:
    train: Callable[[Problem, Rules], Outcome]
    cost: Callable[[Problem], Cost]


def of_estimator(estimator: "BaseEstimator") -> Baseline:
    """The user's classifier, certified on a held-out third."""
    return _holdout(lambda rows: estimator, 2e-6)


def _holdout(make: estimators.Maker, seconds_per_value: float) -> Baseline:
    return Baseline(partial(estimators.holdout, make), partial(_linear_cost, seconds_per_value))


BASELINES = {
    "svm-cv": Baseline(svm_cv, partial(_svm_cost, 1.0)),
    "svm-holdout": Baseline(svm_holdout, partial(_svm_cost, 2 / 3)),
    "majority": Baseline(majority, lambda problem: Cost(0.01)),
    "logistic-holdout": _holdout(estimators.logistic, 3e-7),
    "tree-holdout": _holdout(estimators.tree, 1.5e-6),
    "forest-holdout": _holdout(estimators.forest, 3e-6),
}
DEFAULT_BASELINES = ("svm-cv", "svm-holdout", "majority")
