"""What every format is read into: named columns of cells that are not yet interpreted."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scmsweep.reading.options import DecimalMark, Format, Range

# An array of TEXT, or of numbers where the format stores numbers as such.
Cells: TypeAlias = pa.Array
TEXT = pa.large_string()

THREADS = 2  # for Arrow's work on large tables, during which Python's lock is free
_CHUNK_CELLS = 400_000
_CHUNK_ROWS = 20_000


def rows_per_chunk(columns: int) -> int:
    # Each column of each chunk has a fixed cost, which a wide table spreads over more cells.
    cells = _CHUNK_CELLS if columns < 1000 else 4 * _CHUNK_CELLS
    return max(1, min(_CHUNK_ROWS, cells // max(1, columns)))


@dataclass(frozen=True)
class Chunk:
    """Consecutive data rows, and the line or row number at which a user finds each."""

    columns: list[Cells]
    lines: NDArray[np.int64]


@dataclass(frozen=True)
class Origin:
    """Where a table comes from, in the words of a message."""

    name: str
    unit: str = "line"

    def at(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


@dataclass(frozen=True)
class Declaration:
    """What a file itself says of one of its columns."""

    type: Literal["numeric", "categorical", "date", "identifier", "ignored"] | None = None
    categories: tuple[str, ...] = ()  # these are values even if they are spelt like a missing one
    value_labels: Mapping[float | str, str] = field(default_factory=dict)  # the names of codes
    title: str = ""
    missing_codes: tuple[float | str, ...] = ()  # the format has blanked these, and the range
    missing_range: Range | None = None
    percent_lines: Collection[int] = ()  # the rows in which a sheet shows 0.323 as 32.3%


@dataclass(frozen=True)
class Table:
    """An open table. Reading its chunks may add to its notices."""

    origin: Origin
    format: Format | None  # None for a DataFrame
    description: str
    header: list[str]  # as written: "" for a column without a name
    chunks: Iterator[Chunk]
    has_header: bool = True
    declared: Mapping[int, Declaration] = field(default_factory=dict)  # by column
    separator: str | None = None
    decimal: DecimalMark | None = None  # how stored numbers were spelt out among text cells
    rows: int | None = None  # if known beforehand; of delimited text, the lines
    notices: list[str] = field(default_factory=list)
    # How this reading differs from that of format 1: see editions.py.
    corrections: list[str] = field(default_factory=list)
    label: int | None = None  # the label's column, if the file settles that

    def declaration(self, column: int) -> Declaration:
        return self.declared.get(column, Declaration())


@dataclass(frozen=True)
class Column:
    """One column's cells, with all that a message about one of them needs."""

    name: str
    cells: Cells
    lines: NDArray[np.int64]
    origin: Origin
    declared: Declaration = field(default_factory=Declaration)
    missing: tuple[str, ...] = ()  # the values that the user says mean missing here

    def place(self, row: int) -> str:
        return self.origin.at(int(self.lines[row]))
