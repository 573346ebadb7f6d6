"""A pandas DataFrame. Its index is not among its columns."""

from typing import Any

import pandas as pd

from scmsweep.reading import limits
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.formats.typed import numbered, series_cells
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Declaration, Origin, Table, rows_per_chunk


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
