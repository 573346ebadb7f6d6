"""The `evaluate` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("evaluate", short_help="Validate a model on new labelled rows.")
@click.argument("model_file", metavar="MODEL")
@click.argument("file", metavar="FILE")
@click.option(
    "--slice",
    "slices",
    multiple=True,
    metavar="COL",
    help="Also for each value, month or quartile of this column. It may be repeated.",
)
@click.option("--against", metavar="MODEL", help="Compare with another model, row by row.")
@click.option(
    "--against-column",
    metavar="COL",
    help="Compare with a score, or a yes or no, in FILE. Write -COL if it falls as the risk rises.",
)
@click.option("--out", metavar="PAGE.html", help="Also write a page, with figures.")
@click.option("--labels", metavar="FILE", help="The file of labels, if FILE has none.")
@options.assignments
@options.as_json
def command(
    model_file: str,
    file: str,
    slices: Sequence[str],
    against: str | None,
    against_column: str | None,
    out: str | None,
    labels: str | None,
    assignments: Sequence[str],
    as_json: bool,
) -> None:
    """Show the model's figures on FILE with their intervals, and whether it keeps its promise.

    FILE needs only the label and the columns that the model uses.
    """
    from scmsweep.models.validation.evaluation import Request, evaluate
    from scmsweep.results.opening import open_predictor
    from scmsweep.text.console import wrapped

    model = open_predictor(model_file)
    other = None if against is None else (_short_name(against), open_predictor(against))
    reading = options.read_options(options.gather_settings(assignments=assignments))
    reading = reading.model_copy(update={"labels": labels or reading.labels})
    found = evaluate(model, file, reading, Request(slices, other, against_column))
    note(found.notices)
    if out is not None:
        from scmsweep.report.evaluation_page import save_evaluation_page

        save_evaluation_page(found, out, _short_name(file))
        note([f"Wrote {out}."])
    if as_json:
        show_json(found)
    else:
        show(wrapped(found.lines()))


def _short_name(location: str) -> str:
    """A page is passed on, so it has no folder, and none of the keys that a URI may hold."""
    if "://" in location:
        location = location.partition("?")[0].rpartition("@")[2]
    return Path(location).name or location
