"""A task's rows of the table, as one Parquet file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scmlearn.arrays import Column, Words
from scmsweep.storage import sealing

_ARROW_TYPES = {int: pa.int32(), float: pa.float64(), str: pa.dictionary(pa.int32(), pa.string())}
_SECONDS = "scmsweep.cpu_seconds"


def encode(
    columns: Mapping[str, Column], types: Mapping[str, type], name: str, seconds: float
) -> bytes:
    """`types` lists the columns of the whole run. Those that the task lacks are null."""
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
        codes = pa.array(column.codes.astype(np.int32), mask=column.codes < 0)
        return pa.DictionaryArray.from_arrays(codes, pa.array(column.words, pa.string()))
    values = np.ascontiguousarray(np.ma.getdata(column), np.int32 if kind is int else np.float64)
    if kind is float and np.isnan(values).any():
        raise ValueError("training gave a NaN, which could win or lose a selection unseen")
    return pa.array(values, mask=np.ma.getmaskarray(column) if np.ma.is_masked(column) else None)


@dataclass(frozen=True)
class Shard:
    """One whose seal has been checked."""

    content: bytes

    def table(self, columns: Sequence[str] | None = None) -> pa.Table:
        return sealing.read_table(self.content, columns)

    @property
    def cpu_seconds(self) -> float:
        return float(sealing.read_note(self.content, _SECONDS))
