"""What a user would do without us. The reference rows are ordinary training rows here."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.certificates.plain_bounds import plain_binomial
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.splits import ALL_ROWS, Draw, Role, chosen, draw_split
from scmlearn.search.problem import Problem
from scmsweep.comparison.svm import TunedSvm, bytes_to_tune, seconds_to_tune, tuned_svm
from scmsweep.sweeping.planning import WORKER_BYTES

PAPER_FOLDS = 5


class Outcome(Record):
    """The fields are columns of results.parquet."""

    test_errors: int
    size: int = 0
    C: float | None = None
    gamma: float | None = None
    certificate: float | None = None
    cpu_seconds: float = 0.0


def majority(problem: Problem, declarations: Declarations) -> Outcome:
    positive = problem.positive[_known_rows(problem)].mean() > 0.5
    return Outcome(test_errors=_errors(problem, problem.split.rows(Role.TEST), positive))


def svm_cv(problem: Problem, declarations: Declarations) -> Outcome:
    test = problem.split.rows(Role.TEST)
    svm = _svm(problem, declarations, _known_rows(problem), test)
    return _outcome(svm, _errors(problem, test, svm.predictions))


def svm_holdout(problem: Problem, declarations: Declarations) -> Outcome:
    """The certificate is Laviolette et al., Eq. 1, on a third of the rows that shapes nothing."""
    known, test = _known_rows(problem), problem.split.rows(Role.TEST)
    aside = chosen(len(known), len(known) // 3, problem.seed, Draw.BASELINE)
    third = known[aside]
    svm = _svm(problem, declarations, known[~aside], np.concatenate([third, test]))
    on_third, on_test = np.split(svm.predictions, [len(third)])
    errors = _errors(problem, third, on_third)
    certificate = plain_binomial(len(third), errors, -math.log(problem.terms.delta))
    return _outcome(svm, _errors(problem, test, on_test), certificate)


def _svm(problem: Problem, declarations: Declarations, rows: IntArray, new: IntArray) -> TunedSvm:
    """Fit everything, the scaling included, on `rows` alone, and predict `new`."""
    preprocessing = declarations.fit(problem.raw.take(rows))
    x, new_x = (
        np.ascontiguousarray(preprocessing.vectors(preprocessing.scale(problem.raw.values[r])).T)
        for r in (rows, new)
    )
    fold = problem.split.fold[rows]
    if (fold == ALL_ROWS).all():
        fold = draw_split(np.zeros(len(rows), np.bool_), 0, PAPER_FOLDS, problem.seed).fold
    return tuned_svm(x, problem.positive[rows], fold, new_x)


def _known_rows(problem: Problem) -> IntArray:
    return np.flatnonzero(problem.split.role != Role.TEST)


def _errors(problem: Problem, rows: IntArray, predictions: BoolArray | np.bool_) -> int:
    return int((problem.positive[rows] != predictions).sum())


def _outcome(svm: TunedSvm, test_errors: int, certificate: float | None = None) -> Outcome:
    return Outcome(
        test_errors=test_errors,
        size=svm.support_vectors,
        C=svm.c,
        gamma=svm.gamma,
        certificate=certificate,
    )


@dataclass(frozen=True)
class Baseline:
    train: Callable[[Problem, Declarations], Outcome]
    svm_share: float = 0.0  # of the rows, on which it tunes an SVM
    version: int = 1  # raise it when the outcome changes, so that stored ones are not reused

    def seconds(self, problem: Problem) -> float:
        """A guess."""
        if not self.svm_share:
            return 0.01
        rows = round(self.svm_share * len(_known_rows(problem)))
        folds = int(problem.split.fold.max()) + 1 or PAPER_FOLDS
        return seconds_to_tune(rows, problem.shape.coordinates, folds)

    def memory(self, problem: Problem) -> int:
        """A guess, in bytes."""
        svm = bytes_to_tune(len(problem.raw), problem.shape.coordinates) if self.svm_share else 0
        return WORKER_BYTES + svm


BASELINES = {
    "svm-cv": Baseline(svm_cv, svm_share=1.0),
    "svm-holdout": Baseline(svm_holdout, svm_share=2 / 3),
    "majority": Baseline(majority),
}
