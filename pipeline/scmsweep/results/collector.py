"""Find each learner's winner in a run's shards, one shard at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.splits import ALL_ROWS
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.selection import BoundSelector, lowest, within_one_standard_error
from scmsweep.errors import IncompleteRunError, InputError
from scmsweep.results.user_selectors import UserScore, parse_selector, selector_name, user_scores
from scmsweep.storage.run_store import RunStore
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task

TableRow = dict[str, Any]


@dataclass(frozen=True, order=True)
class Candidate:
    score: float
    size: int
    cell: int


@dataclass
class Collector:
    store: RunStore
    absent: dict[str, Task] = field(default_factory=dict)  # shards found missing or damaged
    _cv_errors: dict[str, FloatArray] = field(default_factory=dict)

    def winners(self, by: str | UserScore, learners: Sequence[AnyLearner]) -> dict[str, Candidate]:
        """A learner that has no score for any cell is left out."""
        selector = parse_selector(by)
        if isinstance(selector, str) and not self.store.config.sweep.folds:
            raise InputError(f"{by} needs folds, and this run has none. Select by bound instead.")
        if callable(selector):
            return self._by_user(selector, selector_name(by), learners)
        found = {
            learner.name: self._by_cv(selector, learner)
            if isinstance(selector, str)
            else self._by_bound(selector, learner)
            for learner in learners
        }
        return {name: winner for name, winner in found.items() if winner is not None}

    def tasks(self, learner: str, *, folds: bool | None = None) -> list[Task]:
        """The learner's tasks: all, those of the folds, or those trained on all m rows."""
        return [
            task
            for task in self.store.manifest.tasks
            if task.learner == learner and folds in (None, task.fold != ALL_ROWS)
        ]

    def shards(self, tasks: Sequence[Task]) -> Iterator[Shard]:
        for task in tasks:
            if (shard := self.store.shard(task)) is None:
                self.absent[task.name] = task
            else:
                yield shard

    def cv_errors(self, learner: str) -> FloatArray:
        """Each cell's validation errors over all folds. NaN if one is absent, or there are none."""
        if learner not in self._cv_errors:
            cells = 1 + max(task.last_cell for task in self.tasks(learner))
            errors, folds = np.zeros(cells), np.zeros(cells, np.int16)
            for shard in self.shards(self.tasks(learner, folds=True)):
                table = shard.table(["cell", "valid_errors"])
                errors[_numbers(table, "cell")] += _numbers(table, "valid_errors")
                folds[_numbers(table, "cell")] += 1
            errors[folds < max(self.store.config.sweep.folds, 1)] = np.nan
            self._cv_errors[learner] = errors
        return self._cv_errors[learner]

    def path(self, learner: str, cell: int) -> list[TableRow]:
        """The table's rows from the start of this cell's path to the cell itself."""
        tasks = self.tasks(learner, folds=False)
        for shard in self.shards([t for t in tasks if t.first_cell <= cell <= t.last_cell]):
            if len(found := np.flatnonzero(_numbers(shard.table(["cell"]), "cell") == cell)):
                table = shard.table()
                v = table["v"][int(found[0])].as_py()
                return list(table.slice(found[0] + 1 - v, v).to_pylist())
        self.require_complete()
        raise InputError(f"{learner} has no cell {cell} in this run.")

    def require_complete(self) -> None:
        if not self.absent:
            return
        found = self.store.inventory()
        faults = [
            f"{counted(len(tasks), 'shard')} {state}, such as {tasks[0]}"
            for state, tasks in (("missing", found.missing), ("damaged", found.damaged))
            if tasks
        ]
        raise IncompleteRunError(
            f"{self.store.folder.shown} is incomplete: {'; '.join(faults) or 'it is being written'}"
            ". Run the same `scmsweep run` command to finish it, or choose among what is there "
            "with `scmsweep select --partial`."
        )

    def _by_bound(self, selector: BoundSelector, learner: AnyLearner) -> Candidate | None:
        terms = self.store.manifest.terms
        return self._lowest(
            learner,
            selector.inputs(learner),
            lambda columns: selector.scores(columns, learner, terms),
        )

    def _by_cv(self, selector: str, learner: AnyLearner) -> Candidate | None:
        errors = self.cv_errors(learner.name)
        best = self._lowest(learner, (), lambda columns: errors[columns("cell")])
        if selector == "cv" or best is None:
            return best
        near = within_one_standard_error(errors, self.store.manifest.counts["train"].total)
        found = self._lowest(learner, (), lambda columns: near[columns("cell")])
        return found and Candidate(errors[found.cell], found.size, found.cell)

    def _lowest(
        self, learner: AnyLearner, inputs: Sequence[str], score: Callable[[Any], FloatArray]
    ) -> Candidate | None:
        leaders = []
        for shard in self.shards(self.tasks(learner.name, folds=False)):
            columns = partial(_numbers, shard.table(["cell", "size", *inputs]))
            leaders.append(_leader(score(columns), columns("size"), columns("cell")))
        return min(filter(None, leaders), default=None)

    def _by_user(
        self, function: UserScore, name: str, learners: Sequence[AnyLearner]
    ) -> dict[str, Candidate]:
        frames = [self._without_test_columns(learner.name) for learner in learners]
        if not any(frames):
            return {}
        table = pa.concat_tables(part for frame in frames for part in frame).to_pandas()
        scores = user_scores(function, name, table)
        winners = {}
        for learner, rows in table.groupby("learner", sort=False).indices.items():
            unscored = np.isnan(scores[rows])
            if unscored.any() and not unscored.all() and not self.absent:
                raise InputError(
                    f"the selector {name} gave NaN for {learner} cell "
                    f"{table['cell'].iloc[rows[unscored][0]]}. To rule a cell out, give it inf."
                )
            sizes, cells = (table[column].to_numpy()[rows] for column in ("size", "cell"))
            if winner := _leader(scores[rows], sizes, cells):
                winners[str(learner)] = winner
        return winners

    def _without_test_columns(self, learner: str) -> list[pa.Table]:
        parts = []
        for shard in self.shards(self.tasks(learner, folds=False)):
            table = shard.table()
            table = table.select([n for n in table.column_names if not n.startswith("test_")])
            errors = self.cv_errors(learner)[_numbers(table, "cell")]
            parts.append(table.append_column("cv_errors", pa.array(errors)))
        return parts


def _leader(scores: FloatArray, size: IntArray, cell: IntArray) -> Candidate | None:
    if np.isnan(scores).all():
        return None
    best = lowest(scores, size, cell)
    return Candidate(float(scores[best]), int(size[best]), int(cell[best]))


def _numbers(table: pa.Table, name: str) -> Array:
    return np.asarray(table[name].to_numpy())
