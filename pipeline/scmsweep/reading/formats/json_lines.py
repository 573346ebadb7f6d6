"""JSON lines: one object for each row.

The standard library parses them. Arrow's reader refuses a column of numbers with a word in it, and
does not tell a fault's line.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.records import chunks_of
from scmsweep.reading.formats.text_file import TextFile
from scmsweep.reading.table import Declaration, Table

_JSON = re.compile(r'\s*(?:(?://|```).*\s*)*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
# Numbers stay as they are written, like those of any other text file.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_DAY_MILLISECONDS = 86_400_000
_WAY_OUT = 'Save one object on each line, as to_json(orient="records", lines=True) does.'


def recognises(text: TextFile) -> bool:
    """Any JSON, so that a document which is not in lines gets this format's advice."""
    start = text.content.start().decode(text.encoding, errors="replace").lstrip("\ufeff")
    return _JSON.match(start) is not None


def open_json_lines(text: TextFile) -> Table:
    # Spark leaves out a key whose value is null, so any row may bring a new column.
    header: list[str] = []
    known: set[str] = set()
    dated: dict[str, bool] = {}
    rows = 0
    for line, row in _rows(text):
        rows += 1
        if not known.issuperset(row):
            known.update(row)
            limits.check_columns(len(known), text.origin.at(line))
            header = _merged(header, list(row))
        for key, cell in row.items():
            if cell and dated.get(key, True):
                dated[key] = _is_moment(key, cell)
    records = ((line, [row.get(key, "") for key in header]) for line, row in _rows(text))
    return Table(
        origin=text.origin,
        format="jsonl",
        description=text.describe("JSON lines"),
        header=header,
        chunks=chunks_of(records if header else (), len(header), text.origin),
        declared={i: Declaration("date") for i, key in enumerate(header) if dated.get(key)},
        decimal=".",
        rows=rows,
        notices=text.notices,
    )


def _is_moment(key: str, cell: str) -> bool:
    """pandas writes milliseconds since 1970, and reads them back under such names."""
    if not re.fullmatch(r"-?[0-9]{8,13}", cell):
        return False
    named = len(cell) >= 12 and key.lower().endswith(("_at", "time", "date", "timestamp"))
    return named or int(cell) % _DAY_MILLISECONDS == 0


def _merged(header: list[str], keys: list[str]) -> list[str]:
    """The keys of both, in the row's order if the row has them all."""
    return keys if set(keys).issuperset(header) else list(dict.fromkeys([*header, *keys]))


def _rows(text: TextFile) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(text.lines(), start=1):
        if not line.strip():
            continue
        try:
            parsed = _DECODER.decode(line)
            row = dict(_cells(parsed, "")) if _is_row(parsed) else None
        except (ValueError, RecursionError):
            row = None
        if row is None:
            raise InputError(
                f"{text.origin.at(number)}: this is not one row as a whole JSON object, so the "
                f"file is cut short, damaged or not JSON lines. {_WAY_OUT}"
            )
        yield number, row


def _is_row(parsed: object) -> bool:
    """An object of nothing but objects or lists is a whole table, saved by column."""
    return isinstance(parsed, dict) and (
        not parsed or not all(isinstance(value, dict | list) for value in parsed.values())
    )


def _cells(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """{"home": {"city": …}} gives the column home.city."""
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield prefix + key, "" if value is None else str(value)
