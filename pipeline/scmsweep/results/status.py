"""How far a run has come, from its folder alone."""

import time
from dataclasses import dataclass

import numpy as np

from scmsweep.models.drafts.folder import DraftFolder
from scmsweep.storage.run_store import RunStore

RECENT_SHARDS = 50
# No shard for this long, or ten times the usual gap, and the driver has probably stopped.
QUIET_SECONDS = 60


@dataclass(frozen=True)
class Status:
    """The fields are the keys of `status --json`. Failed and damaged tasks are also `left`."""

    run: str
    complete: bool
    tasks: int
    done: int
    failed: int
    damaged: int
    left: int
    tasks_per_second: float | None
    seconds_left: float | None  # at the recent rate
    seconds_since_last_shard: float | None
    errors: dict[str, str]  # by task


def draft_status(draft: DraftFolder) -> Status:
    """Writing the draft is its one task."""
    done = int(draft.is_whole)
    return Status(draft.folder.shown, draft.is_whole, 1, done, 0, 0, 1 - done, None, None, None, {})


def run_status(store: RunStore) -> Status:
    found, tasks = store.inventory(), {task.name: task for task in store.manifest.tasks}
    errors = {
        str(tasks[name]): error
        for name, error in sorted(store.failures().items())
        if name in tasks and name not in found.done
    }
    recent = sorted(found.done, key=found.done.__getitem__)[-RECENT_SHARDS:]
    gaps = np.diff([found.done[name] for name in recent])
    # A long pause lies between two drivers, and says nothing of the rate.
    working = gaps <= max(QUIET_SECONDS, 10 * np.median(gaps)) if len(gaps) else gaps > 0
    elapsed, rate, seconds_left = float(gaps[working].sum()), None, None
    if elapsed > 0:
        rate = int(working.sum()) / elapsed
        work_done = np.array([tasks[name].seconds for name in recent[1:]])[working].sum()
        seconds_left = float(elapsed * sum(task.seconds for task in found.unfinished) / work_done)
    return Status(
        run=store.folder.shown,
        complete=not found.unfinished,
        tasks=len(tasks),
        done=len(found.done),
        failed=len(errors),
        damaged=len(found.damaged),
        left=len(found.unfinished),
        tasks_per_second=rate,
        seconds_left=seconds_left,
        seconds_since_last_shard=max(time.time() - found.done[recent[-1]], 0) if recent else None,
        errors=errors,
    )
