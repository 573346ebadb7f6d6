"""A whole sweep in this process, for callers that need no run folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, Table, row_of
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.data.draws import ALL_ROWS
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.halves import candidate_columns, train_half
from scmlearn.search.problem import Problem
from scmlearn.search.selection import Choice, Columns, Selector, select
from scmlearn.search.table import table_columns, train_block
from scmlearn.search.winners import Decoded, Winner


@dataclass(frozen=True)
class MemorySweep:
    """Each table is trained when a selector first asks for it."""

    problem: Problem
    learners: Sequence[AnyLearner]
    _tables: dict[tuple[str, int], list[Table]] = field(default_factory=dict)
    _candidates: dict[str, list[Row]] = field(default_factory=dict)

    @property
    def terms(self) -> Terms:
        return self.problem.terms

    def select(self, selector: Selector) -> Choice | None:
        return select(selector, self, self.learners)

    def decoded(self, winner: Winner) -> Decoded:
        return winner.decoded(self._learner(winner.learner), self.problem, self)

    def candidates(self, learner: str) -> list[Row]:
        if learner not in self._candidates:
            trainer, numbers = self._learner(learner), Budget(self.terms).halves_of(learner)
            nulls = dict.fromkeys(candidate_columns(self.learners, self.terms))
            halves = (train_half(trainer, self.problem, half) for half in numbers)
            self._candidates[learner] = [nulls | dict(row) for rows in halves for row in rows]
        return self._candidates[learner]

    def tables(self, name: str, fold: int = ALL_ROWS) -> list[Table]:
        if (name, fold) not in self._tables:
            self._tables[name, fold] = list(train_grid(self._learner(name), self.problem, fold))
        return self._tables[name, fold]

    def blocks(self, learner: str, names: Sequence[str]) -> Iterator[Columns]:
        return (partial(numbers, table) for table in self.tables(learner))

    def cv_errors(self, learner: str) -> FloatArray:
        folds = self.problem.protocol.folds
        errors = np.full(
            self._learner(learner).grid(self.problem.shape).size, 0 if folds else np.nan
        )
        for table in (table for fold in range(folds) for table in self.tables(learner, fold)):
            errors[numbers(table, "cell")] += numbers(table, "valid_errors")
        return errors.astype(np.float64)

    def path(self, learner: str, cell: int) -> list[Row]:
        table = next(table for table in self.tables(learner) if cell in numbers(table, "cell"))
        position = int(np.flatnonzero(numbers(table, "cell") == cell)[0])
        return path_to(self._learner(learner), table, position)

    def _learner(self, name: str) -> AnyLearner:
        return next(learner for learner in self.learners if learner.name == name)


def train_grid(learner: AnyLearner, problem: Problem, fold: int = ALL_ROWS) -> Iterator[Table]:
    for block in learner.blocks(problem.shape):
        yield train_block(learner, problem, fold, block.cuts)


def numbers(table: Table, name: str) -> Array:
    """A numeric column, or NaN where the table has none by that name."""
    return np.asarray(table[name]) if name in table else numbers(table, "cell") * np.nan


def path_to(learner: AnyLearner, table: Table, position: int) -> list[Row]:
    """The table's rows from the start of a path to this position on it."""
    first, nulls = position + 1 - int(numbers(table, "v")[position]), table_columns([learner])
    return [dict.fromkeys(nulls) | row_of(table, i) for i in range(first, position + 1)]
