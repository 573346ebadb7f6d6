"""The best promise among a run's finished tasks, which is true whenever the run stops.

Every classifier's share of δ is fixed before the sweep, so it owes nothing to the tasks not done.
"""

import threading
from collections.abc import Sequence

import numpy as np

from scmlearn.basics.wording import percent_above
from scmlearn.certificates.goals import Aim
from scmlearn.claims.auc import auc_below
from scmsweep.storage.run_store import RunStore
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task
from scmsweep.text.commands import command

FAR_AHEAD = 0.8  # of the majority's error


class BestSoFar:
    """It follows the run's goal, or else the certificate. Several threads may add to it."""

    def __init__(self, store: RunStore, unfinished: Sequence[Task]) -> None:
        self._store, self._goal = store, store.manifest.terms.goal
        self._best: tuple[float, str] | None = None  # the bound, and its learner
        self._lock = threading.Lock()
        left = {task.name for task in unfinished}
        for task in store.manifest.tasks if left else ():
            if task.name not in left and self._counts(task) and (shard := store.shard(task)):
                self.add(task, shard)

    def add(self, task: Task, shard: Shard) -> None:
        if not self._counts(task):
            return
        name = "certificate" if self._goal is None else "goal_bound"
        if len(bounds := shard.table([name])[name].drop_null()):
            found = float(np.min(bounds.to_numpy())), task.learner
            with self._lock:
                self._best = min(self._best or found, found)

    def _counts(self, task: Task) -> bool:
        return not task.on_fold if self._goal is None else task.half is not None

    def is_far_ahead_of_the_majority(self) -> bool:
        """Whether the best certificate is too low to be a constant answer's, with lucky rows."""
        manifest = self._store.manifest
        guess = 1 - max(manifest.known_by_class) / manifest.known_rows
        return self._best is not None and self._best[0] < FAR_AHEAD * guess

    def news(self) -> str:
        return "" if self._best is None else f"best so far: {self._promise(*self._best)}"

    def advice(self) -> list[str]:
        """For a run that has stopped early."""
        if self._best is None:
            return []
        by = "certificate" if self._goal is None else "goal"
        choosing = command("select", self._store.folder.shown, "--partial", "--by", by)
        return [
            f"The best promise so far is true as it stands: {self._promise(*self._best)}. "
            "To save its model:",
            f"    {choosing} --model model.json",
        ]

    def _promise(self, bound: float, learner: str) -> str:
        if self._goal is None:
            return f"error at most {percent_above(bound)}, by {learner}"
        if self._goal.aim is Aim.RISK:
            return f"AUC at least {auc_below(1 - bound)}, by {learner}"
        return f"{self._goal.in_brief(bound)} at most, by {learner}"
