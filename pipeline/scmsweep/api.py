"""`scmsweep.run`: a sweep from Python, from its arguments to its results."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from scmsweep.configuration.settings import merged, nested, read_sweep_file
from scmsweep.execution.jobs import Placement
from scmsweep.reading import Source
from scmsweep.results.run import Run
from scmsweep.storage.folder import Location
from scmsweep.sweeping.sweep import Sweep
from scmsweep.text.console import Console


def run(
    sweep: str | os.PathLike[str] | None = None,
    *,
    data: Source | None = None,
    label: str | int | None = None,
    positive: object = None,
    drop: Sequence[str] | None = None,
    test: Source | None = None,
    learners: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    out: Location | None = None,
    cpus: int | None = None,
    address: str | None = None,
    quiet: bool = False,
) -> Run:
    """Run or resume a sweep. The arguments are those of `scmsweep run`.

    `data` and `test` are paths or DataFrames. `settings` overrides the sweep file, as
    {"grid.v": 5} or {"grid": {"v": 5}}. `quiet` keeps progress and warnings off stderr.
    """
    flags = {"data.label": label, "data.positive": positive, "data.drop": drop}
    given = merged(
        read_sweep_file(sweep), nested(flags | {"sweep.learners": learners}), nested(settings or {})
    )
    placement = Placement(cpus, address)
    planned, folder = Sweep.with_folder(given, out, data, test)
    return Run(planned.run(folder, placement, Console(quiet)))
