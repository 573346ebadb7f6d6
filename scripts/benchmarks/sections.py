"""What a section of the benchmark is given, and how it makes itself known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

Figure = tuple[str, str]  # what was measured, and the result
Option = TypeVar("Option")


@dataclass(frozen=True)
class Bench:
    """An empty folder for the section's files, and the options of the command line."""

    folder: Path
    yardstick: Path | None
    pyscm: str | None
    fasterrisk: str | None
    lightgbm: Path | None
    release: Path | None
    data: tuple[Path, ...]
    size: int | None


Measure = Callable[[Bench], Iterator[Figure]]
SECTIONS: dict[str, Measure] = {}
USUAL: list[str] = []


def section(name: str, *, usual: bool = False) -> Callable[[Measure], Measure]:
    """Offer a function under this name. The usual sections run when none is named.

    The first line of its docstring is its help.
    """

    def offer(measure: Measure) -> Measure:
        SECTIONS[name] = measure
        if usual:
            USUAL.append(name)
        return measure

    return offer


def needed(value: Option | None, flag: str) -> Option:
    if not value:
        raise click.UsageError(f"this section needs {flag}.")
    return value
