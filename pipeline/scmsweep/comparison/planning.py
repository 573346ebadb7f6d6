"""Read and check every data set, and plan a run for each of its splits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from scmsweep.comparison.config import ComparisonConfig, Dataset, blaming
from scmsweep.comparison.index import ListedRun
from scmsweep.comparison.methods import ALL_DATASETS
from scmsweep.errors import InputError
from scmsweep.sweeping.sweep import Sweep


@dataclass(frozen=True)
class PlannedRun:
    listed: ListedRun
    sweep: Sweep


def plan_runs(config: ComparisonConfig) -> list[PlannedRun]:
    runs: list[PlannedRun] = []
    names = {ALL_DATASETS}
    for dataset in config.datasets:
        with blaming(dataset.place):
            sweeps = list(_sweeps(config, dataset))
            name = dataset.name or sweeps[0].manifest.data_name
            if name in names:
                raise InputError(f'the name "{name}" is taken. Give it a `name` in [[datasets]].')
        names.add(name)
        runs += [
            PlannedRun(ListedRun(dataset=name, repeat=i, tasks=len(sweep.manifest.tasks)), sweep)
            for i, sweep in enumerate(sweeps)
        ]
    return runs


def _sweeps(config: ComparisonConfig, dataset: Dataset) -> Iterator[Sweep]:
    first = Sweep.from_settings(config.run_settings(dataset, 0), dataset.frame)
    if not first.manifest.counts["test"].total:
        raise InputError("its test_fraction holds out no row. Raise it, or give test_rows.")
    yield first
    for repeat in range(1, config.repeats):
        sweep = Sweep.from_settings(config.run_settings(dataset, repeat), dataset.frame)
        yield _sharing_rows(sweep, first)


def _sharing_rows(sweep: Sweep, first: Sweep) -> Sweep:
    """Repeats differ in the rows' roles, so one copy of the values serves them all."""
    problem, kept = sweep.prepared.problem, first.prepared.problem
    if not np.array_equal(problem.raw.values, kept.raw.values, equal_nan=True):
        return sweep  # each repeat draws its own row of each group
    shared = replace(problem, raw=kept.raw)
    return replace(sweep, prepared=replace(sweep.prepared, problem=shared))
