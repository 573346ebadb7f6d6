"""A baseline as a task. Its outcome is kept in the folder of the run whose split it shares."""

import importlib
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from scmlearn.search.problem import Problem
from scmsweep.comparison.baselines import BASELINES, Baseline, of_estimator
from scmsweep.comparison.estimators import described
from scmsweep.comparison.outcome import Outcome, Rules
from scmsweep.errors import InputError
from scmsweep.execution.jobs import Job
from scmsweep.storage.documents import digest, dump_document, load_document
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import FAILURES, RunStore

_VERSION = 1  # raise it when a baseline's outcome changes, so that stored ones are not reused


@dataclass(frozen=True)
class BaselineTask:
    name: str
    key: str  # names its files: a built-in's name, or a hash of the user's estimator
    baseline: Baseline

    @classmethod
    def built_in(cls, name: str) -> Self:
        return cls(name, name, BASELINES[name])

    @classmethod
    def of_user(cls, name: str, estimator: Any) -> Self:
        return cls(
            name, f"own-{digest([name, described(estimator)])[:12]}", of_estimator(estimator)
        )

    def for_goal(self) -> Self:
        """Format version 2 stored outcomes that did not pursue the goal under the plain key."""
        return replace(self, key=f"{self.key}-goal")

    def job(self, store: RunStore, problem: Problem) -> Job:
        cost = self.baseline.cost(problem)
        return Job(
            name=self.name,
            work=partial(_train, self.baseline, _rules(store)),
            shared=problem,
            seconds=cost.seconds,
            memory=cost.memory,
            store=partial(store.folder.write, _file(self.key, store)),
            fail=partial(_write_failure, store.folder, self.key),
        )


def stored_outcome(key: str, store: RunStore) -> Outcome | None:
    """A baseline's outcome in this run, or None if it is missing or damaged."""
    try:
        document, intact = load_document(store.folder.read(_file(key, store)) or b"", key)
    except InputError:
        return None
    return Outcome.model_validate(document) if intact else None


def _rules(store: RunStore) -> Rules:
    suite_rows = store.manifest.fingerprint.rows if store.config.data.split != "random" else None
    return Rules(store.config.protocol.declarations, suite_rows)


def _train(baseline: Baseline, rules: Rules, problem: Problem) -> bytes:
    importlib.import_module("sklearn.ensemble")  # so that loading it is not in the task's time
    started = time.thread_time()
    outcome = baseline.train(problem, rules)
    seconds = time.thread_time() - started
    return dump_document(outcome.model_copy(update={"cpu_seconds": seconds}))


def _file(key: str, store: RunStore) -> str:
    return f"baselines/{key}-v{_VERSION}-{store.manifest.run_id}.json"


def _write_failure(folder: Folder, key: str, error: str) -> None:
    folder.write(f"{FAILURES}/{key}.txt", error.encode(errors="replace"))
