"""A task's rows of the table, as one Parquet file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scmlearn.basics.arrays import Array, BoolArray, Column, Words
from scmsweep.storage import sealing

_ARROW_TYPES = {int: pa.int32(), float: pa.float64(), str: pa.dictionary(pa.int32(), pa.string())}
_SECONDS = "scmsweep.cpu_seconds"


def encode(
    columns: Mapping[str, Column], types: Mapping[str, type], name: str, seconds: float
) -> bytes:
    """`types` lists the columns of the whole run. Those that the task lacks are null."""
    types = {column: str if kind is list else kind for column, kind in types.items()}
    rows = len(np.asarray(columns["cell"]))
    arrays = [_array(columns.get(column), kind, rows) for column, kind in types.items()]
    table = pa.table(arrays, names=list(types))
    return sealing.seal(
        table,
        name,
        {_SECONDS: repr(seconds)},
        compression="zstd",
        use_dictionary=[column for column, kind in types.items() if kind is str],
        write_statistics=["learner", "fold", "cell"],
    )


def _array(column: Column | None, kind: type, rows: int) -> pa.Array:
    if column is None:
        return pa.nulls(rows, _ARROW_TYPES[kind])
    if isinstance(column, Words):
        codes = _numbers(column.codes.astype(np.int32), column.codes < 0)
        return pa.DictionaryArray.from_arrays(codes, _texts(column.words))
    values = np.ascontiguousarray(np.ma.getdata(column), np.int32 if kind is int else np.float64)
    if kind is float and np.isnan(values).any():
        raise ValueError("training gave a NaN, which could win or lose a selection unseen")
    return _numbers(values, np.ma.getmaskarray(column))


# These two do what `pa.array` does. That would import pandas, at half a second for each worker.
def _numbers(values: Array, null: BoolArray) -> pa.Array:
    valid = pa.py_buffer(np.packbits(~null, bitorder="little")) if null.any() else None
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [valid, pa.py_buffer(values)])


def _texts(words: Sequence[str]) -> pa.Array:
    encoded = [word.encode() for word in words]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(words), buffers)


@dataclass(frozen=True)
class Shard:
    """One whose seal has been checked."""

    content: bytes

    def table(self, columns: Sequence[str] | None = None) -> pa.Table:
        return sealing.read_table(self.content, columns)

    @property
    def cpu_seconds(self) -> float:
        return float(sealing.read_note(self.content, _SECONDS))
