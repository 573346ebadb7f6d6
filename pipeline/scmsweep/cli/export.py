"""The `export` command."""

import sys

import click

from scmsweep.cli.output import deliver, note, show


@click.command("export", short_help="Write a model as SQL, Python or an Excel formula.")
@click.argument("model_file", metavar="MODEL.json")
@click.option(
    "--to", required=True, type=click.Choice(["sql", "python", "excel"], case_sensitive=False)
)
def command(model_file: str, to: str) -> None:
    """Write one SQL expression, Python function or Excel formula that gives the model's label.

    It goes to stdout, and what it assumes of your table goes to stderr.
    """
    from scmsweep.models.export import assumptions, export
    from scmsweep.results.opening import open_predictor

    model = open_predictor(model_file)
    text = export(model, to)
    if sys.stdout is not None and sys.stdout.isatty():
        show(text.split("\n"))
    else:
        deliver([text + "\n"])
    note(["The export assumes the following.", *assumptions(model, to)])
    if model.form.rows_held:
        note(["It holds rows of your data: the centres of its balls."])
