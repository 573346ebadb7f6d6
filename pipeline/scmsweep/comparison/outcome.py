"""The rows that a baseline gets, and what its predictions come to."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.bits import BitRows
from scmlearn.data.draws import Role
from scmlearn.data.preprocessing import Declarations
from scmlearn.search.problem import Problem
from scmsweep.comparison.ranking import ranking_figures


class Outcome(Record):
    """A baseline's figures on one split. The fields are columns of results.parquet."""

    test_errors: int
    test_false_positives: int | None = None  # these two with two classes
    test_false_negatives: int | None = None
    size: int | None = None
    C: float | None = None
    gamma: float | None = None
    certificate: float | None = None
    test_auc: float | None = None
    auc_bound: float | None = None
    skill: float | None = None
    goal_bound: float | None = None
    pursues_goal: bool = False
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Rules:
    """What a baseline takes from the run's settings."""

    declarations: Declarations = field(default_factory=Declarations)
    suite_rows: int | None = None  # the table's rows, if a suite's permutation split them


@dataclass(frozen=True)
class Answers:
    """What a fitted baseline says of some rows. Only with two classes can it have the last two."""

    labels: Array
    figures: dict[str, Any]  # of the baseline itself, as fields of `Outcome`
    scores: FloatArray | None = None  # higher for the positive class
    probabilities: FloatArray | None = None  # of the positive class

    @property
    def ranks(self) -> FloatArray:
        """The finest order that it gives the rows."""
        given = (each for each in (self.scores, self.probabilities) if each is not None)
        return np.asarray(next(given, self.labels), np.float64)

    def take(self, rows: Array) -> "Answers":
        scores, probabilities = (
            None if each is None else each[rows] for each in (self.scores, self.probabilities)
        )
        return Answers(self.labels[rows], self.figures, scores, probabilities)

    def split(self, *parts: IntArray) -> list["Answers"]:
        """Those for each of these lists of rows, which it was asked about in this order."""
        ends = np.cumsum([len(part) for part in parts])
        return [self.take(rows) for rows in np.split(np.arange(ends[-1]), ends[:-1])]


def known_rows(problem: Problem) -> IntArray:
    return np.flatnonzero(problem.roles.role != Role.TEST)


def vectors(
    problem: Problem, declarations: Declarations, fitting: IntArray, new: IntArray
) -> tuple[FloatArray, FloatArray]:
    """x[row, coordinate] for both sets of rows, with the preprocessing fitted on the first."""
    if isinstance(problem.raw, BitRows):
        return _unpacked(problem.raw, fitting, new)
    known = problem.raw.take(fitting)
    if problem.terms.columns_from_rows:  # the other rows must not reach the list of columns
        known = known.varying().by_name_hash()
    preprocessing = declarations.fit(known)

    def of(rows: IntArray) -> FloatArray:
        scaled = preprocessing.scaled(problem.raw.take(rows))
        return np.ascontiguousarray(preprocessing.vectors(scaled).T)

    return of(fitting), of(new)


def _unpacked(raw: BitRows, fitting: IntArray, new: IntArray) -> tuple[FloatArray, FloatArray]:
    """The columns that vary in the fitting rows, in an order that no row has a say in."""
    order = np.argsort(raw.columns.hashes)
    bits = raw.take(fitting).unpacked(order)
    varies = bits.any(axis=1) & ~bits.all(axis=1)
    if not varies.any():
        return np.zeros((len(fitting), 1)), np.zeros((len(new), 1))
    new_bits = raw.take(new).unpacked(order[varies])
    return bits[varies].T.astype(np.float64, order="C"), new_bits.T.astype(np.float64, order="C")


def tested(problem: Problem, answers: Answers, **figures: Any) -> Outcome:
    """The outcome of these answers for the test rows."""
    figures |= answers.figures | ranking_figures(problem, answers.ranks, answers.probabilities)
    labels = problem.labels[problem.roles.rows(Role.TEST)]
    wrong = labels != answers.labels
    if problem.terms.classes == 2:
        figures["test_false_positives"] = int((labels[wrong] == 0).sum())
        figures["test_false_negatives"] = int((labels[wrong] == 1).sum())
    pursues_goal = problem.terms.goal is not None
    return Outcome(test_errors=int(wrong.sum()), pursues_goal=pursues_goal, **figures)
