"""One comparison, from its settings to its results."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from scmlearn.basics.wording import counted
from scmsweep.comparison.collecting import RunResults, results_table
from scmsweep.comparison.config import ComparisonConfig, Estimators, Selector, old_identities
from scmsweep.comparison.datasets import Sources, blaming
from scmsweep.comparison.exports import exported
from scmsweep.comparison.index import Index, forget_results
from scmsweep.comparison.planning import PlannedRun, plan_runs
from scmsweep.comparison.remaining import Remaining, estimate
from scmsweep.comparison.remembered import Remembered
from scmsweep.comparison.results import RESULTS, Comparison, is_comparison
from scmsweep.configuration.settings import merged, nested, read_sweep_file
from scmsweep.errors import IncompleteRunError, SweepError
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.execution.resources import in_gib
from scmsweep.storage.folder import Folder, Location, StorageError
from scmsweep.storage.run_store import RunStore
from scmsweep.sweeping.sweep import logged
from scmsweep.text.console import Console, duration


def compare(
    sweep: str | os.PathLike[str] | None = None,
    *,
    data: Sources | None = None,
    label: str | int | None = None,
    positive: object = None,
    drop: Sequence[str] | None = None,
    learners: Sequence[str] | None = None,
    selectors: Sequence[Selector] | None = None,
    baselines: Estimators | Sequence[str] | None = None,
    repeats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: Location | None = None,
    cpus: int | None = None,
    address: str | None = None,
    quiet: bool = False,
) -> Comparison:
    """Run or resume a comparison. The arguments are those of `scmsweep compare`.

    `data` is a path or a DataFrame, a list of them, or a dict of them by name. `selectors` holds
    names, or functions as for `Run.select`. `baselines` is a dict of scikit-learn classifiers by
    name, which join those of `compare.baselines`; a list of names sets that key instead.
    `settings` overrides the sweep file, as {"grid.v": 5}.
    """
    estimators = baselines if isinstance(baselines, Mapping) else None
    flags = {
        "data.label": label,
        "data.positive": positive,
        "data.drop": drop,
        "sweep.learners": learners,
        "compare.selectors": [selectors] if callable(selectors) else selectors,
        "compare.baselines": baselines if estimators is None else None,
        "compare.repeats": repeats,
    }
    placement = Placement(cpus, address)
    given = merged(read_sweep_file(sweep), nested(flags), nested(settings or {}))
    study, folder = Study.with_folder(given, out, sweep, data, estimators)
    return study.run(folder, placement, Console(quiet))


@dataclass(frozen=True)
class Study:
    """A comparison that is read, checked and planned. Nothing has been written or started yet."""

    config: ComparisonConfig
    runs: list[PlannedRun]
    notices: list[str]

    @classmethod
    def from_settings(
        cls,
        settings: Mapping[str, Any],
        data: Sources | None = None,
        estimators: Estimators | None = None,
        remembered: Remembered | None = None,
    ) -> Self:
        config = ComparisonConfig.from_settings(settings, data, estimators, remembered)
        plan = plan_runs(config)
        return cls(config, plan.runs, plan.notices)

    @classmethod
    def with_folder(
        cls,
        settings: Mapping[str, Any],
        out: Location | None,
        sweep_file: Location | None = None,
        data: Sources | None = None,
        estimators: Estimators | None = None,
    ) -> tuple[Self, Folder]:
        """If the folder holds a comparison, its settings stand in for the defaults."""
        if out is not None:
            folder = Folder(out)
            return cls.from_settings(settings, data, estimators, Remembered.by(folder)), folder
        older = (_default_folder(sweep_file, identity) for identity in old_identities(settings))
        for folder in filter(is_comparison, older):
            # This name stands for the sweep's settings alone, so it remembers no others.
            remembered = Remembered(Remembered.by(folder).shared)
            return cls.from_settings(settings, data, estimators, remembered), folder
        study = cls.from_settings(settings, data, estimators)
        return study, study.folder(None, sweep_file)

    def folder(self, out: Location | None, sweep_file: Location | None = None) -> Folder:
        return _default_folder(sweep_file, self.config.identity) if out is None else Folder(out)

    def run(self, folder: Folder, placement: Placement, console: Console) -> Comparison:
        remaining = self.survey(folder, placement, console)
        self.index.write(folder)
        with logged(folder, console):
            console.say(self.outline(remaining, folder, placement))
            jobs = list(self.jobs(remaining, folder))
            for each in {r.run.listed.dataset: r for r in remaining if r.tasks}.values():
                each.run.sweep.compile(placement, console)
            if jobs:
                forget_results(folder)
            try:
                execute(jobs, placement, console)
            except StorageError:
                raise
            except SweepError:
                # A baseline that raises must not cost the other methods their results.
                with suppress(IncompleteRunError):
                    self.collect(folder, console)
                raise
            return self.collect(folder, console)

    @property
    def index(self) -> Index:
        baselines = self.config.baselines
        return Index(
            selectors=tuple(self.config.selectors),
            baselines=tuple(each.name for each in baselines if each.key == each.name),
            estimators={each.name: each.key for each in baselines if each.key != each.name},
            settings=self.config.resolved,
            runs=tuple(run.listed for run in self.runs),
        )

    def survey(self, folder: Folder, placement: Placement, console: Console) -> list[Remaining]:
        """Say how the data was read, and refuse what cannot be done here. Nothing is written."""
        largest = {run.listed.dataset: run for run in self.runs if run.listed.repeat == 0}
        for dataset, run in largest.items():
            for line in run.sweep.prepared.remarks:
                console.say(f"[{dataset}] {line}")
        for notice in self.notices:
            console.say(f"note: {notice}")
        remaining = [Remaining.found(run, self.config.baselines, folder) for run in self.runs]
        for each in remaining:
            with blaming(f'data set "{each.run.listed.dataset}"'):
                each.require_memory(placement)
        return remaining

    def jobs(self, remaining: Sequence[Remaining], folder: Folder) -> Iterator[Job]:
        """Run by run, so that the cluster needs few runs' rows at a time."""
        for each in remaining:
            for job in each.jobs(folder):
                yield replace(job, name=f"{each.run.listed}: {job.name}")

    def collect(self, folder: Folder, console: Console) -> Comparison:
        by_name = {each.name: each for run in self.runs for each in run.sweep.config.learners}
        learners, parts = list(by_name.values()), []
        console.say(f"Selecting the winners of {counted(len(self.runs), 'run')}")
        runs = [RunResults(r.listed, RunStore.open(r.listed.folder(folder))) for r in self.runs]
        # A mean over only the splits on which a baseline ran could not be set beside the others.
        failed = {(r.sample, each.name) for r in runs for each in r.failed(self.config.baselines)}
        notices = {
            f"{name} failed on {dataset}, and the results leave it out there."
            for (dataset, _), name in failed
        }
        for results in runs:
            baselines = [b for b in self.config.baselines if (results.sample, b.name) not in failed]
            rows = results.rows(self.config.selectors, baselines)
            parts.append(results_table(rows, learners))
            notices.update(results.notices)
        for notice in sorted(notices):
            console.say(f"note: {notice}")
        table, sink = pa.concat_tables(parts).combine_chunks(), pa.BufferOutputStream()
        pq.write_table(table, sink)
        comparison = Comparison(folder.shown, table.to_pandas())
        # The results come last, since they mark the comparison as complete.
        for name, content in (exported(comparison) | {RESULTS: sink.getvalue()}).items():
            folder.write(name, bytes(content))
        return comparison

    @property
    def tasks(self) -> int:
        return sum(run.listed.tasks + len(self.config.baselines) for run in self.runs)

    def outline(self, remaining: Sequence[Remaining], folder: Folder, placement: Placement) -> str:
        """One line on the work that is left."""
        sizes = {run.listed.train_rows for run in self.runs} - {None}
        line = (
            f"{folder.shown}: {counted(len(self.config.datasets), 'data set')} × "
            f"{counted(len(sizes), 'size') + ' × ' if sizes else ''}"
            f"{counted(self.config.repeats, 'repeat')} in {counted(self.tasks, 'task')}"
        )
        if not (left := sum(map(len, remaining))):
            return f"{line}, all done already"
        if left < self.tasks:
            line += f", resuming with {left:,} left"
        guess = estimate(remaining, placement)
        if placement.address is not None:
            return f"{line}; about {duration(guess.cpu_seconds)} of CPU time"
        return (
            f"{line}; about {duration(guess.seconds)} and {in_gib(guess.memory)} on "
            f"{counted(placement.local_cpus, 'core')}"
        )


def _default_folder(sweep_file: Location | None, identity: str) -> Folder:
    return Folder(f"comparisons/{Path(sweep_file or 'compare').stem}-{identity}")
