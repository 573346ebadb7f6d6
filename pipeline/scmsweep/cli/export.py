"""The `export` command."""

import sys

import click

from scmsweep.cli.output import deliver, note, show


@click.command("export", short_help="Write a model as SQL, Python, an Excel formula or a table.")
@click.argument("model_file", metavar="MODEL")
@click.option(
    "--to",
    required=True,
    type=click.Choice(["sql", "python", "excel", "csv", "toml"], case_sensitive=False),
    help="One expression, function or formula. csv is a table of points, to be read, and toml is "
    "the same as a card, to be edited.",
)
@click.option(
    "--what",
    default="label",
    show_default=True,
    type=click.Choice(["label", "score", "probability", "tier"], case_sensitive=False),
    help="What it gives. Only a risk score has the last two.",
)
@click.option(
    "--dialect",
    metavar="NAME",
    type=str.lower,
    help="The database: postgres, mysql, sqlite, duckdb or spark. The default is standard SQL.",
)
def command(model_file: str, to: str, what: str, dialect: str | None) -> None:
    """Write a model so that a database, a program or a spreadsheet gives predict's answer.

    It goes to stdout, and what it assumes of your table goes to stderr.
    """
    from scmsweep.models.export import with_assumptions
    from scmsweep.results.opening import open_predictor

    model = open_predictor(model_file)
    written = with_assumptions(model, to, what, dialect)
    if sys.stdout is not None and sys.stdout.isatty():
        show(written.text.split("\n"))
    else:
        deliver([written.text + "\n"])
    note(
        [
            *(["The export assumes the following."] if to not in ("csv", "toml") else ()),
            *written.assumptions,
        ]
    )
    if model.is_uncertified_card:
        note(model.file.promise.lines())
    if model.form.rows_held:
        note(["It holds rows of your data: the centres of its balls."])
