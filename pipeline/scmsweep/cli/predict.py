"""The `predict` command."""

import csv
import io
import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from scmsweep.cli import options
from scmsweep.cli.output import deliver, note
from scmsweep.errors import InputError
from scmsweep.text.escaping import for_csv, for_terminal
from scmsweep.text.phrases import quoted

if TYPE_CHECKING:
    from scmsweep.models.predictor import Predictor
    from scmsweep.reading import ReadOptions

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class _Extras:
    """What goes beside each prediction."""

    keep: Sequence[str]
    probability: bool
    score: bool
    tier: bool
    reasons: int


@click.command("predict", short_help="Label the rows of a table, as CSV on stdout.")
@click.argument("model_file", metavar="MODEL")
@click.argument("file", metavar="FILE")
@click.option(
    "--keep", multiple=True, metavar="COL", help="Copy this column, such as an id, to the output."
)
@click.option("--proba", is_flag=True, help="Add the estimated risk, which is not certified.")
@click.option(
    "--score", is_flag=True, help="Add the model's score. It is no certified probability."
)
@click.option("--tier", is_flag=True, help="Add a risk score's tier, from 1.")
@click.option(
    "--reasons",
    type=click.IntRange(0, 100),
    default=0,
    metavar="K",
    help="Add the K columns that add most points above their least.",
)
@options.assignments
@options.as_json
def command(
    model_file: str,
    file: str,
    keep: Sequence[str],
    proba: bool,
    score: bool,
    tier: bool,
    reasons: int,
    assignments: Sequence[str],
    as_json: bool,
) -> None:
    """Write one line for each row of FILE, with a `prediction` in your own label values.

    FILE needs only the columns that the model uses.
    """
    from scmsweep.results.opening import open_predictor

    model = open_predictor(model_file)
    reading = options.read_options(options.gather_settings(assignments=assignments))
    batches = _batches(model, file, reading, _Extras(keep, proba, score, tier, reasons))
    if as_json:
        deliver(_as_json(batches))
    else:
        deliver(_as_csv(batches), None if keep or reasons else model.training.classes.names)
    if model.is_uncertified_card:
        note(model.file.promise.lines())
    if score:
        note(["A score ranks the rows. It is not a probability, and is not certified."])
    if proba:
        note(["A probability is an estimate, and is not certified."])


def _batches(
    model: "Predictor", file: str, reading: "ReadOptions", extras: _Extras
) -> Iterator[Columns]:
    names = model.training.class_names
    for batch, raw in model.read(file, reading, keep=extras.keep):
        codes = model.predict(raw).tolist()
        name_of = {code: names.of(code) for code in set(codes)}
        added: Columns = {"prediction": list(map(name_of.get, codes))}
        if extras.probability:
            added["probability"] = model.probability(raw).tolist()
        if extras.score:
            scores = model.score(raw)
            if scores.ndim == 1:
                added["score"] = scores.tolist()
            else:
                added |= {f"score_{n}": scores[:, i].tolist() for i, n in enumerate(names.names)}
        if extras.tier:
            added["tier"] = model.tiers(raw).tolist()
        if extras.reasons:
            by_rank = model.reasons(raw, extras.reasons).T.tolist()
            added |= {f"reason_{rank}": column for rank, column in enumerate(by_rank, 1)}
        if clash := set(added).intersection(extras.keep):
            raise InputError(
                f"--keep {min(clash)} would clash with the output. Rename that column."
            )
        note(batch.notices)
        if batch.names_cases and not extras.keep:
            note(["The cases have names. To write them beside the labels, add --keep case."])
        yield {str(name): cells.fillna("").tolist() for name, cells in batch.kept.items()} | added


def _as_csv(batches: Iterator[Columns]) -> Iterator[str]:
    on_terminal, told = sys.stdout is not None and sys.stdout.isatty(), set[str]()

    def inert(place: str, cells: Sequence[Any]) -> list[Any]:
        safe = {c: for_csv(c) if isinstance(c, str) else c for c in set(cells)}
        if place not in told and (altered := [c for c, text in safe.items() if c != text]):
            told.add(place)
            note(
                [
                    f"In {place}, {quoted(min(altered))} is written after an apostrophe, so that "
                    "no spreadsheet runs it as a formula. --json writes it as it is."
                ]
            )
        if on_terminal:
            safe = {cell: for_terminal(str(text)) for cell, text in safe.items()}
        return list(map(safe.get, cells))

    for number, columns in enumerate(batches):
        header = "" if number else _lines([inert("the header", list(columns))])
        cells = [inert(f"the column {quoted(name)}", each) for name, each in columns.items()]
        if len(cells) == 1:  # the predictions alone, which make few distinct lines
            line_of = {cell: _lines([[cell]]) for cell in set(cells[0])}
            yield header + "".join(map(line_of.__getitem__, cells[0]))
        else:
            yield header + _lines(zip(*cells, strict=True))


def _lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _as_json(batches: Iterator[Columns]) -> Iterator[str]:
    """A list with an object for each row. A class that a half never saw has a score of null."""
    separator = "[\n"
    for columns in batches:
        rows = (
            {n: None if cell == -math.inf else cell for n, cell in zip(columns, cells, strict=True)}
            for cells in zip(*columns.values(), strict=True)
        )
        if text := ",\n".join(map(json.dumps, rows)):
            yield separator + text
            separator = ",\n"
    yield "[]\n" if separator == "[\n" else "\n]\n"
