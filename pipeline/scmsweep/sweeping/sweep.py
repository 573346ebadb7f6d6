"""One sweep, from its settings to a finished run folder."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmlearn.search.compiling import Rehearsal
from scmlearn.search.halves import candidate_columns
from scmlearn.search.table import table_columns
from scmsweep.configuration.config import Config
from scmsweep.configuration.outside import with_classes
from scmsweep.configuration.settings import merged, nested, over_remembered
from scmsweep.errors import InputError, SweepError
from scmsweep.execution import resources
from scmsweep.execution.compiling import compile_kernels, compiling_on_demand
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.reading import Data, Matrix, builtin, has_features_in_rows
from scmsweep.storage.documents import digest
from scmsweep.storage.folder import Folder, Location, StorageError
from scmsweep.storage.log import Log
from scmsweep.storage.manifest import Manifest
from scmsweep.storage.old_formats.settings import old_resolutions
from scmsweep.storage.run_store import DRAFT, MANIFEST, RunStore
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task
from scmsweep.sweeping.best_so_far import BestSoFar
from scmsweep.sweeping.inherited import noting_inherited
from scmsweep.sweeping.planning import in_reserve, in_sending_order, likeliest_winners, plan
from scmsweep.sweeping.preparation import Prepared, prepare_rows
from scmsweep.sweeping.worker import TrainShard, new_rehearsals
from scmsweep.text.console import Console, duration


@dataclass(frozen=True)
class Sweep:
    """A sweep that is read, checked and planned. Nothing has been written or started yet."""

    config: Config
    prepared: Prepared
    manifest: Manifest

    @classmethod
    def from_settings(
        cls,
        settings: Mapping[str, Any],
        data: Data | None = None,
        test: Data | None = None,
        console: Console | None = None,
    ) -> Self:
        """`data` and `test` stand in for the settings' paths."""
        config = config_for(settings, data, test)
        source = data if data is not None else str(config.data.path)
        test = test if test is not None else config.data.test
        with (console or Console(quiet=True)).waiting("reading the table"):
            config = config.with_data(features_in_rows=has_features_in_rows(source, config.data))
            prepared = prepare_rows(config, source, test, console)
        config, name = prepared.config, data_name(source, prepared)
        tasks = plan(config.learners, prepared.problem, config.sweep.quick)
        return cls(config, prepared, Manifest.describing(prepared.provenance, config, tasks, name))

    @classmethod
    def with_folder(
        cls,
        settings: Mapping[str, Any],
        out: Location | None,
        data: Data | None = None,
        test: Data | None = None,
        console: Console | None = None,
    ) -> tuple[Self, Folder]:
        """If the folder holds a run, that run's settings stand in for the defaults."""
        settings = with_classes(settings)
        if out is None:
            sweep = cls.from_settings(settings, data, test, console)
            name, older = sweep.manifest.data_name, old_resolutions(settings, sweep.config)
            folders = (default_folder(name, resolved) for resolved in older)
            if (folder := next((f for f in folders if f.read(MANIFEST)), None)) is None:
                return sweep, sweep.folder(None)
        else:
            folder = Folder(out)
        if not (folder.read(MANIFEST) or folder.read(DRAFT)):
            return cls.from_settings(settings, data, test, console), folder
        remembered = over_remembered(settings, RunStore.open(folder).manifest.config)
        sweep = cls.from_settings(remembered, data, test, console)
        if out is not None:
            sweep = sweep.noting_inherited(partial(config_for, settings, data, test))
        return sweep, folder

    def noting_inherited(self, asked: Callable[[], Config]) -> Self:
        return replace(self, prepared=noting_inherited(self.prepared, asked))

    def folder(self, out: Location | None) -> Folder:
        if out is None:
            return default_folder(self.manifest.data_name, self.manifest.config)
        return Folder(out)

    def run(self, folder: Folder, placement: Placement, console: Console) -> RunStore:
        placement = self.placed(placement)
        for line in self.prepared.remarks:
            console.say(line)
        if folder.read(MANIFEST) is None:  # a refusal then leaves no folder behind
            self.require_memory(placement)
        with console.waiting("storing the rows"):
            store = self.open(folder)
        with logged(folder, console), ExitStack() as stack:
            with console.waiting("checking the stored tasks"):
                tasks = store.inventory().unfinished
                best = BestSoFar(store, tasks)
            self.require_memory(placement, tasks)
            console.say(self.outline(tasks, folder, placement))
            reserve = self._in_reserve(tasks)
            first = [task for task in tasks if task not in reserve]
            compiling = partial(self._see_to_kernels, tasks, placement, console, stack)
            urgent = len(likeliest_winners(first, store.manifest.terms))
            run = partial(execute, placement=placement, console=console, news=best.news)
            try:
                run(self.jobs(store, first, best), beforehand=compiling, urgent=urgent)
                if reserve:
                    run(_still_needed(self.jobs(store, reserve), best, console))
            except (KeyboardInterrupt, SweepError):
                for line in best.advice():
                    console.say(line)
                raise
        return store

    def placed(self, placement: Placement) -> Placement:
        """Packed rows are searched by kernels that run side by side in threads, on one copy.

        A quick run has threads too, since starting Ray would take longer than its tasks.
        """
        packed = isinstance(self.prepared.problem.raw, BitRows)
        return replace(placement, threads=packed or self.config.sweep.quick)

    def estimate(self, tasks: Sequence[Task], placement: Placement) -> resources.Estimate:
        guess, raw = estimate(tasks, self.placed(placement)), self.prepared.problem.raw
        return (
            replace(guess, memory=guess.memory + raw.bytes) if isinstance(raw, BitRows) else guess
        )

    def open(self, folder: Folder) -> RunStore:
        return RunStore.open_or_create(folder, self.manifest, self.prepared.problem)

    def unfinished(self, folder: Folder) -> Sequence[Task]:
        """The tasks that a run in this folder would do. Nothing is written."""
        if folder.read(MANIFEST) is None:
            return self.manifest.tasks
        store = RunStore.open(folder)
        store.require_same_run(self.manifest)
        return store.inventory().unfinished

    def jobs(
        self, store: RunStore, tasks: Sequence[Task], best: BestSoFar | None = None
    ) -> list[Job]:
        def keep(task: Task, content: bytes) -> None:
            store.write_shard(task, content)
            if best is not None:
                best.add(task, Shard(content))

        store.forget_failures()
        types = table_columns(self.config.learners)
        half_types = candidate_columns(self.config.learners, store.manifest.terms)
        return [
            Job(
                name=str(task),
                work=TrainShard(
                    learner=self.config.learner(task.learner),
                    task=task,
                    column_types=types if task.half is None else half_types,
                    seal_name=store.seal_name(store.shard_name(task)),
                    run_id=store.manifest.run_id,
                ),
                shared=self.prepared.problem,
                seconds=task.seconds,
                memory=task.memory,
                store=partial(keep, task),
                fail=partial(store.write_failure, task),
            )
            for task in in_sending_order(tasks, store.manifest.terms)
        ]

    def compile(
        self, placement: Placement, console: Console, tasks: Sequence[Task] | None = None
    ) -> None:
        """Fill the kernels' cache for these tasks, or for all, before local workers start."""
        if placement.address is None:
            needed = self._rehearsals(tasks or self.manifest.tasks)
            compile_kernels(needed, placement.local_cpus, console)

    def _in_reserve(self, tasks: Sequence[Task]) -> list[Task]:
        return in_reserve(tasks, self.manifest.terms) if self.config.sweep.quick else []

    def _see_to_kernels(
        self, tasks: Sequence[Task], placement: Placement, console: Console, stack: ExitStack
    ) -> None:
        """A quick run's tasks compile what they lack as they go, until the stack closes."""
        if self.config.sweep.quick and placement.in_process:
            needed = self._rehearsals(tasks)
            stack.enter_context(compiling_on_demand(needed, placement.local_cpus, console))
        else:
            self.compile(placement, console, tasks)

    def _rehearsals(self, tasks: Sequence[Task]) -> list[Rehearsal]:
        run_id, problem = self.manifest.run_id, self.prepared.problem
        kinds = {(t.learner, t.half is None): t for t in tasks}
        return [
            rehearsal
            for task in kinds.values()
            for rehearsal in new_rehearsals(
                run_id, self.config.learner(task.learner), problem, task
            )
        ]

    def require_memory(self, placement: Placement, tasks: Sequence[Task] | None = None) -> None:
        tasks = self.manifest.tasks if tasks is None else tasks
        largest = max(tasks, key=lambda task: task.memory, default=None)
        if largest and not placement.address and largest.memory > resources.memory_for_tasks():
            learner = self.config.learner(largest.learner)
            setting = (
                learner.traits.memory_grows_with
                and f"{learner.section}.{learner.traits.memory_grows_with}"
            )
            raise InputError(
                f"a task of {largest.learner} needs about {resources.in_gib(largest.memory)} of "
                f"memory, and this machine has {resources.in_gib(resources.memory_for_tasks())} "
                f"for it. Lower {setting or 'the number of rows or columns'}."
            )

    def outline(self, tasks: Sequence[Task], folder: Folder, placement: Placement) -> str:
        """One line on the work that is left."""
        # A run keeps the plan that it began with, even if this version would cut it otherwise.
        planned = (RunStore.open(folder) if folder.read(MANIFEST) else self).manifest.tasks
        line = counted(len(planned), "task")
        if classifiers := sum(task.rows for task in planned):
            line = f"{counted(classifiers, 'classifier')} in {line}"
        line = f"{folder.shown}: {line}"
        if not tasks:
            return f"{line}, all done already"
        if len(tasks) < len(planned):
            line += f", resuming with {len(tasks):,} left"
        if reserve := self._in_reserve(tasks):
            line += f", {len(reserve):,} of them for a risk score if one is needed"
        guess = self.estimate(tasks, placement)
        if placement.address is not None:
            return f"{line}; about {duration(guess.cpu_seconds)} of CPU time"
        return (
            f"{line}; about {duration(guess.seconds)} and {resources.in_gib(guess.memory)} on "
            f"{counted(placement.local_cpus, 'core')}"
        )


def _still_needed(reserve: list[Job], best: BestSoFar, console: Console) -> list[Job]:
    """The risk score's jobs. If it would not be shown, they are stored as empty instead."""
    if not best.is_far_ahead_of_the_majority():
        console.say("No model is far ahead of the majority class, so a risk score is made too.")
        return reserve
    console.say("No risk score is needed here. --risk asks for one.")
    for job in reserve:
        assert isinstance(job.work, TrainShard)
        job.store(job.work.empty())
    return []


def estimate(tasks: Sequence[Task], placement: Placement) -> resources.Estimate:
    costs = [(task.seconds, task.memory) for task in tasks]
    return resources.estimate(costs, placement.local_cpus, placement.threads)


@contextmanager
def logged(folder: Folder, console: Console) -> Iterator[None]:
    """Keep what the console says, and how the work ends, in the folder's log."""
    log = Log(folder)
    console.keep_log(log.add)
    try:
        yield
    except StorageError:  # the log cannot be written either, and trying would delay the message
        raise
    except BaseException as error:
        ending = "interrupted" if isinstance(error, KeyboardInterrupt) else f"error: {error}"
        log.add(ending, last=True)
        raise
    log.add("finished", last=True)


def config_for(settings: Mapping[str, Any], data: Data | None, test: Data | None) -> Config:
    settings = merged(settings, nested({"data.path": _path(data), "data.test": _path(test)}))
    table = settings.get("data", {})
    if data is None and isinstance(table, dict) and "path" not in table:
        if table.get("label", builtin.LABEL) != builtin.LABEL:
            raise InputError("a label is given, but no table. Give one with --data FILE.")
        settings = merged(settings, {"data": {"path": builtin.PATH}})
    return Config.from_settings(settings)


def default_folder(name: str, resolved: object) -> Folder:
    return Folder(f"runs/{name}-{digest(resolved)[:8]}")


def _path(source: Data | None) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def data_name(source: Data, prepared: Prepared) -> str:
    if not isinstance(source, str | os.PathLike):
        kind = "matrix" if isinstance(source, Matrix) else "frame"
        return f"{kind}-{prepared.provenance.fingerprint.sha256[:8]}"
    stem = Path(os.fspath(source).removeprefix("builtin:")).name.partition(".")[0]
    return re.sub(r"[^\w-]+", "-", stem).strip("-")[:60] or "data"
