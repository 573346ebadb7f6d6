"""`scmsweep.run`: a sweep from Python, from its arguments to its results."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from numpy.typing import ArrayLike

from scmlearn.learners.protocol import AnyLearner
from scmsweep.configuration.settings import merged, nested, read_sweep_file
from scmsweep.errors import InputError
from scmsweep.execution.jobs import Placement
from scmsweep.models.drafts.drafting import Drafting
from scmsweep.reading import Matrix, Source, as_data
from scmsweep.results.editing import Draft
from scmsweep.results.run import Run
from scmsweep.storage.folder import Location
from scmsweep.sweeping.sweep import Sweep
from scmsweep.text.console import Console


@overload
def run(
    sweep: str | os.PathLike[str] | None = ...,
    *,
    data: Source | ArrayLike | None = ...,
    label: str | int | ArrayLike | None = ...,
    columns: Sequence[str] | None = ...,
    positive: object = ...,
    drop: Sequence[str] | None = ...,
    test: Source | tuple[ArrayLike, ArrayLike] | None = ...,
    learners: Sequence[str | type[AnyLearner]] | None = ...,
    min_sensitivity: float | None = ...,
    min_specificity: float | None = ...,
    false_negative_cost: float | None = ...,
    risk: bool = ...,
    settings: Mapping[str, Any] | None = ...,
    out: Location | None = ...,
    cpus: int | None = ...,
    address: str | None = ...,
    quiet: bool = ...,
    quick: bool = ...,
    draft: Literal[False] = ...,
) -> Run: ...
@overload
def run(sweep: Location | None = ..., *, draft: Literal[True], **others: Any) -> Draft: ...
def run(  # type: ignore[misc]
    sweep: str | os.PathLike[str] | None = None,
    *,
    data: Source | ArrayLike | None = None,
    label: str | int | ArrayLike | None = None,
    columns: Sequence[str] | None = None,
    positive: object = None,
    drop: Sequence[str] | None = None,
    test: Source | tuple[ArrayLike, ArrayLike] | None = None,
    learners: Sequence[str | type[AnyLearner]] | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    false_negative_cost: float | None = None,
    risk: bool = False,
    settings: Mapping[str, Any] | None = None,
    out: Location | None = None,
    cpus: int | None = None,
    address: str | None = None,
    quiet: bool = False,
    quick: bool = False,
    draft: bool = False,
) -> Run | Draft:
    """Run or resume a sweep, as `scmsweep run` does.

    Parameters
    ----------
    sweep : str or path, optional
        A sweep file.
    data : path, table or matrix, optional
        A file, a table of pandas, polars or Arrow, a NumPy array or a SciPy sparse matrix. By
        default the sweep file's, or else the built-in data.
    label : str, int or array, optional
        The label column. For a matrix, the labels themselves.
    columns : list of str, optional
        The names of a matrix's columns. By default x0, x1 and so on.
    positive : optional
        The positive class. By default the rarer of two.
    drop : list of str, optional
        Columns that are not features.
    test : path, table or (X, y), optional
        Test rows, in place of a share of `data`.
    learners : list, optional
        Names, and learners of your own as classes or as "module:Class". By default, all of ours.
    min_sensitivity : float, optional
        A goal in place of the fewest errors: the least share of the positives to find.
    min_specificity : float, optional
        Another goal: the least share of the negatives to leave unflagged.
    false_negative_cost : float, optional
        Another goal: the lowest cost, where a miss costs this many false alarms.
    risk : bool, default=False
        The goal of the best risk score.
    settings : dict, optional
        Overrides the sweep file, as `{"grid.v": 5}` or `{"grid": {"v": 5}}`.
    out : str or path, optional
        The run's folder or URI. By default one under runs/.
    cpus : int, optional
        The cores to use. By default all that are allowed.
    address : str, optional
        HOST:PORT of a running Ray cluster, to use instead.
    quiet : bool, default=False
        Keep progress and warnings off stderr.
    quick : bool, default=False
        Do only what the shown model needs.
    draft : bool, default=False
        Write a risk score as a card to edit, and keep half of the rows unread to certify it.

    Returns
    -------
    Run, or Draft
    """
    table = None if data is None else as_data(data, label, columns)
    if isinstance(table, Matrix):
        label = None if table.labels is None else str(table.labels.name)
    test_table = as_data(*test, columns) if isinstance(test, tuple) else as_data(test)
    flags = {
        "data.label": label,
        "data.positive": positive,
        "data.drop": drop,
        "sweep.learners": learners,
        "sweep.quick": quick or None,
        "goal.min_sensitivity": min_sensitivity,
        "goal.min_specificity": min_specificity,
        "goal.false_negative_cost": false_negative_cost,
        "goal.risk": risk or None,
    }
    given = merged(read_sweep_file(sweep), nested(flags), nested(settings or {}))
    placement, console = Placement(cpus, address), Console(quiet)
    if draft:
        if test is not None:
            raise InputError("a draft holds out its own rows. Leave out test.")
        drafting = Drafting.of(given, out, table)
        for line in drafting.remarks:
            console.say(line)
        return Draft(drafting.written(console))
    planned, folder = Sweep.with_folder(given, out, table, test_table, console)
    return Run(planned.run(folder, placement, console))
