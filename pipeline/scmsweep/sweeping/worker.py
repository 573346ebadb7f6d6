"""What a worker does with a task. It needs no file and no storage."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from scmlearn.basics.arrays import Table, table_of
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.compiling import Rehearsal, rehearsals
from scmlearn.search.halves import train_half
from scmlearn.search.problem import Problem
from scmlearn.search.table import train_block
from scmsweep.storage import shards
from scmsweep.storage.tasks import Task

_rehearsed: set[tuple[str, str, bool]] = set()


def new_rehearsals(
    run_id: str, learner: AnyLearner, problem: Problem, task: Task
) -> list[Rehearsal]:
    """Those for this kind of task, unless this process has been given them already."""
    on_half = task.half is not None
    if (key := (run_id, learner.name, on_half)) not in _rehearsed:
        _rehearsed.add(key)
        with suppress(Exception):  # it is raised again in the learner's tasks, which report it
            return rehearsals(learner, problem, on_half=on_half)
    return []


@dataclass(frozen=True)
class TrainShard:
    learner: AnyLearner
    task: Task
    column_types: Mapping[str, type]
    seal_name: str
    run_id: str

    def __call__(self, problem: Problem) -> bytes:
        self._load_kernels(problem)
        started = time.thread_time()
        columns = self._train(problem)
        seconds = time.thread_time() - started
        return shards.encode(columns, self.column_types, self.seal_name, seconds)

    def empty(self) -> bytes:
        """The shard of a half that puts no candidate forward."""
        return shards.encode(table_of([], self.column_types), self.column_types, self.seal_name, 0)

    def _train(self, problem: Problem) -> Table:
        if self.task.fold is not None:
            return train_block(self.learner, problem, self.task.fold, self.task.cuts)
        assert self.task.half is not None
        return table_of(train_half(self.learner, problem, self.task.half), self.column_types)

    def _load_kernels(self, problem: Problem) -> None:
        """Keep loading, or compiling on a node with another kind of CPU, out of the task's time."""
        for rehearsal in new_rehearsals(self.run_id, self.learner, problem, self.task):
            with suppress(Exception):  # a learner need not be able to train on so few rows
                rehearsal()
