"""The `monitor` command."""

from collections.abc import Sequence

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("monitor", short_help="Tell whether new rows have shifted, with no labels.")
@click.argument("model_file", metavar="MODEL")
@click.argument("file", metavar="FILE")
@click.option(
    "--slice",
    "slices",
    multiple=True,
    metavar="COL",
    help="Also for each value, month or quartile of this column. It may be repeated.",
)
@options.assignments
@options.as_json
def command(
    model_file: str, file: str, slices: Sequence[str], assignments: Sequence[str], as_json: bool
) -> None:
    """Show the population stability index of the score and of each column in use, against the
    training rows, and name what has shifted.

    FILE needs only the columns that the model uses.
    """
    from scmsweep.models.validation.monitoring import monitor
    from scmsweep.results.opening import open_predictor
    from scmsweep.text.console import wrapped

    reading = options.read_options(options.gather_settings(assignments=assignments))
    found = monitor(open_predictor(model_file), file, reading, slices)
    note(found.notices)
    if as_json:
        show_json(found)
    else:
        show(wrapped(found.lines()))
