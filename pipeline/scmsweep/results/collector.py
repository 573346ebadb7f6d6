"""A run's shards as the results that selection reads, one shard at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import Terms
from scmlearn.search.halves import candidate_columns
from scmlearn.search.selection import Columns
from scmsweep.errors import IncompleteRunError, InputError
from scmsweep.storage.run_store import RunStore
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task
from scmsweep.text.commands import command

TableRow = dict[str, Any]


@dataclass
class Collector:
    store: RunStore
    absent: dict[str, Task] = field(default_factory=dict)  # shards found missing or damaged
    _cv_errors: dict[str, FloatArray] = field(default_factory=dict)

    @property
    def terms(self) -> Terms:
        return self.store.manifest.terms

    def tasks(self, learner: str, *, folds: bool | None = None) -> list[Task]:
        """The learner's tasks for the table: all, those of the folds, or those on all m rows."""
        return [
            task
            for task in self.store.manifest.tasks
            if task.learner == learner and task.half is None and folds in (None, task.on_fold)
        ]

    def candidates(self, learner: str) -> list[TableRow]:
        tasks = [
            t for t in self.store.manifest.tasks if t.learner == learner and t.half is not None
        ]
        rows = [row for shard in self.shards(tasks) for row in shard.table().to_pylist()]
        lists = [name for name, kind in candidate_columns([], self.terms).items() if kind is list]
        return [row | {n: json.loads(row[n]) for n in lists if row[n]} for row in rows]

    def shards(self, tasks: Sequence[Task]) -> Iterator[Shard]:
        for task in tasks:
            if (shard := self.store.shard(task)) is None:
                self.absent[task.name] = task
            else:
                yield shard

    def blocks(self, learner: str, names: Sequence[str]) -> Iterator[Columns]:
        for shard in self.shards(self.tasks(learner, folds=False)):
            yield partial(_numbers, shard.table(names))

    def cv_errors(self, learner: str) -> FloatArray:
        """Each cell's validation errors over all folds. NaN if one is absent, or there are none."""
        if learner not in self._cv_errors:
            cells = 1 + max((task.last_cell for task in self.tasks(learner)), default=0)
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

    def require_complete(self, tried: str | None = None) -> None:
        """`tried` is a selector that has found nothing among the shards that are there."""
        if not self.absent:
            return
        found = self.store.inventory()
        faults = [
            f"{counted(len(tasks), 'shard')} {state}, such as {tasks[0]}"
            for state, tasks in (("missing", found.missing), ("damaged", found.damaged))
            if tasks
        ]
        by = "goal" if self.terms.goal else "certificate" if self.terms.halves else "bound"
        choosing = command("select", self.store.folder.shown, "--partial", "--by", by)
        state = "; ".join(faults) or "it is being written"
        if tried:
            state += f". No finished task has a classifier to choose by {tried}"
        advice = "Run the same `scmsweep run` command to finish it"
        if tried != by:
            advice += f", or choose among what is there with `{choosing} --model model.json`"
        raise IncompleteRunError(f"{self.store.folder.shown} is incomplete: {state}. {advice}.")

    def without_test_columns(self, learner: str) -> list[pa.Table]:
        parts = []
        for shard in self.shards(self.tasks(learner, folds=False)):
            table = shard.table()
            table = table.select([n for n in table.column_names if not n.startswith("test_")])
            errors = self.cv_errors(learner)[_numbers(table, "cell")]
            parts.append(table.append_column("cv_errors", pa.array(errors)))
        return parts


def _numbers(table: pa.Table, name: str) -> Array:
    return np.asarray(table[name].to_numpy())
