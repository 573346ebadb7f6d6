"""Measure speed and memory, as ratios within one run. Leave the machine otherwise idle.

With no section named, those marked * run, in about half an hour on two cores.
"""

import importlib
import os
import pkgutil
import platform
import tempfile
from pathlib import Path
from typing import Any

import click

from benchmarks.sections import SECTIONS, USUAL, Bench

for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    importlib.import_module(f"{__package__}.{module.name}")

EXISTING = click.Path(exists=True, path_type=Path)
LISTING = "\b\nSections:\n" + "\n".join(
    f"  {name + '*' * (name in USUAL):16}{str(measure.__doc__).splitlines()[0]}"
    for name, measure in SECTIONS.items()
)


@click.command(help=__doc__, epilog=LISTING)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS), metavar="[SECTION]…")
@click.option(
    "--yardstick",
    type=EXISTING,
    help="A plain compiled SCM2 to compare with: a module with sweep(X, y, X_valid, y_valid, R).",
)
@click.option("--pyscm", metavar="PYTHON", help="Of a separate environment that has pyscm-ml.")
@click.option("--fasterrisk", metavar="PYTHON", help="Of one that has fasterrisk.")
@click.option("--lightgbm", type=EXISTING, help="A folder that LightGBM is installed in.")
@click.option("--release", type=EXISTING, help="A checkout of an earlier version, to compare with.")
@click.option(
    "--data", type=EXISTING, multiple=True, help="A table or folder, if a section needs one."
)
@click.option("--size", type=click.IntRange(1), help="For a section whose help names it.")
def main(sections: tuple[str, ...], **options: Any) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for section in sections or USUAL:
        with tempfile.TemporaryDirectory() as folder:
            for name, value in SECTIONS[section](Bench(Path(folder), **options)):
                print(f"| {name} | {value} |", flush=True)
