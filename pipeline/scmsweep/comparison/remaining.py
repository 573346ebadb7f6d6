"""What one of a comparison's runs has left to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from scmsweep.comparison.baseline_tasks import BaselineTask, stored_outcome
from scmsweep.comparison.planning import PlannedRun
from scmsweep.errors import InputError
from scmsweep.execution import resources
from scmsweep.execution.jobs import Job, Placement
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import MANIFEST, RunStore
from scmsweep.storage.tasks import Task


@dataclass(frozen=True)
class Remaining:
    run: PlannedRun
    tasks: Sequence[Task]
    baselines: Sequence[BaselineTask]

    @classmethod
    def found(cls, run: PlannedRun, baselines: Sequence[BaselineTask], comparison: Folder) -> Self:
        """Raise InputError if the run's folder holds another run."""
        folder = run.listed.folder(comparison)
        tasks = run.sweep.unfinished(folder)
        if folder.read(MANIFEST) is not None:
            store = RunStore.open(folder)
            baselines = [each for each in baselines if stored_outcome(each.key, store) is None]
        return cls(run, tasks, baselines)

    def __len__(self) -> int:
        return len(self.tasks) + len(self.baselines)

    def require_memory(self, placement: Placement) -> None:
        self.run.sweep.require_memory(placement, self.tasks)
        problem = self.run.sweep.prepared.problem
        for each in self.baselines if placement.address is None else ():
            if (needed := each.baseline.cost(problem).memory) > resources.memory_for_tasks():
                raise InputError(
                    f"{each.name} needs about {resources.in_gib(needed)} of memory, which is more "
                    "than this machine has. Leave it out of compare.baselines."
                )

    def jobs(self, comparison: Folder) -> list[Job]:
        """Create the run's folder if need be. The longest jobs come first."""
        sweep = self.run.sweep
        store = sweep.open(self.run.listed.folder(comparison))
        baselines = [each.job(store, sweep.prepared.problem) for each in self.baselines]
        return sorted([*baselines, *sweep.jobs(store, self.tasks)], key=lambda job: -job.seconds)


def estimate(remaining: Sequence[Remaining], placement: Placement) -> resources.Estimate:
    costs = []
    for each in remaining:
        problem = each.run.sweep.prepared.problem
        costs += [(task.seconds, task.memory) for task in each.tasks]
        baselines = [task.baseline.cost(problem) for task in each.baselines]
        costs += [(cost.seconds, cost.memory) for cost in baselines]
    return resources.estimate(costs, placement.local_cpus)
