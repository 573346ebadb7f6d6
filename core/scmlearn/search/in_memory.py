"""Train a whole grid in this process and choose from it, for callers that need no run folder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from scmlearn.basics.arrays import Array, Column, Words
from scmlearn.data.sample import Problem
from scmlearn.data.splits import ALL_ROWS
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.selection import BoundSelector, lowest
from scmlearn.search.table import table_columns, train_block

Table = Mapping[str, Column]


@dataclass(frozen=True)
class Winner:
    classifier: Classifier
    row: Row


def train_grid(learner: AnyLearner, problem: Problem, fold: int = ALL_ROWS) -> Iterator[Table]:
    for block in learner.blocks(problem.shape):
        yield train_block(learner, problem, fold, block.cuts)


def fit(learner: AnyLearner, problem: Problem, selector: BoundSelector) -> Winner:
    """Raise ValueError if the learner lacks the selector's bound."""
    leaders = []
    for table in train_grid(learner, problem):
        columns = partial(numbers, table)
        scores = selector.scores(columns, learner, problem.terms)
        if np.isnan(scores).any():
            raise ValueError(f"{learner.name} has no {selector.bound} bound")
        best = lowest(scores, columns("size"), columns("cell"))
        path = path_to(learner, table, best)
        leaders.append(((scores[best], path[-1]["size"], path[-1]["cell"]), path))
    path = min(leaders, key=lambda leader: leader[0])[1]
    return Winner(learner.decode(path, problem.sample()), path[-1])


def numbers(table: Table, name: str) -> Array:
    """A numeric column, or NaN where the table has none by that name."""
    return np.asarray(table[name]) if name in table else numbers(table, "cell") * np.nan


def path_to(learner: AnyLearner, table: Table, position: int) -> list[Row]:
    """The table's rows from the start of a path to this position on it."""
    first = position + 1 - int(numbers(table, "v")[position])
    return [
        {name: _cell(table.get(name), i) for name in table_columns([learner])}
        for i in range(first, position + 1)
    ]


def _cell(column: Column | None, position: int) -> object:
    if isinstance(column, Words):
        return column.words[column.codes[position]] if column.codes[position] >= 0 else None
    return None if column is None else column[position : position + 1].tolist()[0]
