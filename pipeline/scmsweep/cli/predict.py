import csv
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from scmsweep.cli import options
from scmsweep.cli.output import note
from scmsweep.errors import InputError
from scmsweep.text.escaping import for_csv, for_terminal

Columns = dict[str, list[Any]]


@click.command("predict", short_help="Label the rows of a table, as CSV on stdout.")
@click.argument("model_file", metavar="MODEL.json")
@click.argument("file", metavar="FILE")
@click.option("--keep", multiple=True, metavar="COL", help="Copy this column to the output.")
@click.option("--proba", is_flag=True, help="Add the positive class's probability (ivm only).")
@options.assignments
@options.as_json
def command(
    model_file: str,
    file: str,
    keep: Sequence[str],
    proba: bool,
    assignments: Sequence[str],
    as_json: bool,
) -> None:
    """Write one line for each row of FILE, with a `prediction` in your own label values."""
    if clash := {"prediction", "probability"}.intersection(keep):
        raise InputError(f"--keep {clash.pop()} would clash with the output. Rename that column.")
    (_write_json if as_json else _write_csv)(_batches(model_file, file, keep, proba, assignments))


def _batches(
    model_file: str, file: str, keep: Sequence[str], proba: bool, assignments: Sequence[str]
) -> Iterator[Columns]:
    from scmsweep.models.predictor import Predictor

    model = Predictor.load(model_file)
    names = model.training.class_names
    reading = options.read_options(options.gather_settings(assignments=assignments))
    for batch, raw in model.read(file, reading, keep=keep):
        note(batch.notices)
        columns: Columns = {
            str(name): cells.fillna("").tolist() for name, cells in batch.kept.items()
        }
        columns["prediction"] = list(map(names.of, model.predict(raw).tolist()))
        if proba:
            columns["probability"] = model.probability(raw).tolist()
        yield columns


def _write_csv(batches: Iterator[Columns]) -> None:
    writer, on_terminal = csv.writer(sys.stdout, lineterminator="\n"), sys.stdout.isatty()

    def inert(cells: Sequence[Any]) -> list[Any]:
        safe = {c: for_csv(c) if isinstance(c, str) else c for c in set(cells)}
        if on_terminal:
            safe = {cell: for_terminal(str(text)) for cell, text in safe.items()}
        return [safe[cell] for cell in cells]

    for number, columns in enumerate(batches):
        if number == 0:
            writer.writerow(inert(list(columns)))
        writer.writerows(zip(*map(inert, columns.values()), strict=True))
    sys.stdout.flush()


def _write_json(batches: Iterator[Columns]) -> None:
    """A list with an object for each row, written as it comes."""
    separator = "["
    for columns in batches:
        for cells in zip(*columns.values(), strict=True):
            sys.stdout.write(f"{separator}\n{json.dumps(dict(zip(columns, cells, strict=True)))}")
            separator = ","
    sys.stdout.write("[]\n" if separator == "[" else "\n]\n")
    sys.stdout.flush()
