"""Read a column's cells as numbers, correctly rounded, under a given decimal mark."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cells.durations import are_durations, in_seconds
from scmsweep.reading.cells.notation import (
    AMBIGUOUS,
    GROUP_MARKS,
    INFINITE,
    NUMBER,
    SECONDS,
    UNITS,
    looks_numeric,
)
from scmsweep.reading.cells.text import NO_NUMBER, as_text, byte_offsets, matches, may_hold
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.table import TEXT, THREADS, Cells, Column
from scmsweep.text.phrases import quoted, setting

_GLANCE = 256
_AT_ONCE = 2**16  # cells
_NO_NUMBER = pa.array(sorted(NO_NUMBER), TEXT)
# The minus sign, a dash, and accountants' (5) and 5-.
_NEGATIVES = {"^[−–]": "-", r"^\(([0-9.,][^()]*)\)$": r"-\1", "^([0-9.,][^-]*)-$": r"-\1"}


@dataclass(frozen=True)
class Numerals:
    """A column whose cells may be numbers. `unit` is a sign that they may bear, or SECONDS."""

    column: Column
    unit: str | None = None

    @cached_property
    def text(self) -> Cells:
        """The trimmed cells, null where missing."""
        text = pc.utf8_trim_whitespace(as_text(self.column.cells))
        also = pa.array([word.strip().lower() for word in self.column.missing], TEXT)
        absent = pc.is_in(pc.utf8_lower(text), pa.concat_arrays([_NO_NUMBER, also]))
        return pc.if_else(absent, pa.scalar(None, TEXT), text)

    @cached_property
    def plain(self) -> NDArray[np.float64] | None:
        """The values, if all are written as a program writes them. This is the quick way."""
        cells = self.column.cells
        if cells.type != TEXT:
            return _floats(cells)
        with suppress(pa.ArrowInvalid):
            _floats(_without_empty(cells[:_GLANCE]))  # a cast is slow to fail on many cells
            return _floats(_without_empty(cells))
        with suppress(pa.ArrowInvalid):
            _floats(self.text[:_GLANCE])
            return _floats(self.text)
        return None

    @cached_property
    def bare(self) -> Cells:
        """The text without the unit, and with ASCII digits and signs."""
        text = self.text
        if self.unit == SECONDS:
            return in_seconds(text)
        if self.unit:
            sign = f"[{self.unit}]"
            text = pc.replace_substring_regex(text, rf"{sign}[\s\pZ]*|[\s\pZ]*{sign}$", "")
        if matches(text, "[０-９]").any():
            text = pc.utf8_normalize(text, "NFKC")
        if matches(text, "^[−–(]|-$").any():
            for pattern, negative in _NEGATIVES.items():
                text = pc.replace_substring_regex(text, pattern, negative)
        return text

    @cached_property
    def readable(self) -> dict[DecimalMark, NDArray[np.bool_]]:
        """For each decimal mark, which cells are numbers under it."""
        infinite = matches(self.bare, INFINITE)
        return {mark: matches(self.bare, pattern) | infinite for mark, pattern in NUMBER.items()}

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        if self.plain is not None:
            return ~np.isnan(self.plain)
        return np.asarray(self.text.is_valid().to_numpy(zero_copy_only=False))

    @cached_property
    def words(self) -> NDArray[np.bool_]:
        """Which cells are neither missing nor a number under any mark."""
        if self.plain is not None:
            return np.zeros(len(self.plain), dtype=bool)
        return self.present & ~self.readable["."] & ~self.readable[","]

    @cached_property
    def evident_mark(self) -> DecimalMark | None:
        """The mark that most cells demand, if any does."""
        cells = self.column.cells
        if cells.type != TEXT:
            return None
        if self.plain is not None:
            head = pc.utf8_trim_whitespace(cells[:_GLANCE])
            if (matches(head, r"[0-9]\.[0-9]") & ~matches(head, AMBIGUOUS)).any():
                return "."
            if not may_hold(cells, b"."):
                return None
        point, comma = self.readable["."], self.readable[","]
        only_point, only_comma = (point & ~comma).sum(), (comma & ~point).sum()
        if not only_point and not only_comma:
            return None
        return "." if only_point >= only_comma else ","

    @cached_property
    def ambiguous(self) -> NDArray[np.intp]:
        """The rows whose value depends on the mark."""
        cells = self.column.cells
        # A full-width mark starts with the third of these bytes.
        if cells.type != TEXT or not any(may_hold(cells, byte) for byte in (b".", b",", b"\xef")):
            return np.empty(0, dtype=np.intp)
        return np.flatnonzero(matches(self.bare, AMBIGUOUS))

    def values(self, mark: DecimalMark, declarable: bool = False) -> NDArray[np.float64]:
        """The numbers, with NaN for missing. Any other cell is the user's mistake."""
        if self.plain is not None and (mark == "." or self.column.cells.type != TEXT):
            values = self.plain
        else:
            strays = np.flatnonzero(self.present & ~self.readable[mark])
            if len(strays):
                raise self._stray(strays, mark, declarable)
            thousands = GROUP_MARKS + ("," if mark == "." else ".")
            text = pc.replace_substring_regex(self.bare, f"[{thousands}]", "")
            values = _floats(pc.replace_substring(pc.replace_substring(text, ",", "."), "∞", "inf"))
        # Adding zero turns -0.0, which only some formats keep, into 0.0.
        values = values + 0.0
        if codes := _numbers_among(self.column.missing):
            values[np.isin(values, codes)] = np.nan
        most = limits.MAX_MAGNITUDE
        if len(huge := np.flatnonzero((values > most) | (values < -most))):
            cell = self.cell(huge[0])
            raise InputError(
                f"{self.holds(huge[0])}, and a number must be finite and at most "
                f"{limits.MAX_MAGNITUDE:g} in size. Correct it, or read it as missing with "
                f"{setting('missing', [*self.column.missing, cell[:60]])}."
            )
        return values

    def cell(self, row: int) -> str:
        return str(as_text(self.column.cells[row : row + 1])[0].as_py()).strip()

    def holds(self, row: int) -> str:
        """The start of a message about one cell."""
        name, cell = quoted(self.column.name), quoted(self.cell(row))
        return f"{self.column.place(row)}: the numeric column {name} holds {cell}"

    def _stray(self, rows: NDArray[np.intp], mark: DecimalMark, declarable: bool) -> InputError:
        row = int(rows[0])
        more = f" (and {counted(len(rows) - 1, 'more such cell')})" if len(rows) > 1 else ""
        if not self.words[row]:
            return InputError(
                f"{self.holds(row)}{more}, but its decimal mark is {quoted(mark)}. Write all its "
                f"numbers with one mark, and name that with {setting('decimal', mark)} or "
                f"{setting('decimal', ',' if mark == '.' else '.')}."
            )
        if not declarable and self.cell(row).endswith("%") and looks_numeric(self.cell(row)):
            return InputError(
                f"{self.holds(row)}{more}, but training's numbers had no percent sign. Write them "
                "as training did: a workbook's cell that shows 50% holds 0.5."
            )
        categories = setting("categorical", [self.column.name])
        return InputError(
            f"{self.holds(row)}, which is not a number{more}. Correct it, or read it as missing "
            f"with {setting('missing', [*self.column.missing, self.cell(row)[:60]])}"
            + (f", or read the column as categories with {categories}." if declarable else ".")
        )


def with_evident_unit(column: Column) -> Numerals:
    """The column's numerals, as durations or with the one sign, such as $, that most bear."""
    numerals = Numerals(column)
    if numerals.plain is None:
        head = [cell for cell in numerals.text.drop_null()[:_GLANCE].to_pylist() if cell != "0"]
        for unit in UNITS:
            if sum(unit in cell for cell in head) > len(head) / 2:
                return Numerals(column, unit)
        if are_durations(head, numerals.text):
            return Numerals(column, SECONDS)
    return numerals


def _without_empty(text: Cells) -> Cells:
    bounds = byte_offsets(text)
    return pc.if_else(pc.equal(text, ""), None, text) if (bounds[1:] == bounds[:-1]).any() else text


def _floats(cells: Cells) -> NDArray[np.float64]:
    if len(cells) > _AT_ONCE:
        pieces = (cells[start : start + _AT_ONCE] for start in range(0, len(cells), _AT_ONCE))
        with ThreadPoolExecutor(THREADS) as threads:
            return np.concatenate(list(threads.map(_floats, pieces)))
    return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _numbers_among(words: Sequence[str]) -> list[float]:
    numbers = []
    for word in words:
        with suppress(ValueError):
            numbers.append(float(word))
    with np.errstate(over="ignore"):  # a code may have been stored as a 32-bit float
        return [*numbers, *np.array(numbers, np.float32).tolist()]
