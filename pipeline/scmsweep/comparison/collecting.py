"""From finished runs to the rows of results.parquet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.goals import Aim, Goal, GoalPlan
from scmlearn.data.draws import Role
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.selection import Selector as ParsedSelector
from scmlearn.search.selectors import ByCertificate
from scmlearn.search.table import parameter_columns, table_columns
from scmsweep.comparison.baseline_tasks import BaselineTask, stored_outcome
from scmsweep.comparison.baselines import majority
from scmsweep.comparison.config import ComparisonConfig
from scmsweep.comparison.datasets import blaming
from scmsweep.comparison.methods import BASELINE, BEST
from scmsweep.comparison.outcome import Rules
from scmsweep.comparison.planning import PlannedRun
from scmsweep.comparison.ranking import ranking_figures
from scmsweep.comparison.repeating import Repeater
from scmsweep.comparison.selectors import Selector
from scmsweep.errors import IncompleteRunError, NothingQualifiesError
from scmsweep.results.collector import Collector, TableRow
from scmsweep.results.run import Run, Selection
from scmsweep.results.user_selectors import UserSelector, parse_selector
from scmsweep.storage.folder import Folder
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
    "risk": bool,
    **dict.fromkeys(["test_auc", "auc_bound", "skill"], float),
    "fixed_test": bool,
    "winner": str,
    "cell": int,
    "half": int,
    "weight": float,
    "majority_test_error": float,
    "pursues_goal": bool,
}


def results_table(rows: Iterable[TableRow], learners: Sequence[AnyLearner]) -> pa.Table:
    """Whatever else the rows hold is left out."""
    known = table_columns(learners)
    parameters = {name: known[name] for each in learners for name in parameter_columns(each)}
    columns = _COLUMNS | parameters | {"C": float, "gamma": float, "command": str}
    schema = pa.schema([(name, _ARROW_TYPES[kind]) for name, kind in columns.items()])
    return pa.Table.from_pylist(list(rows), schema)


def collected(
    runs: Sequence[PlannedRun], config: ComparisonConfig, folder: Folder
) -> tuple[pa.Table, list[tuple[str, str]]]:
    """The results of all the runs, and warnings, each with its data set."""
    learners = list({each.name: each for r in runs for each in r.sweep.config.learners}.values())
    samples: dict[tuple[str, int | None], list[RunResults]] = {}
    for run in runs:
        store = RunStore.open(run.listed.folder(folder))
        store.problem = run.sweep.prepared.problem  # reading it back would hold a copy for each run
        results = RunResults(run, store)
        samples.setdefault((run.listed.dataset, run.listed.train_rows), []).append(results)
    parts, warnings = [], []
    for (dataset, size), repeats in samples.items():
        rows = [row for results in repeats for row in results.rows(config)]
        # A mean over only the splits on which a method ran could not be set beside the others.
        splits = Counter((row["learner"], row["selector"]) for row in rows)
        whole = [row for row in rows if splits[row["learner"], row["selector"]] == len(repeats)]
        parts.append(results_table(whole, learners))
        at_size = f" at {size:,} rows" if size else ""
        gaps = Counter(gap for results in repeats for gap in results.gaps)
        warnings += [
            (dataset, f"on {count} of {counted(len(repeats), 'split')}{at_size}, {gap}")
            for gap, count in gaps.items()
        ]
    table = pa.concat_tables(parts).combine_chunks()
    if not len(table):
        raise NothingQualifiesError(f"no method has a result. In {', '.join(warnings[0])}")
    return table, warnings


@dataclass
class RunResults:
    run: PlannedRun
    store: RunStore
    gaps: list[str] = field(default_factory=list)  # the methods that have no result of their own
    _seconds: dict[str, float] = field(default_factory=dict)  # by task
    _fewest_errors: dict[str, int] = field(default_factory=dict)  # on the test rows, by task

    def rows(self, config: ComparisonConfig) -> list[TableRow]:
        self._read_shards()
        with blaming(str(self.run.listed)):
            winners = {name: self._winners(name, by) for name, by in config.selectors.items()}
        swept = [
            by_learner[learner] | {"learner": learner, "selector": name}
            for learner in [*self.store.config.sweep.learners, BEST]
            for name, by_learner in winners.items()
            if learner in by_learner
        ]
        common, repeater = self._common(), Repeater(self.run, config.selectors)
        return [
            row | common | {"command": repeater.command(row["learner"], row["selector"])}
            for row in [*swept, *self._baselines(config.baselines)]
        ]

    def _common(self) -> TableRow:
        manifest, listed = self.store.manifest, self.run.listed
        test, commonest = manifest.counts["test"], np.argmax(manifest.known_by_class)
        return self.store.config.goal.model_dump() | {
            "dataset": listed.dataset,
            "repeat": listed.repeat,
            "test_rows": test.total,
            "test_positives": test.by_class[1] if manifest.terms.classes == 2 else None,
            "train_rows": manifest.known_rows,
            "unused_rows": listed.unused_rows,
            "majority_error": manifest.wording.guess.error,
            "majority_test_error": 1 - test.by_class[commonest] / test.total,
            "fixed_test": manifest.fingerprint.test_sha256 is not None,
        }

    def _winners(self, name: str, selector: Selector) -> dict[str, TableRow]:
        """By learner, with the best of them. A goal that nothing meets is met by a constant."""
        parsed = parse_selector(selector)
        goal = _plan_of(parsed, self.store.manifest.terms)
        try:
            selection = Run(self.store).select(selector)
        except NothingQualifiesError:
            winners = {}
        else:
            winners = {n: self._winner(n, selection, parsed) for n in [*selection.learners, BEST]}
            if goal is not None and goal.risk:  # one learner makes all the risk scores
                ranking = self._ranking(selection)
                winners = {learner: row | ranking for learner, row in winners.items()}
        if goal is not None:
            for learner in (each for each in [*goal.learners, BEST] if each not in winners):
                winners[learner] = self._constant()
                if learner != BEST:
                    self.gaps.append(
                        f"no classifier of {learner} meets the goal, so {learner}/{name} counts "
                        "as the constant that serves it best."
                    )
        elif not winners:
            self.gaps.append(f"nothing qualifies under {name}, so it is left out there.")
        else:
            self.gaps += [
                f"{learner} has no score under {name}, so it is left out there."
                for learner in self.store.config.sweep.learners
                if learner not in winners
            ]
        pursues_goal = goal is not None and goal is self.store.manifest.terms.goal
        return {n: row | {"pursues_goal": pursues_goal} for n, row in winners.items()}

    def _ranking(self, selection: Selection) -> TableRow:
        problem, fitted = self.run.sweep.prepared.problem, selection.model._predictor.fitted
        test = problem.raw.take(problem.roles.rows(Role.TEST))
        return ranking_figures(problem, np.asarray(fitted.score(test)), fitted.probability(test))

    def _constant(self) -> TableRow:
        return majority(self.run.sweep.prepared.problem, Rules()).model_dump()

    def _read_shards(self) -> None:
        collector = Collector(self.store)
        for task in self.store.manifest.tasks:
            for shard in collector.shards([task]):
                self._seconds[task.name] = shard.cpu_seconds
                if not task.on_fold and len(errors := shard.table(["test_errors"])["test_errors"]):
                    self._fewest_errors[task.name] = pc.min(errors).as_py()
        collector.require_complete()

    def _winner(self, learner: str, selection: Selection, parsed: ParsedSelector) -> TableRow:
        row = selection.best if learner == BEST else selection.learners[learner]
        rivals = list(selection.learners) if learner == BEST else [learner]
        tasks = [task for task in self.store.manifest.tasks if task.learner in rivals]
        tasks = [task for task in tasks if _is_read(task, parsed, self.store.manifest.terms)]
        fewest = min(self._fewest_errors[t.name] for t in tasks if t.name in self._fewest_errors)
        return row | {
            "winner": row["learner"],
            "bound": row[
                f"bound_{self.store.config.learner(row['learner']).traits.selection_bound}"
            ],
            "regret": row["test_errors"] - fewest,
            "cpu_seconds": sum(self._seconds[t.name] for t in _needed(tasks, parsed, row)),
        }

    def _baselines(self, baselines: Sequence[BaselineTask]) -> Iterator[TableRow]:
        for each in baselines:
            if (outcome := stored_outcome(each.key, self.store)) is not None:
                yield {"learner": each.name, "selector": BASELINE, **outcome.model_dump()}
            elif each.key in self.store.failures():
                self.gaps.append(f"{each.name} failed, so it is left out there.")
            else:
                raise IncompleteRunError(
                    f"{each.name} is missing or damaged in {self.store.folder.shown}. Run the "
                    "same command again."
                )


def _plan_of(parsed: ParsedSelector, terms: Terms) -> GoalPlan | None:
    """The goal that a selector is for, or the risk score of a run with no goal."""
    return (terms.goal or terms.risk) if parsed.needs_goal or parsed.needs_risk_score else None


def _is_read(task: Task, parsed: ParsedSelector, terms: Terms) -> bool:
    """Whether the selector looks at this task."""
    plan = _plan_of(parsed, terms)
    if task.half is None:
        return plan is None
    aim = Budget(terms).track_of(task.half).aim
    return aim is plan.aim if plan else aim is Aim.ERROR and isinstance(parsed, ByCertificate)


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
