"""Make a table of Arrow's record batches, with what pandas and Spark noted in their schema."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa

from scmsweep.reading import limits
from scmsweep.reading.formats import spark_vectors
from scmsweep.reading.formats.damage import damage_explained
from scmsweep.reading.formats.typed import arrow_cells, numbered
from scmsweep.reading.options import Format
from scmsweep.reading.table import Cells, Declaration, Origin, Table, rows_per_chunk
from scmsweep.text.phrases import quoted


@dataclass(frozen=True)
class ArrowSource:
    name: str
    format: Format
    description: str
    schema: pa.Schema
    batches: Iterator[pa.RecordBatch]
    rows: int


def table_of(source: ArrowSource) -> Table:
    origin, what = Origin(source.name, "row"), f"{source.format.capitalize()} file"
    header: list[str] = []
    declared: dict[int, Declaration] = {}
    corrections = []
    with damage_explained(source.name, what):
        fields = list(source.schema)
        while fields and fields[-1].name.startswith("__index_level_"):
            fields.pop()  # where pandas stores an index without a name
        batches, sizes = _with_vector_sizes(source.batches, fields)
        noted = _noted_by_pandas(source.schema.pandas_metadata or {})
        for index, field in enumerate(fields):
            if index in sizes:
                limits.check_columns(len(header) + sizes[index], source.name)
                header += [f"{field.name}[{entry}]" for entry in range(sizes[index])]
                corrections.append(f"the vector {quoted(field.name)} gives a column for each entry")
                continue
            own = _declaration(field.type)
            declared[len(header)] = declaration = noted.get(field.name, own)
            if declaration.type == "categorical" != own.type:
                corrections.append(f"{quoted(field.name)} is categorical")
            header.append(field.name)

    def columns_of(batch: pa.RecordBatch) -> Iterator[Cells]:
        for index, field in enumerate(fields):
            array = batch.column(index)
            if index in sizes:
                yield from spark_vectors.entries(array, sizes[index], source.name, field.name)
            else:
                # Whether Arrow knows pandas's periods depends on what the process has done before.
                period = getattr(array.type, "extension_name", None) == "pandas.period"
                yield arrow_cells(array.storage if period else array)

    def chunks() -> Iterator[list[Cells]]:
        step = rows_per_chunk(len(header))
        with damage_explained(source.name, what):
            for batch in batches:
                batch.validate(full=True)
                for start in range(0, len(batch), step):
                    yield list(columns_of(batch.slice(start, step)))

    return Table(
        origin=origin,
        format=source.format,
        description=source.description,
        header=header,
        chunks=numbered(chunks(), origin, first=1),
        declared=declared,
        decimal=".",
        rows=source.rows,
        corrections=corrections,
    )


def _with_vector_sizes(
    batches: Iterator[pa.RecordBatch], fields: list[pa.Field]
) -> tuple[Iterator[pa.RecordBatch], dict[int, int]]:
    """Only the rows tell how many entries a vector has."""
    vectors = [index for index, field in enumerate(fields) if spark_vectors.is_vector(field.type)]
    if not vectors or (first := next(filter(len, batches), None)) is None:
        return batches, {}
    first.validate(full=True)
    sizes = {index: spark_vectors.size_of(first.column(index)) for index in vectors}
    return chain([first], batches), sizes


def _declaration(kind: pa.DataType) -> Declaration:
    if pa.types.is_dictionary(kind):
        return Declaration("categorical")
    return Declaration(
        "date" if pa.types.is_temporal(kind) and not pa.types.is_duration(kind) else None
    )


def _noted_by_pandas(metadata: dict[str, Any]) -> dict[str, Declaration]:
    """Parquet stores an index, categories of numbers, and periods all as ordinary columns."""
    noted = {}
    for column in metadata.get("columns", ()):
        name = column.get("field_name", column["name"])
        if name in metadata.get("index_columns", ()):
            noted[name] = Declaration("identifier")
        elif column["pandas_type"] == "categorical":
            noted[name] = Declaration("categorical")
        elif str(column["numpy_type"]).startswith("period"):
            noted[name] = Declaration("date")
    return noted
