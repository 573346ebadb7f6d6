"""Columns that come with types of their own, as cells and declarations."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scmsweep.reading import limits
from scmsweep.reading.formats.records import first_too_long, spelt, text_array
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.table import TEXT, Cells, Chunk, Origin


def numbered(chunks: Iterable[list[Cells]], origin: Origin, first: int) -> Iterator[Chunk]:
    for columns in chunks:
        if not columns or not len(columns[0]):
            continue
        for cells in columns:
            if cells.type == TEXT and (row := first_too_long(cells)) is not None:
                raise limits.cell_too_long(origin.at(first + row))
        yield Chunk(columns, np.arange(first, first + len(columns[0])))
        first += len(columns[0])


def series_cells(series: "pd.Series[Any]", decimal: DecimalMark | None = None) -> Cells:
    if series.dtype != object:
        try:
            array = pa.array(series)
            return arrow_cells(array if isinstance(array, pa.Array) else array.combine_chunks())
        except (pa.ArrowException, TypeError, ValueError):
            pass  # sparse or complex, say
    absent = series.isna().to_numpy()
    return text_array(
        ["" if gone else spelt(value, decimal) for value, gone in zip(series, absent, strict=True)]
    )


def arrow_cells(array: pa.Array) -> Cells:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    kind = array.type
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return array
    if pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale):
        # By way of text, a float32 0.1 becomes the same 0.1 as in a CSV file of the table.
        return array.cast(TEXT).cast(pa.float64())
    if pa.types.is_boolean(kind):
        return pc.if_else(array, "True", "False").cast(TEXT)
    if not isinstance(kind, pa.BaseExtensionType) and not pa.types.is_duration(kind):
        try:
            return array.cast(TEXT)
        except pa.ArrowException:
            pass  # lists, structures and bytes that are not UTF-8
    return series_cells(array.to_pandas().astype(object))
