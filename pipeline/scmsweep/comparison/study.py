"""One comparison, from its settings to its results."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from scmlearn.basics.wording import counted
from scmlearn.learners.protocol import AnyLearner
from scmsweep.comparison.baselines import BASELINES
from scmsweep.comparison.collecting import collected
from scmsweep.comparison.config import ComparisonConfig, Estimators, old_identities
from scmsweep.comparison.datasets import Sources, blaming, file_name
from scmsweep.comparison.index import Index
from scmsweep.comparison.keeping import held_results, set_results_aside, store_results
from scmsweep.comparison.planning import PlannedRun, plan_runs
from scmsweep.comparison.remaining import Remaining, estimate
from scmsweep.comparison.remembered import Remembered
from scmsweep.comparison.results import Comparison, StoredResults, is_comparison
from scmsweep.comparison.selectors import Selectors
from scmsweep.configuration.config import Config
from scmsweep.configuration.outside import with_classes
from scmsweep.configuration.settings import changed_settings, merged, nested, read_sweep_file
from scmsweep.errors import IncompleteRunError, InputError, SweepError
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.execution.resources import in_gib
from scmsweep.storage.folder import Folder, Location, StorageError
from scmsweep.sweeping.sweep import logged
from scmsweep.text.console import Console, duration

_WARNING = "warning: "  # how a remark that warns begins


def compare(
    sweep: str | os.PathLike[str] | None = None,
    *,
    data: Sources | None = None,
    label: str | int | Sequence[str] | None = None,
    positive: object = None,
    drop: Sequence[str] | None = None,
    learners: Sequence[str | type[AnyLearner]] | None = None,
    selectors: Selectors | None = None,
    baselines: Estimators | Sequence[str] | None = None,
    repeats: int | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    false_negative_cost: float | None = None,
    risk: bool = False,
    settings: Mapping[str, Any] | None = None,
    out: Location | None = None,
    cpus: int | None = None,
    address: str | None = None,
    quiet: bool = False,
) -> Comparison:
    """Sweep each data set on repeated random splits, and compare the selectors and baselines.

    Calling it again resumes it, and reuses every run that is finished.

    Parameters
    ----------
    sweep : str or path, optional
        A sweep file, which may list `[[datasets]]`.
    data : path, DataFrame, or a list or dict of them, optional
        The data sets, in place of the file's. A dict's keys are their names.
    label : str, int or list of str, optional
        The label column. Each of several makes a data set of its own.
    positive : optional
        The positive class.
    drop : list of str, optional
        Columns that are not features.
    learners : list, optional
        Names, and learners of your own as classes or as "module:Class". By default, all of ours.
    selectors : list or dict, optional
        Names such as "cv", and functions as for `Run.select`. A dict gives functions their names,
        and may stand in the list: `["cv", {"occam": occam}]`.
    baselines : dict or list of str, optional
        scikit-learn classifiers by name, which join those of `compare.baselines`. A list of names
        sets that key instead.
    repeats : int, default=10
        The splits of each data set.
    min_sensitivity : float, optional
        A goal in place of the fewest errors: the least share of the positives to find.
    min_specificity : float, optional
        Another goal: the least share of the negatives to leave unflagged.
    false_negative_cost : float, optional
        Another goal: the lowest cost, where a miss costs this many false alarms.
    risk : bool, default=False
        The goal of the best risk score.
    settings : dict, optional
        Overrides the sweep file, as `{"grid.v": 5}`.
    out : str or path, optional
        The folder or URI. By default one under comparisons/.
    cpus : int, optional
        The cores to use. By default all that are allowed.
    address : str, optional
        HOST:PORT of a running Ray cluster, to use instead.
    quiet : bool, default=False
        Keep progress and warnings off stderr.

    Returns
    -------
    Comparison
        What this call asked for. The folder also keeps what earlier calls did.
    """
    estimators = baselines if isinstance(baselines, Mapping) else None
    flags = {
        "data.label": label,
        "data.positive": positive,
        "data.drop": drop,
        "sweep.learners": learners,
        "compare.selectors": [selectors] if isinstance(selectors, Mapping) else selectors,
        "compare.baselines": baselines if estimators is None else None,
        "compare.repeats": repeats,
        "goal.min_sensitivity": min_sensitivity,
        "goal.min_specificity": min_specificity,
        "goal.false_negative_cost": false_negative_cost,
        "goal.risk": risk or None,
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
    notices: list[tuple[str, str]]  # a data set, and what of it is left out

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
        config = config.settled_by([run.sweep.config for run in plan.runs])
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
        settings = with_classes(settings)
        if out is not None:
            folder = Folder(out)
            study = cls.from_settings(settings, data, estimators, Remembered.by(folder))
            if is_comparison(folder):
                with suppress(InputError):  # the settings need not be valid without the folder's
                    study = study._noting_inherited(ComparisonConfig.from_settings(settings, data))
            return study, folder
        older = (_default_folder(sweep_file, identity) for identity in old_identities(settings))
        for folder in filter(is_comparison, older):
            # This name stands for the sweep's settings alone, so it remembers no others.
            remembered = Remembered.by(folder).of_the_sweep()
            return cls.from_settings(settings, data, estimators, remembered), folder
        study = cls.from_settings(settings, data, estimators)
        return study, study.folder(None, sweep_file)

    def _noting_inherited(self, asked: ComparisonConfig) -> Self:
        datasets = {each.name or file_name(each.table): each for each in asked.datasets}

        def noted(run: PlannedRun) -> PlannedRun:
            if run.listed.repeat or (dataset := datasets.get(run.listed.dataset)) is None:
                return run
            own = asked.run_settings(dataset, 0, run.listed.train_rows)
            return replace(run, sweep=run.sweep.noting_inherited(lambda: Config.from_settings(own)))

        return replace(self, runs=list(map(noted, self.runs)))

    def folder(self, out: Location | None, sweep_file: Location | None = None) -> Folder:
        return _default_folder(sweep_file, self.config.identity) if out is None else Folder(out)

    def placed(self, placement: Placement) -> Placement:
        """In threads, if every run would be."""
        return min((run.sweep.placed(placement) for run in self.runs), key=lambda p: p.threads)

    def run(self, folder: Folder, placement: Placement, console: Console) -> Comparison:
        placement = self.placed(placement)
        remaining = self.survey(folder, placement, console)
        self.index.write(folder)
        with logged(folder, console):
            console.say(self.outline(remaining, folder, placement))
            jobs = list(self.jobs(remaining, folder))
            for each in {r.run.listed.dataset: r for r in remaining if r.tasks}.values():
                each.run.sweep.compile(placement, console)
            if jobs:
                set_results_aside(folder)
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
            baselines=tuple(each.name for each in baselines if each.name in BASELINES),
            estimators={each.name: each.key for each in baselines if each.key != each.name},
            settings=self.config.resolved,
            runs=tuple(run.listed for run in self.runs),
        )

    def survey(self, folder: Folder, placement: Placement, console: Console) -> list[Remaining]:
        """Say how the data was read, and refuse what cannot be done here. Nothing is written."""
        self._require_same_settings(folder)
        for line in self._remarks():
            console.say(line)
        for dataset, notice in self.notices:
            console.say(f"note: {dataset} is {notice}")
        remaining = [Remaining.found(run, self.config.baselines, folder) for run in self.runs]
        for each in remaining:
            with blaming(f'data set "{each.run.listed.dataset}"'):
                each.require_memory(placement)
        return remaining

    def _require_same_settings(self, folder: Folder) -> None:
        """Other data sets' runs would not notice other settings, yet they would share a table."""
        if not is_comparison(folder) or held_results(folder) is None:
            return
        if changes := changed_settings(Index.read(folder).settings, self.config.resolved):
            raise InputError(
                f"{folder.shown} holds another comparison: {'; '.join(changes)}. Use a new folder "
                "with --out."
            )

    def _first_runs(self) -> dict[str, PlannedRun]:
        """Each data set's first repeat, at its largest size."""
        return {run.listed.dataset: run for run in self.runs if run.listed.repeat == 0}

    def _remarks(self) -> Iterator[str]:
        """How each data set was read. What several have in common is said once."""
        datasets: dict[str, list[str]] = {}
        for dataset, run in self._first_runs().items():
            for line in run.sweep.prepared.remarks:
                datasets.setdefault(line, []).append(dataset)
        return (f"[{', '.join(names)}] {line}" for line, names in datasets.items())

    def jobs(self, remaining: Sequence[Remaining], folder: Folder) -> Iterator[Job]:
        """Run by run, so that the cluster needs few runs' rows at a time."""
        for each in remaining:
            for job in each.jobs(folder):
                yield replace(job, name=f"{each.run.listed}: {job.name}")

    def collect(self, folder: Folder, console: Console) -> Comparison:
        """Select every run's winners, and write the folder's tables."""
        console.say(f"Selecting the winners of {counted(len(self.runs), 'run')}")
        table, gaps = collected(self.runs, self.config, folder)
        warnings = {
            dataset: [
                line.removeprefix(_WARNING)
                for line in run.sweep.prepared.remarks
                if line.startswith(_WARNING)
            ]
            for dataset, run in self._first_runs().items()
        }
        for dataset, line in [*self.notices, *gaps]:
            warnings.setdefault(dataset, []).append(line)
        for dataset, gap in gaps:
            console.say(f"note: in {dataset}, {gap}")
        results = StoredResults(table, warnings)
        store_results(folder, results, console)
        return results.opened(folder)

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
