"""Measure speed and memory, as ratios within one run. Leave the machine otherwise idle.

    python scripts/benchmark [SECTION]… [--yardstick FILE] [--pyscm PYTHON] [--release FOLDER]

With no section named, all run but `million`, in about half an hour on two cores. `million` takes
about twelve minutes.
"""

import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import commands
import sweeps
import training
from measuring import Figure

USUAL = (
    "scm2",
    "command",
    "stumps",
    "default",
    "workers",
    "overhead",
    "cores",
    "wide",
    "start",
    "select",
)


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice([*USUAL, "million"]))
@click.option(
    "--yardstick",
    type=click.Path(exists=True, path_type=Path),
    help="A plain compiled SCM2 to compare with: a module with sweep(X, y, X_valid, y_valid, R).",
)
@click.option("--pyscm", help="The Python of a separate environment that has pyscm-ml.")
@click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout of an earlier version, whose default sweep takes turns with this one's.",
)
def main(
    sections: tuple[str, ...], yardstick: Path | None, pyscm: str | None, release: Path | None
) -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    measure: dict[str, Callable[[Path], Iterator[Figure]]] = {
        "scm2": partial(training.scm2, yardstick),
        "command": partial(training.command, yardstick),
        "stumps": partial(training.stumps, pyscm),
        "workers": sweeps.workers,
        "overhead": sweeps.overhead,
        "default": partial(sweeps.beside_release, release),
        "cores": sweeps.cores,
        "million": sweeps.million,
        "wide": partial(sweeps.default_sweep, 500, 5000),
        "start": commands.start,
        "select": commands.select,
    }
    for section in sections or USUAL:
        with tempfile.TemporaryDirectory() as folder:
            for name, value in measure[section](Path(folder)):
                print(f"| {name} | {value} |", flush=True)


main()
