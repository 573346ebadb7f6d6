"""What a worker does with a task. It needs no file and no storage."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

import scmlearn
from scmlearn.basics.arrays import Table, table_of
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.compiling import compile_kernels
from scmlearn.search.halves import train_half
from scmlearn.search.problem import Problem
from scmlearn.search.table import train_block
from scmsweep.storage import shards
from scmsweep.storage.tasks import Task

_loaded: set[str] = set()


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

    def _train(self, problem: Problem) -> Table:
        if self.task.fold is not None:
            return train_block(self.learner, problem, self.task.fold, self.task.cuts)
        assert self.task.half is not None
        return table_of(train_half(self.learner, problem, self.task.half), self.column_types)

    def _load_kernels(self, problem: Problem) -> None:
        """Keep loading out of the task's time, and let only one of a node's workers compile."""
        key = f"{self.run_id}-{self.learner.name}"
        if key in _loaded:
            return
        package = Path(scmlearn.__file__).parent
        # Code that Ray has shipped arrives once for each node, perhaps with no cache for its CPU.
        if "runtime_resources" in package.parts:
            compiled = package / f".compiled-{key}"
            with FileLock(package / ".compiling"):
                if not compiled.exists():
                    compile_kernels(self.learner, problem)
                    compiled.touch()
        compile_kernels(self.learner, problem)
        _loaded.add(key)
