"""The `inspect` command."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json
from scmsweep.text.escaping import for_terminal

if TYPE_CHECKING:
    from scmsweep.reading import Inspection


@click.command("inspect", short_help="Show how a table is read: rows, classes and features.")
@click.argument("file", metavar="FILE")
@options.columns
@options.assignments
@options.as_json
def command(
    file: str,
    label: str | None,
    positive: str | None,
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
    if as_json:
        show_json(found)
    else:
        show(_lines(file, found))
    note(found.notices)
    for warning in found.warnings:
        click.echo(for_terminal(f"warning: {warning}"), err=True)


def _lines(file: str, found: "Inspection") -> Iterator[str]:
    from scmlearn.basics.wording import aligned, counted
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
    yield ""
    features = [
        (shortened(name), kind, f"{found.missing[name]:,}", found.values[name])
        for name, kind in found.features.items()
    ]
    left_out = [(shortened(name), "left out", "", why) for name, why in found.left_out.items()]
    yield from aligned([("column", "read as", "missing", "values"), *features, *left_out])
