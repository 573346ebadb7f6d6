"""How far a comparison has come: its runs and their baselines together."""

from dataclasses import replace

from scmsweep.comparison.baseline_tasks import stored_outcome
from scmsweep.comparison.index import Index, ListedRun
from scmsweep.comparison.results import RESULTS
from scmsweep.results.status import Status, run_status
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import MANIFEST, RunStore


def comparison_status(folder: Folder) -> Status:
    index = Index.read(folder)
    parts = [
        _with_baselines(run, index.baseline_keys, run.folder(folder))
        for run in index.runs
        if run.folder(folder).read(MANIFEST) is not None
    ]
    tasks = sum(run.tasks + len(index.baseline_keys) for run in index.runs)
    done = sum(part.done for part in parts)
    errors = {task: error for part in parts for task, error in part.errors.items()}
    # The runs are done in turn, so the latest one that has a rate gives the recent rate.
    active = sorted(
        (part for part in parts if part.seconds_since_last_shard is not None),
        key=lambda part: part.seconds_since_last_shard or 0.0,
    )
    rate = next((part.tasks_per_second for part in active if part.tasks_per_second), None)
    return Status(
        run=folder.shown,
        complete=done == tasks and folder.read(RESULTS) is not None,
        tasks=tasks,
        done=done,
        failed=len(errors),
        damaged=sum(part.damaged for part in parts),
        left=tasks - done,
        tasks_per_second=rate,
        seconds_left=rate and (tasks - done) / rate,
        seconds_since_last_shard=active[0].seconds_since_last_shard if active else None,
        errors=errors,
    )


def _with_baselines(run: ListedRun, baselines: dict[str, str], folder: Folder) -> Status:
    """A run's status, with its baselines counted in `done` and `errors`."""
    store = RunStore.open(folder)
    status, failures = run_status(store), store.failures()
    left = {name: key for name, key in baselines.items() if stored_outcome(key, store) is None}
    errors = status.errors | {name: failures[key] for name, key in left.items() if key in failures}
    return replace(
        status,
        done=status.done + len(baselines) - len(left),
        errors={f"{run}: {task}": error for task, error in errors.items()},
    )
