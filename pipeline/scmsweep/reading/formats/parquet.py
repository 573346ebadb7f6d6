"""Parquet: one file, or a folder of parts as Spark, pandas and Dask write it."""

import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading.formats.arrow_table import ArrowSource, table_of
from scmsweep.reading.formats.damage import damage_explained
from scmsweep.reading.table import TEXT, Table, rows_per_chunk
from scmsweep.text.escaping import for_terminal
from scmsweep.text.phrases import listed_names, quoted

_PART = re.compile(r"part[-.]\d+.*|[0-9a-f]{32}-\d+\.parquet")
_PARTITION = re.compile(r"([^=]+)=.*")
_NOT_JUST_PARTS = {
    "_delta_log": "a Delta table, which keeps deleted rows among its parts",
    ".hoodie": "a Hudi table, which keeps deleted rows among its parts",
    "_temporary": "the output of a job that has not finished",
}


def open_parquet(path: Path, name: str, files: ExitStack) -> Table:
    with damage_explained(name, "Parquet file"):
        file = files.enter_context(_part(path))
        rows = file.metadata.num_rows
        source = ArrowSource(name, "parquet", "Parquet", file.schema_arrow, _batches(file), rows)
    return table_of(source)


def is_one_part(path: Path) -> bool:
    """Whether a file, of any format, is named and placed like one of several parts."""
    return bool(_PART.fullmatch(path.name)) and (
        bool(_PARTITION.fullmatch(path.absolute().parent.name))
        or any(_PART.fullmatch(other.name) and other != path for other in path.parent.iterdir())
    )


def open_parts(folder: Path, name: str, files: ExitStack) -> Table:
    import pyarrow.dataset as ds

    if (folder / "draft.json").exists():
        raise InputError(
            f"{name}: this is a draft, which only `evaluate` and `certify` take for a table. Its "
            "training part is in data/training.parquet there."
        )
    for entry, what in _NOT_JUST_PARTS.items():
        if (folder / entry).exists():
            raise InputError(f"{name}: this folder is {what}. Write the table anew as Parquet.")
    with damage_explained(name, "folder"):
        # With a schema given, Arrow only lists the parts, and skips _SUCCESS and the like.
        found = ds.dataset(folder, schema=pa.schema([]), format="parquet").files
    parts = sorted(map(Path, found), key=_by_number)
    if not parts:
        raise InputError(f"{name}: the folder holds no Parquet parts. Give the path of a table.")
    schema, rows = _common_schema(parts, name)
    keys = [key for key in _partition_keys(parts, folder, name) if key not in schema.names]
    partitioning = ds.HivePartitioning(pa.schema([(key, pa.string()) for key in keys]))
    with damage_explained(name, "Parquet file"):
        fields = _in_written_order([*schema, *(pa.field(key, TEXT) for key in keys)], schema)
    whole = pa.schema(fields, schema.metadata)

    def batches() -> Generator[pa.RecordBatch, None, None]:
        for part in parts:
            with damage_explained(for_terminal(str(part)), "Parquet file"), _part(part) as file:
                inside = part.absolute().relative_to(folder.absolute()).as_posix()
                values = ds.get_partition_keys(partitioning.parse(f"/{inside}"))
                for batch in _batches(file):
                    for key in keys:
                        cells = pa.repeat(pa.scalar(values.get(key), TEXT), len(batch))
                        batch = batch.append_column(key, cells)
                    yield batch.select(whole.names)

    description = f"Parquet, {counted(len(parts), 'part')}"
    stream = files.enter_context(closing(batches()))
    return table_of(ArrowSource(name, "parquet", description, whole, stream, rows))


def _part(path: Path) -> Any:
    import pyarrow.parquet as pq

    # Buffered, so that a large row group is not held whole. Checksums are checked if written.
    return pq.ParquetFile(
        path, buffer_size=2**16, pre_buffer=False, page_checksum_verification=True
    )


def _batches(file: Any) -> Iterator[pa.RecordBatch]:
    yield from file.iter_batches(rows_per_chunk(len(file.schema_arrow)), use_threads=False)


def _by_number(part: Path) -> list[int | str]:
    """part.2 comes before part.10."""
    pieces = re.split("([0-9]+)", part.as_posix())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _common_schema(parts: list[Path], name: str) -> tuple[pa.Schema, int]:
    """The first part's schema, and the rows of all. Arrow would fill absent columns in silence."""
    first, rows = None, 0
    for part in parts:
        with part.open("rb") as start:
            if not b"PAR1".startswith(start.read(4)):
                raise InputError(
                    f"{name}: the folder holds {quoted(part.name)}, which is no Parquet file. A "
                    "folder is read only as the Parquet parts of one table. Join parts of "
                    "another format into one file, since one part alone is not the table."
                )
        with damage_explained(for_terminal(str(part)), "Parquet file"), _part(part) as file:
            schema = file.schema_arrow
            first = schema if first is None else first
            rows += file.metadata.num_rows
        if differing := sorted(set(first.names) ^ set(schema.names)):
            raise InputError(
                f"{name}: only one of the parts {quoted(parts[0].name)} and {quoted(part.name)} "
                f"has {listed_names(differing)}. Give a folder with the parts of one table."
            )
    return first, rows


def _partition_keys(parts: list[Path], folder: Path, name: str) -> list[str]:
    """The columns that folders such as site=Oslo stand for."""
    layouts = {
        tuple(
            unquote(match[1])
            for step in part.absolute().parent.relative_to(folder.absolute()).parts
            if (match := _PARTITION.fullmatch(step))
        )
        for part in parts
    }
    if len(layouts) > 1:
        raise InputError(
            f"{name}: the parts are not all partitioned by the same columns. "
            "Give a folder with the parts of one table."
        )
    return list(layouts.pop())


def _in_written_order(fields: list[pa.Field], schema: pa.Schema) -> list[pa.Field]:
    """pandas notes where the partition columns stood."""
    written = [column["name"] for column in (schema.pandas_metadata or {}).get("columns", ())]
    position = {name: index for index, name in enumerate(written)}
    return sorted(fields, key=lambda field: position.get(field.name, len(written)))
