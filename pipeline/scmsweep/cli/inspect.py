"""The `inspect` command."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json
from scmsweep.text.escaping import for_terminal

if TYPE_CHECKING:
    from scmsweep.reading import Inspection

_FLAG_RANGES = ("0 to 0", "0 to 1", "1 to 1")
_MANY_FLAGS, _FLAGS_LISTED = 100, 10  # features of 0s and 1s


@click.command("inspect", short_help="Show how a table is read: rows, classes and features.")
@click.argument("file", metavar="FILE")
@options.columns
@options.assignments
@options.as_json
def command(
    file: str,
    label: str | None,
    positive: Sequence[str],
    drop: Sequence[str],
    assignments: Sequence[str],
    as_json: bool,
) -> None:
    """Read FILE as `run` would, and show what becomes of each column."""
    from scmsweep.reading import inspect_table

    settings = options.gather_settings(
        assignments=assignments, label=label, positive=positive, drop=drop
    )
    found = inspect_table(file, options.read_options(settings))
    if not as_json:
        show(_summary(file, found))
    note(found.notices)
    for warning in found.warnings:
        click.echo(for_terminal(f"warning: {warning}"), err=True)
    if as_json:
        show_json(found)
    else:
        show(["", *_columns(found)])


def _summary(file: str, found: "Inspection") -> Iterator[str]:
    from scmlearn.basics.wording import counted
    from scmsweep.text.phrases import listed_counts, quoted, shortened

    width = len(found.features) + found.unlisted_features
    size = f"{counted(found.rows, 'row')}, {counted(width, 'feature')}"
    groups = "" if found.groups is None else f", {counted(found.groups, 'group')}"
    yield f"{file} ({found.form}): {size}{groups}"
    if found.label is None:
        yield "No label: choose its column with --label."
    else:
        yield f"Label {quoted(found.label)}: {listed_counts(found.classes)}"
    if found.positive is not None:
        yield f"Positive class: {shortened(found.positive)} (the {found.positive_reason} one)"


def _columns(found: "Inspection") -> Iterator[str]:
    from scmlearn.basics.wording import aligned, counted
    from scmsweep.text.phrases import shortened

    flags = [name for name, values in found.values.items() if values in _FLAG_RANGES]
    unlisted = set(flags[_FLAGS_LISTED:] if len(flags) > _MANY_FLAGS else ())
    features = [
        (shortened(name), kind, f"{found.missing[name]:,}", found.values[name])
        for name, kind in found.features.items()
        if name not in unlisted
    ]
    left_out = [(shortened(name), "left out", "", why) for name, why in found.left_out.items()]
    yield from aligned([("column", "read as", "missing", "values"), *features, *left_out])
    if more := len(unlisted) + found.unlisted_features:
        yield f"… and {counted(more, 'more feature')} of 0s and 1s."
