"""A column of a new table that the model does not read, such as a site, a date or another score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmsweep.reading.cells.decimal_marks import decide_marks
from scmsweep.reading.cells.months import months_of
from scmsweep.reading.cells.numbers import with_evident_unit
from scmsweep.reading.cells.text import as_categories, as_text, joined, literal_categories
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.table import Column, Table

_GLANCE = 1000  # cells, which tell most columns of words from numbers


@dataclass(frozen=True)
class Aside:
    """Its cells as they stand. Only all of them together tell how they are to be read."""

    column: Column
    table: Table
    decimal: DecimalMark | None

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        cells = joined([part.column.cells for part in parts])
        lines = np.concatenate([part.column.lines for part in parts])
        return replace(parts[0], column=replace(parts[0].column, cells=cells, lines=lines))

    @property
    def is_numeric(self) -> bool:
        """Whether each cell is a number or missing, and the file does not say otherwise."""
        column, declared = self.column, self.column.declared
        if declared.type in ("categorical", "date") or declared.value_labels:
            return False
        start = replace(column, cells=column.cells[:_GLANCE])
        return not any(with_evident_unit(each).words.any() for each in (start, column))

    def numbers(self) -> NDArray[np.float64]:
        """With NaN for missing. Raise InputError at a cell that is no number."""
        numerals = with_evident_unit(self.column)
        marks = decide_marks([numerals], self.table, self.decimal)
        return numerals.values(marks.get(self.column.name, "."))

    def categories(self) -> pd.Categorical:
        """With "" for missing."""
        return as_categories(self.column, literal_categories(self.column))

    def months(self) -> NDArray[np.datetime64] | None:
        """With NaT for missing, or None unless the cells are dates."""
        return months_of(self.column)

    def identities(self) -> NDArray[np.int64] | None:
        """A code that is equal where the cells are, or None if a cell is empty."""
        encoded = pc.dictionary_encode(self.column.cells, null_encoding="encode")
        names = pc.utf8_trim_whitespace(as_text(encoded.dictionary))
        if pc.equal(names, "").true_count:
            return None
        return np.asarray(pc.dictionary_encode(names).indices.take(encoded.indices), np.int64)
