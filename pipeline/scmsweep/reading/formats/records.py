"""Gather rows of text into chunks of columns."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scmsweep.reading import limits
from scmsweep.reading.cells.durations import spelt_duration
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.table import TEXT, Cells, Chunk, Origin, rows_per_chunk

# The line on which a row starts, and its cells.
Record: TypeAlias = tuple[int, list[str]]
_FLOATS = (float, np.floating)


def chunks_of(records: Iterable[Record], width: int, origin: Origin) -> Iterator[Chunk]:
    """Every record must have `width` cells."""
    rest = iter(records)
    while True:
        lines: list[int] = []
        cells: list[str] = []
        for line, row in islice(rest, rows_per_chunk(width)):
            lines.append(line)
            cells += row
        if not lines:
            return
        # One conversion and a strided take are much quicker than transposing Python lists.
        flat = text_array(cells)
        if (too_long := first_too_long(flat)) is not None:
            raise limits.cell_too_long(origin.at(lines[too_long // width]))
        starts = np.arange(0, len(flat), width)
        yield Chunk([flat.take(starts + offset) for offset in range(width)], np.array(lines))


def text_array(cells: list[str]) -> Cells:
    try:
        return pa.array(cells, TEXT)
    except UnicodeError:  # Python's text may hold lone surrogates, and Arrow's may not
        return pa.array([cell.encode(errors="backslashreplace").decode() for cell in cells], TEXT)


def first_too_long(text: Cells) -> int | None:
    if (pc.max(pc.binary_length(text)).as_py() or 0) <= limits.MAX_CELL_LENGTH:
        return None
    row = pc.index(pc.greater(pc.utf8_length(text), limits.MAX_CELL_LENGTH), True).as_py()
    return None if row < 0 else int(row)


def spelt(value: object, decimal: DecimalMark | None = None) -> str:
    """A stored value as the text that reads back as the same value."""
    if type(value) is str:
        return value
    if value is None:
        return ""
    if isinstance(value, _FLOATS):
        return str(value).removesuffix(".0").replace(".", decimal or ".")
    if type(value) is timedelta:  # pandas's own kind always spells out its days
        return spelt_duration(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)
