"""Packed columns in a run folder: Parquet files with a row for each column, a few MiB at a time."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from scmlearn.basics.arrays import IntArray, spans
from scmlearn.data.bits import BitRows, ColumnNames
from scmlearn.packing import name_hashes

FOLDER = "data/bits"
_PART_BYTES = 2**25


def _file(first_column: int) -> str:
    return f"{FOLDER}/from-{first_column:09d}.parquet"


def to_tables(rows: BitRows) -> Iterator[tuple[str, pa.Table]]:
    """The tables share the rows' memory."""
    names, size = rows.columns, 8 * rows.words.shape[1]
    buffers = [None, pa.py_buffer(names.starts), pa.py_buffer(names.text)]
    texts = pa.Array.from_buffers(pa.large_string(), rows.width, buffers)
    bits = pa.Array.from_buffers(pa.binary(size), rows.width, [None, pa.py_buffer(rows.words)])
    for cut in spans(rows.width, _PART_BYTES // (size + 32)):
        yield _file(cut.start), pa.table({"name": texts[cut], "bits": bits[cut]})


def from_tables(read: Callable[[str], pa.Table], columns: int, places: IntArray) -> BitRows:
    text, starts, words, done = bytearray(), np.zeros(columns + 1, np.int64), None, 0
    while done < columns:
        table = read(_file(done))
        names, bits = (table[name].combine_chunks() for name in ("name", "bits"))
        length, cut = bits.type.byte_width // 8, slice(done, done + len(table))
        words = np.empty((columns, length), np.uint64) if words is None else words
        words[cut].ravel()[:] = np.frombuffer(bits.buffers()[1], np.uint64, length * len(table))
        ends = np.frombuffer(names.buffers()[1], np.int32, len(table) + 1)[1:]
        starts[1:][cut] = ends.astype(np.int64) + len(text)
        text += memoryview(names.buffers()[2])[: ends[-1]]
        done = cut.stop
    assert words is not None
    letters = np.frombuffer(text, np.uint8)
    return BitRows.of(ColumnNames(letters, starts, name_hashes(letters, starts)), words, places)
