"""A baseline as a task. Its outcome is kept in the folder of the run whose split it shares."""

import importlib
import time
from dataclasses import dataclass
from functools import partial

from scmlearn.data.preprocessing import Declarations
from scmlearn.search.problem import Problem
from scmsweep.comparison.baselines import BASELINES, Outcome
from scmsweep.errors import InputError
from scmsweep.execution.jobs import Job
from scmsweep.storage.documents import dump_document, load_document
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import FAILURES, RunStore


@dataclass(frozen=True)
class TrainBaseline:
    name: str
    declarations: Declarations

    def __call__(self, problem: Problem) -> bytes:
        importlib.import_module("sklearn.svm")  # so that loading it is not in the task's time
        started = time.process_time()
        outcome = BASELINES[self.name].train(problem, self.declarations)
        seconds = time.process_time() - started
        return dump_document(outcome.model_copy(update={"cpu_seconds": seconds}))


def baseline_job(name: str, store: RunStore, problem: Problem) -> Job:
    return Job(
        name=name,
        work=TrainBaseline(name, store.config.protocol.declarations),
        shared=problem,
        seconds=BASELINES[name].seconds(problem),
        memory=BASELINES[name].memory(problem),
        store=partial(store.folder.write, _file(name, store)),
        fail=partial(_write_failure, store.folder, name),
    )


def stored_outcome(name: str, store: RunStore) -> Outcome | None:
    """None if it is missing or damaged."""
    try:
        document, intact = load_document(store.folder.read(_file(name, store)) or b"", name)
    except InputError:
        return None
    return Outcome.model_validate(document) if intact else None


def _file(name: str, store: RunStore) -> str:
    return f"baselines/{name}-v{BASELINES[name].version}-{store.manifest.run_id}.json"


def _write_failure(folder: Folder, name: str, error: str) -> None:
    folder.write(f"{FAILURES}/{name}.txt", error.encode(errors="replace"))
