"""`scmsweep.run`: a sweep from Python, from its arguments to its results."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from scmsweep.configuration.settings import merged, nested, read_sweep_file
from scmsweep.execution.jobs import Placement
from scmsweep.reading import Matrix, Source, as_data
from scmsweep.results.run import Run
from scmsweep.storage.folder import Location
from scmsweep.sweeping.sweep import Sweep
from scmsweep.text.console import Console


def run(
    sweep: str | os.PathLike[str] | None = None,
    *,
    data: Source | ArrayLike | None = None,
    label: str | int | ArrayLike | None = None,
    columns: Sequence[str] | None = None,
    positive: object = None,
    drop: Sequence[str] | None = None,
    test: Source | tuple[ArrayLike, ArrayLike] | None = None,
    learners: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    out: Location | None = None,
    cpus: int | None = None,
    address: str | None = None,
    quiet: bool = False,
    quick: bool = False,
) -> Run:
    """Run or resume a sweep. The arguments are those of `scmsweep run`.

    `data` and `test` are paths, or tables of pandas, polars or Arrow. `data` may also be a NumPy
    array or a SciPy sparse matrix: then `label` is an array, `columns` names the columns, and
    `test` may be a pair (X, y).
    `settings` overrides the sweep file, as {"grid.v": 5} or {"grid": {"v": 5}}. `quiet` keeps
    progress and warnings off stderr.
    """
    table = None if data is None else as_data(data, label, columns)
    if isinstance(table, Matrix):
        label = None if table.labels is None else str(table.labels.name)
    test_table = as_data(*test, columns) if isinstance(test, tuple) else as_data(test)
    flags = {"data.label": label, "data.positive": positive, "data.drop": drop}
    flags |= {"sweep.quick": quick or None}
    given = merged(
        read_sweep_file(sweep), nested(flags | {"sweep.learners": learners}), nested(settings or {})
    )
    placement, console = Placement(cpus, address), Console(quiet)
    planned, folder = Sweep.with_folder(given, out, table, test_table, console)
    return Run(planned.run(folder, placement, console))
