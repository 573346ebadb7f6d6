"""The best promise among a run's finished tasks, which is true whenever the run stops.

Every classifier's share of δ is fixed before the sweep, so it owes nothing to the tasks not done.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scmlearn.basics.wording import percent_above
from scmlearn.certificates.goals import Aim
from scmlearn.claims.auc import auc_below
from scmsweep.storage.run_store import RunStore
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task
from scmsweep.text.commands import command

FAR_AHEAD = 0.8  # of the majority's error
_BOUND_COLUMN = {"certificate": "certificate", "goal": "goal_bound", "risk": "goal_bound"}


class _Leader(NamedTuple):
    bound: float
    learner: str


class BestSoFar:
    """It follows the model that a finished run would show. Several threads may add to it."""

    def __init__(self, store: RunStore, unfinished: Sequence[Task]) -> None:
        self._store, terms = store, store.manifest.terms
        self._goal, self._guess = terms.goal, store.manifest.wording.guess
        self._selectors = ["goal"] if terms.goal else ["certificate"]  # that may be the one shown
        if terms.goal is None and terms.risk is not None:
            self._selectors.append("risk")
        self._leaders: dict[str, _Leader] = {}
        self._lock = threading.Lock()
        left = {task.name for task in unfinished}
        for task in store.manifest.tasks if left else ():
            if task.name not in left and self._serves(task) and (shard := store.shard(task)):
                self.add(task, shard)

    def add(self, task: Task, shard: Shard) -> None:
        if not (selectors := self._serves(task)):
            return
        table = shard.table([_BOUND_COLUMN[by] for by in selectors])
        for by in selectors:
            if len(bounds := table[_BOUND_COLUMN[by]].drop_null()):
                found = _Leader(float(np.min(bounds.to_numpy())), task.learner)
                with self._lock:
                    self._leaders[by] = min(self._leaders.get(by, found), found)

    def _serves(self, task: Task) -> list[str]:
        """The selectors that choose among this task's classifiers."""
        if task.half is not None:
            return self._selectors
        return ["certificate"] if self._goal is None and not task.on_fold else []

    def is_far_ahead_of_the_majority(self) -> bool:
        """Whether the best certificate is too low to be a constant answer's, with lucky rows."""
        manifest = self._store.manifest
        guess = 1 - max(manifest.known_by_class) / manifest.known_rows
        return self._certifies_under(FAR_AHEAD * guess)

    def news(self) -> str:
        return f"best so far: {self._promise(by)}" if (by := self._shown()) else ""

    def advice(self) -> list[str]:
        """For a run that has stopped early."""
        if not (by := self._shown()):
            return []
        choosing = command("select", self._store.folder.shown, "--partial", "--by", by)
        return [
            f"The best promise so far is true as it stands: {self._promise(by)}. "
            "To save its model:",
            f"    {choosing} --model model.json",
        ]

    def _certifies_under(self, error: float) -> bool:
        return "certificate" in self._leaders and self._leaders["certificate"].bound < error

    def _shown(self) -> str | None:
        if self._certifies_under(self._guess.error):
            return "certificate"
        return next((by for by in ("goal", "risk", "certificate") if by in self._leaders), None)

    def _promise(self, by: str) -> str:
        bound, learner = self._leaders[by]
        if by == "certificate":
            idle = "" if bound < self._guess.error else ", no better than the majority class"
            return f"error at most {percent_above(bound)}, by {learner}{idle}"
        if self._goal is None or self._goal.aim is Aim.RISK:
            return f"AUC at least {auc_below(1 - bound)}, by {learner}"
        return f"{self._goal.in_brief(bound)} at most, by {learner}"
