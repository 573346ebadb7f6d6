"""Measure speed and memory, as ratios within one run. Leave the machine otherwise idle.

    python scripts/benchmark [SECTION]… [--yardstick FILE] [--pyscm PYTHON]

All sections together take about twenty minutes on two cores.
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

SECTIONS = ("scm2", "stumps", "workers", "overhead", "long", "growth", "wide", "start", "select")


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option(
    "--yardstick",
    type=click.Path(exists=True, path_type=Path),
    help="A plain compiled SCM2 to compare with: a module with sweep(X, y, X_valid, y_valid, R).",
)
@click.option("--pyscm", help="The Python of a separate environment that has pyscm-ml.")
def main(sections: tuple[str, ...], yardstick: Path | None, pyscm: str | None) -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    measure: dict[str, Callable[[Path], Iterator[Figure]]] = {
        "scm2": partial(training.scm2, yardstick),
        "stumps": partial(training.stumps, pyscm),
        "workers": sweeps.workers,
        "overhead": sweeps.overhead,
        "long": partial(sweeps.default_sweep, 20_000, 10, 5),
        "growth": sweeps.growth,
        "wide": partial(sweeps.default_sweep, 500, 5000, 5),
        "start": commands.start,
        "select": commands.select,
    }
    for section in sections or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            for name, value in measure[section](Path(folder)):
                print(f"| {name} | {value} |", flush=True)


main()
