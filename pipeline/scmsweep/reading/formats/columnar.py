"""Parquet files and DataFrames, whose columns have names and types of their own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.records import first_too_long, spelt, text_array
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.table import TEXT, Cells, Chunk, Declaration, Origin, Table, rows_per_chunk
from scmsweep.text.phrases import cause_of


def open_parquet(path: Path, name: str, files: ExitStack) -> Table:
    import pyarrow.parquet as pq

    origin = Origin(name, "row")
    with _damage_explained(name):
        # Buffered, so that a large row group is not held whole.
        file = files.enter_context(pq.ParquetFile(path, buffer_size=2**16, pre_buffer=False))
        fields = list(file.schema_arrow)
        while fields and fields[-1].name.startswith("__index_level_"):
            fields.pop()  # where pandas stores an index without a name
        header = [field.name for field in fields]

    def chunks() -> Iterator[list[Cells]]:
        with _damage_explained(name):
            for batch in file.iter_batches(rows_per_chunk(len(fields)), use_threads=False):
                batch.validate(full=True)
                yield [_arrow_cells(column) for column in batch.columns[: len(fields)]]

    return Table(
        origin=origin,
        format="parquet",
        description="Parquet",
        header=header,
        chunks=_numbered(chunks(), origin, first=1),
        declared={
            i: Declaration("categorical")
            for i, f in enumerate(fields)
            if pa.types.is_dictionary(f.type)
        },
        decimal=".",
        rows=file.metadata.num_rows,
    )


def open_frame(frame: pd.DataFrame, options: ReadOptions, name: str = "the DataFrame") -> Table:
    origin = Origin(name, "position")
    limits.check_columns(frame.shape[1], origin.name)
    columns = [column for _, column in frame.items()]
    step = rows_per_chunk(len(columns))
    chunks = (
        [_series_cells(column.iloc[start : start + step], options.decimal) for column in columns]
        for start in range(0, len(frame) if columns else 0, step)
    )
    return Table(
        origin=origin,
        format=None,
        description="DataFrame",
        header=text_array([str(name) for name in frame.columns]).to_pylist(),
        chunks=_numbered(chunks, origin, first=0),
        declared={
            i: Declaration("categorical") for i, c in enumerate(columns) if c.dtype == "category"
        },
        decimal=options.decimal or ".",
        rows=len(frame),
    )


@contextmanager
def _damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name}: the Parquet file is cut short or damaged ({cause_of(error)}). Copy it again."
        ) from error


def _numbered(chunks: Iterator[list[Cells]], origin: Origin, first: int) -> Iterator[Chunk]:
    for columns in chunks:
        if not columns or not len(columns[0]):
            continue
        for cells in columns:
            if cells.type == TEXT and (row := first_too_long(cells)) is not None:
                raise limits.cell_too_long(origin.at(first + row))
        yield Chunk(columns, np.arange(first, first + len(columns[0])))
        first += len(columns[0])


def _series_cells(series: "pd.Series[Any]", decimal: DecimalMark | None) -> Cells:
    if series.dtype != object:
        try:
            array = pa.array(series)
            return _arrow_cells(array if isinstance(array, pa.Array) else array.combine_chunks())
        except (pa.ArrowException, TypeError, ValueError):
            pass  # sparse or complex, say
    absent = series.isna().to_numpy()
    return text_array(
        ["" if gone else spelt(value, decimal) for value, gone in zip(series, absent, strict=True)]
    )


def _arrow_cells(array: pa.Array) -> Cells:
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
    values = array.to_pandas()
    return _series_cells(values.astype(object), None)
