"""Array types, and the one order in which sums are taken."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.float64]
IntArray = NDArray[np.integer[Any]]
Value = float | str | None  # one cell: a number, a category, or missing

LANES = 32  # entries that a kernel takes at a time, and bits that it uses of a word


@dataclass(frozen=True)
class Words:
    """A column of text, as positions in a short list. A negative position is null."""

    codes: IntArray
    words: tuple[str, ...]


# A column of the table. Numbers are null where they are masked.
Column = Array | Words
Table = Mapping[str, Column]


def row_of(table: Table, position: int) -> dict[str, Any]:
    """One row as Python values, with None for null."""

    def cell(column: Column) -> Any:
        if isinstance(column, Words):
            return column.words[column.codes[position]] if column.codes[position] >= 0 else None
        return column[position : position + 1].tolist()[0]

    return {name: cell(column) for name, column in table.items()}


def table_of(rows: Sequence[Mapping[str, Any]], types: Mapping[str, type]) -> Table:
    """The inverse of `row_of`. A cell that a row lacks is null, and a list becomes JSON."""

    def column(cells: list[Any], kind: type) -> Column:
        null = np.array([cell is None for cell in cells], np.bool_)
        if kind is list:
            return column([None if cell is None else json.dumps(cell) for cell in cells], str)
        if kind is str:
            return Words(np.where(null, -1, np.arange(len(cells))), tuple(c or "" for c in cells))
        return np.ma.array([cell or 0 for cell in cells], kind, mask=null)

    return {name: column([row.get(name) for row in rows], kind) for name, kind in types.items()}


def sum_down(terms: FloatArray) -> FloatArray:
    """Sum terms[term, row] from the first term to the last, so no row depends on its neighbours.

    NumPy adds in order along a slow axis. With one row that axis is the fast one, which it sums
    pairwise.
    """
    terms = np.ascontiguousarray(terms)
    if terms.shape[1] == 1 and len(terms):
        return np.cumsum(terms, axis=0)[-1:, 0]
    return np.asarray(np.add.reduce(terms, axis=0))


def sorted_numbers(values: FloatArray) -> FloatArray:
    """In rising order, and without the missing ones."""
    ordered = np.sort(values)
    return ordered[: np.searchsorted(ordered, np.nan)]


def measured_values(values: FloatArray, codes: Iterable[float]) -> FloatArray:
    """Those that are neither missing nor a code."""
    return values[~np.isnan(values) & ~np.isin(values, list(codes))]


def spans(total: int, length: int) -> Iterator[slice]:
    """Cut range(total) into slices of the given length."""
    length = max(1, length)
    return (slice(start, min(start + length, total)) for start in range(0, total, length))
