"""The rows that a baseline gets, and what its predictions come to."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.certificates.plain_bounds import plain_binomial
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.splits import Draw, Role, chosen
from scmlearn.search.problem import Problem


class Outcome(Record):
    """A baseline's figures on one split. The fields are columns of results.parquet."""

    test_errors: int
    test_false_positives: int | None = None  # these two with two classes
    test_false_negatives: int | None = None
    size: int | None = None
    C: float | None = None
    gamma: float | None = None
    certificate: float | None = None
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Rules:
    """What a baseline takes from the run's settings."""

    declarations: Declarations = field(default_factory=Declarations)
    suite_rows: int | None = None  # the table's rows, if the suite's permutation split them


def known_rows(problem: Problem) -> IntArray:
    return np.flatnonzero(problem.split.role != Role.TEST)


def vectors(
    problem: Problem, declarations: Declarations, fitting: IntArray, new: IntArray
) -> tuple[FloatArray, FloatArray]:
    """x[row, coordinate] for both sets of rows, with the preprocessing fitted on the first."""
    known = problem.raw.take(fitting)
    if problem.terms.columns_from_rows:  # the other rows must not reach the list of columns
        known = known.varying().by_name_hash()
    preprocessing = declarations.fit(known)

    def of(rows: IntArray) -> FloatArray:
        scaled = preprocessing.scaled(problem.raw.take(rows))
        return np.ascontiguousarray(preprocessing.vectors(scaled).T)

    return of(fitting), of(new)


def tested(problem: Problem, predictions: Array, **figures: Any) -> Outcome:
    """The outcome of these predictions for the test rows."""
    labels = problem.labels[problem.split.rows(Role.TEST)]
    wrong = labels != predictions
    if problem.terms.classes == 2:
        figures["test_false_positives"] = int((labels[wrong] == 0).sum())
        figures["test_false_negatives"] = int((labels[wrong] == 1).sum())
    return Outcome(test_errors=int(wrong.sum()), **figures)


class Thirds:
    """Two thirds of the known rows to fit on, and a third that shapes nothing."""

    def __init__(self, problem: Problem, rules: Rules) -> None:
        known = known_rows(problem)
        aside = _third(len(known), problem.seed, rules.suite_rows)
        self._problem, self.fitting, self.held_out = problem, known[~aside], known[aside]
        self.unseen = np.concatenate([self.held_out, problem.split.rows(Role.TEST)])

    def certified(self, predictions: Array, **figures: Any) -> Outcome:
        """The outcome of predictions for `unseen`, with Laviolette et al.'s Eq. 1 on the third."""
        problem = self._problem
        on_third, on_test = np.split(predictions, [len(self.held_out)])
        errors = int((problem.labels[self.held_out] != on_third).sum())
        certificate = plain_binomial(len(on_third), errors, -math.log(problem.terms.delta))
        return tested(problem, on_test, certificate=certificate, **figures)


def _third(rows: int, seed: int, suite_rows: int | None) -> BoolArray:
    """A random third of the known rows. In the suite it is the last, in its permutation's order."""
    if suite_rows is None:
        return chosen(rows, rows // 3, seed, Draw.BASELINE)
    order = np.random.default_rng(seed).permutation(suite_rows)[:rows]
    return np.argsort(order) >= max(2 * rows // 3, 1)
