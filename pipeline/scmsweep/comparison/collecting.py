"""From finished runs to the rows of results.parquet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from scmlearn.certificates.goals import Goal
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.selection import Selector as ParsedSelector
from scmlearn.search.selectors import ByCertificate
from scmlearn.search.table import parameter_columns, table_columns
from scmsweep.comparison.baseline_tasks import BaselineTask, stored_outcome
from scmsweep.comparison.config import Selector
from scmsweep.comparison.datasets import blaming
from scmsweep.comparison.index import ListedRun
from scmsweep.comparison.methods import BASELINE, BEST
from scmsweep.errors import IncompleteRunError
from scmsweep.results.collector import Collector, TableRow
from scmsweep.results.run import Run, Selection
from scmsweep.results.user_selectors import UserSelector, parse_selector
from scmsweep.storage.run_store import RunStore
from scmsweep.storage.tasks import Task

_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}
_COLUMNS: dict[str, type] = {
    "dataset": str,
    "repeat": int,
    "learner": str,
    "selector": str,
    **dict.fromkeys(
        ["test_errors", "test_rows", "train_rows", "unused_rows", "regret", "size"], int
    ),
    **dict.fromkeys(["certificate", "bound", "score", "majority_error", "cpu_seconds"], float),
    **dict.fromkeys(["test_positives", "test_false_positives", "test_false_negatives"], int),
    **dict.fromkeys(["goal_bound", *Goal.model_fields], float),
    "fixed_test": bool,
    "winner": str,
    "cell": int,
    "half": int,
    "weight": float,
}


def results_table(rows: Iterable[TableRow], learners: Sequence[AnyLearner]) -> pa.Table:
    """Whatever else the rows hold is left out."""
    known = table_columns(learners)
    parameters = {name: known[name] for each in learners for name in parameter_columns(each)}
    columns = _COLUMNS | parameters | {"C": float, "gamma": float}
    schema = pa.schema([(name, _ARROW_TYPES[kind]) for name, kind in columns.items()])
    return pa.Table.from_pylist(list(rows), schema)


@dataclass
class RunResults:
    listed: ListedRun
    store: RunStore
    notices: list[str] = field(default_factory=list)
    _seconds: dict[str, float] = field(default_factory=dict)  # by task
    _fewest_errors: dict[str, int] = field(default_factory=dict)  # on the test rows, by task

    @property
    def sample(self) -> tuple[str, int | None]:
        """The data set and size of which this run is one repeat."""
        return self.listed.dataset, self.listed.train_rows

    def failed(self, baselines: Sequence[BaselineTask]) -> list[BaselineTask]:
        failures = self.store.failures()
        return [
            each
            for each in baselines
            if each.key in failures and stored_outcome(each.key, self.store) is None
        ]

    def rows(
        self, selectors: Mapping[str, Selector], baselines: Sequence[BaselineTask]
    ) -> list[TableRow]:
        manifest = self.store.manifest
        test = manifest.counts["test"]
        with blaming(str(self.listed)):
            selections = {name: Run(self.store).select(by) for name, by in selectors.items()}
        self.notices += [notice for each in selections.values() for notice in each.notices]
        self._read_shards()
        common = self.store.config.goal.model_dump() | {
            "dataset": self.listed.dataset,
            "repeat": self.listed.repeat,
            "test_rows": test.total,
            "test_positives": test.by_class[1] if manifest.terms.classes == 2 else None,
            "train_rows": manifest.counts["train"].total + manifest.counts["reference"].total,
            "unused_rows": self.listed.unused_rows,
            "majority_error": manifest.promise.guess.error,
            "fixed_test": manifest.fingerprint.test_sha256 is not None,
        }
        swept = [
            self._winner(learner, selection, selectors[name])
            for learner in [*self.store.config.sweep.learners, BEST]
            for name, selection in selections.items()
            if learner == BEST or learner in selection.learners
        ]
        return [row | common for row in [*swept, *self._baselines(baselines)]]

    def _read_shards(self) -> None:
        collector = Collector(self.store)
        for task in self.store.manifest.tasks:
            for shard in collector.shards([task]):
                self._seconds[task.name] = shard.cpu_seconds
                if not task.on_fold and len(errors := shard.table(["test_errors"])["test_errors"]):
                    self._fewest_errors[task.name] = pc.min(errors).as_py()
        collector.require_complete()

    def _winner(self, learner: str, selection: Selection, selector: Selector) -> TableRow:
        row = selection.best if learner == BEST else selection.learners[learner]
        rivals = list(selection.learners) if learner == BEST else [learner]
        tasks = [task for task in self.store.manifest.tasks if task.learner in rivals]
        parsed = parse_selector(selector)
        tasks = [task for task in tasks if _is_read(task, parsed, self.store.manifest.terms.halves)]
        fewest = min(self._fewest_errors[t.name] for t in tasks if t.name in self._fewest_errors)
        return row | {
            "learner": learner,
            "selector": selection.by,
            "winner": row["learner"],
            "bound": row[f"bound_{self.store.config.learner(row['learner']).selection_bound}"],
            "regret": row["test_errors"] - fewest,
            "cpu_seconds": sum(self._seconds[t.name] for t in _needed(tasks, parsed, row)),
        }

    def _baselines(self, baselines: Sequence[BaselineTask]) -> Iterator[TableRow]:
        for each in baselines:
            if (outcome := stored_outcome(each.key, self.store)) is None:
                raise IncompleteRunError(
                    f"{each.name} is missing or damaged in {self.store.folder.shown}. Run the "
                    "same command again."
                )
            yield {"learner": each.name, "selector": BASELINE, **outcome.model_dump()}


def _is_read(task: Task, parsed: ParsedSelector, halves: int) -> bool:
    """Whether the selector looks at this task. A goal's splits are numbered after the halves."""
    if task.half is None:
        return not parsed.needs_goal
    return parsed.needs_goal if task.half >= halves else isinstance(parsed, ByCertificate)


def _needed(tasks: Sequence[Task], parsed: ParsedSelector, winner: TableRow) -> Sequence[Task]:
    """A bound needs no fold. CV needs the folds, and only its winner trained on all the rows."""
    if isinstance(parsed, UserSelector):  # a user's function is handed both
        return tasks
    if not parsed.needs_folds:
        return [task for task in tasks if not task.on_fold]
    return [
        task
        for task in tasks
        if task.on_fold
        or (
            task.learner == winner["learner"]
            and task.first_cell <= winner["cell"] <= task.last_cell
        )
    ]
