"""A run folder, opened for reading: its table, its winners and their models."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd
import pyarrow as pa

from scmlearn.claims.class_errors import ClassErrors
from scmlearn.claims.promise import Promise
from scmlearn.search.per_class import class_errors
from scmlearn.search.selection import select
from scmlearn.search.table import table_columns
from scmlearn.search.winners import Decoded, Winner, at_cutoff
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError
from scmsweep.models.model import Model
from scmsweep.models.model_file import ModelFile
from scmsweep.models.predictor import Predictor
from scmsweep.models.wide import equivalents_of, save_equivalents
from scmsweep.results.collector import Collector, TableRow
from scmsweep.results.eligibility import competing, nothing_qualifies
from scmsweep.results.user_selectors import UserScore, parse_selector, selector_name
from scmsweep.storage.folder import Folder, Location
from scmsweep.storage.run_store import RunStore

SPENT_AGAIN = (
    "The bounds for each class hold together, but not together with a certificate or any other "
    "promise of this run. Quote one kind only."
)


def open_run(path: Location) -> "Run":
    """Open a run. This needs no Ray and no input file.

    Parameters
    ----------
    path : str or path
        The run's folder, or its URI.

    Returns
    -------
    Run
    """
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
    """The winners of one way of selecting. Get one from `Run.select`.

    Attributes
    ----------
    by : str
        The selector's name.
    delta : float
        The chance that any of the run's promises fails.
    certified : bool
        Whether the best winner has a promise.
    partial : bool
        Whether some of the run's shards were missing.
    best : dict
        The best winner's row of the table, with its `cv_errors` and `score`.
    learners : dict of dicts
        The same for each learner's own winner.
    notices : list of str
        What to bear in mind about these winners.
    model : Model
        The best winner, ready to predict.
    """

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
        """Write all the columns that split the training rows as one of the model's does.

        The model itself lists only some of them.

        Parameters
        ----------
        path : str or path
            The file. It is CSV, or FASTA if its name ends in .fasta, .fa, .fna or .fas.

        Returns
        -------
        int
            How many there are.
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
        return own if self._by_class is None else replace(own, claims=[self._by_class])


class Run:
    """A run's folder, opened for reading. Get one from `run` or `open_run`.

    Attributes
    ----------
    path : str
        The folder, or its URI.
    """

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
        """Every classifier of the grid, with its counts and bounds.

        Parameters
        ----------
        columns : list of str, optional
            Read only these.
        learner : str, optional
            Only this learner's rows.
        fold : int, optional
            Only this fold's rows. -1 is the classifiers that were trained on all m rows.
        partial : bool, default=False
            Give what an incomplete run has finished.

        Returns
        -------
        DataFrame
            One row for each cell and fold, ordered by learner, fold and cell.
        """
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
        by: str | UserScore | None = None,
        *,
        learner: str | None = None,
        per_class: bool = False,
        partial: bool = False,
        cutoff: int | None = None,
    ) -> Selection:
        """Choose each learner's winner, and the best of them. Nothing is trained again.

        Parameters
        ----------
        by : str or callable, optional
            A selector's name. "certificate", "goal" and "risk" look at the halves' candidates, and
            the others only at the classifiers of all m rows. A function takes the table as a
            DataFrame, and gives a number to minimise for each row. By default "bound", with a
            warning if the run has a goal or showed a risk score. A quick run's default is the
            model that it showed, and with `cutoff` the default is "risk".
        learner : str, optional
            Choose among this learner's classifiers only.
        per_class : bool, default=False
            Add `class_certificates` to each winner, as "balanced" always does.
        partial : bool, default=False
            Choose among what an incomplete run has finished.
        cutoff : int, optional
            Use this one of a risk score's certified cut-offs.

        Returns
        -------
        Selection
        """
        by = self._default_selector(partial, cutoff) if by is None else by
        store, terms = self._store, self._store.manifest.terms
        collector, name, selector = Collector(store), selector_name(by), parse_selector(by)
        learners = competing(store, selector, name, learner, per_class)
        choice = select(selector, collector, learners)
        for each in learners:
            collector.cv_errors(each.name)
        if not (partial and choice):
            collector.require_complete(tried=name if partial else None)
        if choice is None:
            raise nothing_qualifies(store, selector, name, learners)
        best = choice.best if cutoff is None else self._at_cutoff(choice.best, cutoff)
        winners = choice.winners | {best.learner: best}
        by_class = {
            winner.learner: class_errors(winner, self._decoded(winner), store.problem)
            for winner in winners.values()
            if (per_class or by == "balanced") and winner.is_certified(terms)
        }
        for own, claim in by_class.items():
            winners[own].row["class_certificates"] = claim.named(store.manifest.class_names)
        unfinished = {task.learner for task in collector.absent.values()}
        notices = [
            f"{each.name} has no score under {name}, and is left out."
            for each in learners
            if each.name not in winners and each.name not in unfinished
        ]
        if terms.goal is not None and best.row.get("goal_bound") is None:
            notices.append(f"A winner by {name} need not meet the run's goal. One by goal does.")
        if by_class:
            notices.append(SPENT_AGAIN)
        return Selection(
            by=name,
            delta=terms.delta,
            certified=best.is_certified(terms),
            partial=bool(collector.absent),
            best=best.row,
            learners={own: winner.row for own, winner in winners.items()},
            notices=notices,
            _run=self,
            _by_class=by_class.get(best.learner),
        )

    def model(self, learner: str, cell: int) -> Model:
        """Any classifier that was trained on all m rows, decoded from the table.

        Parameters
        ----------
        learner : str
            Its learner.
        cell : int
            Its `cell` in the table.

        Returns
        -------
        Model
        """
        path = Collector(self._store).path(self._store.config.learner(learner).name, cell)
        return Model(decode(self._store, path[-1]))

    def _default_selector(self, partial: bool, cutoff: int | None) -> str:
        from scmsweep.results.shown import default_selector  # which imports this module

        by, shown = default_selector(self, partial, cutoff)
        if shown != by and shown in ("goal", "risk"):
            warnings.warn(
                f"this is the choice by {by}, which seeks the fewest errors and may be a constant "
                f'answer. For the model that the run showed, call select("{shown}").',
                stacklevel=3,
            )
        return by

    def _decoded(self, winner: Winner) -> Decoded:
        store = self._store
        return winner.decoded(store.config.learner(winner.learner), store.problem, Collector(store))

    def _at_cutoff(self, winner: Winner, cutoff: int) -> Winner:
        try:
            return at_cutoff(winner, self._decoded(winner), cutoff, self._store.problem)
        except ValueError as error:
            raise InputError(f"{error}.") from None
