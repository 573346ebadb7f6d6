"""Results go to stdout, as text or as one JSON document. Everything else goes to stderr."""

import dataclasses
import json
import math
from collections.abc import Iterable

import click

from scmsweep.text.escaping import for_terminal


def show(lines: Iterable[str]) -> None:
    click.echo("\n".join(map(for_terminal, lines)))


def note(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(for_terminal(f"note: {line}"), err=True)


def show_json(document: object) -> None:
    click.echo(json.dumps(_plain(document), indent=2, allow_nan=False))


def _plain(value: object) -> object:
    """A dataclass becomes its public fields, and ∞ becomes "inf"."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
