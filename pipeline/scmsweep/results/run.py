"""A run folder, opened for reading: its table, its winners and their models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import pyarrow as pa

from scmlearn.claims.class_errors import ClassErrors
from scmlearn.claims.promise import Promise
from scmlearn.search.per_class import class_errors
from scmlearn.search.selection import select
from scmlearn.search.table import table_columns
from scmlearn.search.winners import Winner
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError, NothingQualifiesError
from scmsweep.models.model import Model
from scmsweep.models.model_file import ModelFile
from scmsweep.models.predictor import Predictor
from scmsweep.models.wide import equivalents_of, save_equivalents
from scmsweep.results.collector import Collector, TableRow
from scmsweep.results.user_selectors import UserScore, parse_selector, selector_name
from scmsweep.storage.folder import Folder, Location
from scmsweep.storage.run_store import RunStore


def open_run(path: Location) -> "Run":
    """Open a run folder, or its URI. This needs no Ray and no input file."""
    return Run(RunStore.open(Folder(path)))


def decode(store: RunStore, row: TableRow) -> Predictor:
    """The model of a winner, or of any row of the table that was trained on all m rows."""
    learner, problem = store.config.learner(row["learner"]), store.problem
    decoded = Winner.of(row).decoded(learner, problem, Collector(store))
    return Predictor(
        ModelFile.describing(learner, row, decoded, store.manifest.provenance, problem)
    )


@dataclass(frozen=True)
class Selection:
    """`best` and each of `learners` is a winner's table row, plus `cv_errors` and `score`."""

    by: str
    delta: float
    certified: bool
    partial: bool  # whether shards were missing
    best: TableRow
    learners: dict[str, TableRow]
    notices: list[str]
    _run: "Run" = field(repr=False)
    _by_class: ClassErrors | None = field(repr=False)

    @cached_property
    def model(self) -> Model:
        return Model(decode(self._run._store, self.best))

    def save_equivalents(self, path: Location) -> int:
        """Write all the columns that split the training rows as one of the model's does, as CSV.

        It returns their number. The model itself lists only some of them.
        """
        model, store = self.model._predictor, self._run._store
        if store.config.data.packed is None:
            raise InputError(
                "equivalents are found only in tables of 0s and 1s that came as a matrix, with "
                f"features in rows or under data.packed, and {store.folder.shown} holds another."
            )
        found = equivalents_of(model.form, model.file.split, store.manifest, store.problem)
        return save_equivalents(found, path)

    @property
    def _promise(self) -> Promise:
        """The model's, or the bounds for each class if they were asked for."""
        own = self.model._predictor.file.promise
        return own if self._by_class is None else Promise([self._by_class], own.words)


class Run:
    def __init__(self, store: RunStore) -> None:
        self._store = store

    def __repr__(self) -> str:
        return f"scmsweep.open_run({self.path!r})"

    @property
    def path(self) -> str:
        return self._store.folder.shown

    def table(
        self,
        columns: Sequence[str] | None = None,
        *,
        learner: str | None = None,
        fold: int | None = None,
        partial: bool = False,
    ) -> pd.DataFrame:
        """One row for each cell and fold, ordered by learner, fold and cell."""
        config, collector = self._store.config, Collector(self._store)
        known = table_columns(config.learners)
        for name in columns or ():
            if name not in known:
                raise InputError(unknown("column", name, known))
        wanted = list(columns or known)
        read, parts = list(dict.fromkeys([*wanted, "fold", "cell"])), []
        for name in [config.learner(learner).name] if learner else config.sweep.learners:
            tasks = [t for t in collector.tasks(name) if fold in (None, t.fold)]
            if tables := [shard.table(read) for shard in collector.shards(tasks)]:
                order = [("fold", "ascending"), ("cell", "ascending")]
                parts.append(pa.concat_tables(tables).sort_by(order).select(wanted))
        if not partial:
            collector.require_complete()
        return pa.concat_tables(parts).to_pandas() if parts else pd.DataFrame(columns=wanted)

    def select(
        self,
        by: str | UserScore = "bound",
        *,
        learner: str | None = None,
        per_class: bool = False,
        partial: bool = False,
    ) -> Selection:
        """Choose among the classifiers trained on all m rows, and by "certificate" the halves' too.

        `by` is a selector's name, or a function from a DataFrame to a score for each of its rows.
        `per_class` adds `class_certificates` to each winner, as "balanced" always does.
        """
        config, terms = self._store.config, self._store.manifest.terms
        learners = [config.learner(learner)] if learner else config.learners
        collector, name, selector = Collector(self._store), selector_name(by), parse_selector(by)
        if selector.needs_folds and not config.sweep.folds:
            raise InputError(f"{by} needs folds, and this run has none. Select by bound instead.")
        if selector.needs_goal and terms.goal is None:
            raise InputError(
                "this run has no goal. Sweep again with --min-sensitivity, --min-specificity or "
                "--false-negative-cost."
            )
        if selector.needs_goal and terms.goal is not None and not learner:
            learners = [each for each in learners if each.name in terms.goal.learners]
        if selector.needs_two_classes and terms.classes > 2:
            raise InputError(
                f"{by} needs two classes, and this run has {terms.classes}. Select by certificate "
                "with --per-class instead."
            )
        choice = select(selector, collector, learners)
        for each in learners:
            collector.cv_errors(each.name)
        if not (partial and choice):
            collector.require_complete()
        if choice is None:
            raise NothingQualifiesError(_nothing_qualifies(name, [each.name for each in learners]))
        by_class = {
            name: self._class_errors(winner)
            for name, winner in choice.winners.items()
            if (per_class or by == "balanced") and winner.certificate is not None
        }
        for learner, claim in by_class.items():
            named = claim.named(self._store.manifest.class_names)
            choice.winners[learner].row["class_certificates"] = named
        notices = [
            f"{each.name} has no score under {name}, and is left out."
            for each in learners
            if each.name not in choice.winners
        ]
        if terms.goal is not None and not selector.needs_goal:
            notices.append(f"A winner by {name} need not meet the run's goal. One by goal does.")
        return Selection(
            by=name,
            delta=terms.delta,
            certified=choice.best.is_certified(terms),
            partial=bool(collector.absent),
            best=choice.best.row,
            learners={name: winner.row for name, winner in choice.winners.items()},
            notices=notices,
            _run=self,
            _by_class=by_class.get(choice.best.learner),
        )

    def model(self, learner: str, cell: int) -> Model:
        """Any classifier trained on all m rows, decoded from the table."""
        path = Collector(self._store).path(self._store.config.learner(learner).name, cell)
        return Model(decode(self._store, path[-1]))

    def _class_errors(self, winner: Winner) -> ClassErrors:
        store = self._store
        learner = store.config.learner(winner.learner)
        decoded = winner.decoded(learner, store.problem, Collector(store))
        return class_errors(winner, decoded, store.problem)


def _nothing_qualifies(by: str, learners: list[str]) -> str:
    if by == "goal":
        return (
            f"nothing qualifies: no classifier of {', '.join(learners)} meets the goal. Sweep with "
            "points or scorecard, whose cut-off can be moved to meet it."
        )
    return (
        f"nothing qualifies: {by} gives no score, or a score of inf, to every classifier of "
        f"{', '.join(learners)}. Choose another selector."
    )
