"""A pandas DataFrame. Its index is not among its columns."""

from typing import Any

import pandas as pd
import pyarrow as pa

from scmsweep.reading import limits
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.formats.typed import numbered, series_cells
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import TEXT, Declaration, Origin, Table, rows_per_chunk


def as_pandas(data: Any) -> Any:
    """A polars or Arrow table as a DataFrame, and anything else as it is."""
    is_table = hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns")
    if isinstance(data, pd.DataFrame) or not is_table:
        return data
    table = pa.table(data)
    fields = [field.with_type(_known_to_pandas(field.type)) for field in table.schema]
    return table.cast(pa.schema(fields, table.schema.metadata)).to_pandas(date_as_object=False)


def _known_to_pandas(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _known_to_pandas(kind.value_type))
    return TEXT if pa.types.is_string_view(kind) else kind


def open_frame(frame: pd.DataFrame, options: ReadOptions, name: str = "the DataFrame") -> Table:
    origin = Origin(name, "position")
    limits.check_columns(frame.shape[1], origin.name)
    columns = [column for _, column in frame.items()]
    step = rows_per_chunk(len(columns))
    chunks = (
        [series_cells(column.iloc[start : start + step], options.decimal) for column in columns]
        for start in range(0, len(frame) if columns else 0, step)
    )
    return Table(
        origin=origin,
        format=None,
        description="DataFrame",
        header=text_array([str(name) for name in frame.columns]).to_pylist(),
        chunks=numbered(chunks, origin, first=0),
        declared={index: _declaration(column.dtype) for index, column in enumerate(columns)},
        decimal=options.decimal or ".",
        rows=len(frame),
    )


def _declaration(dtype: Any) -> Declaration:
    if isinstance(dtype, pd.CategoricalDtype):
        return Declaration("categorical")
    return Declaration("date" if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype) else None)
