"""From the reader's frames to the arrays that `scmlearn` takes, and their fingerprint."""

import hashlib
import json

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import Column, IntArray, Words
from scmlearn.data.rows import RawRows


def as_raw_rows(features: pd.DataFrame) -> RawRows:
    if features.columns.empty:  # a constant classifier needs no column
        return RawRows((), (), np.empty((len(features), 0)), {})
    columns: dict[str, Column] = {}
    for name, column in features.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            columns[str(name)] = Words(column.cat.codes.to_numpy(), tuple(column.cat.categories))
        else:
            columns[str(name)] = column.to_numpy(np.float64)
    return RawRows.from_columns(columns)


class RowHash:
    """A hash of labelled rows' values. The file's format and the batches' sizes do not matter."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._hash = hashlib.sha256(json.dumps(names).encode())

    def add(self, raw: RawRows, labels: IntArray) -> "RowHash":
        # NaN has many bit patterns, and no value is infinite.
        cells = np.nan_to_num(np.column_stack([raw.values, labels]), nan=np.inf, copy=False)
        self._hash.update(np.ascontiguousarray(cells, "<f8").data)
        return self

    def hexdigest(self) -> str:
        return self._hash.hexdigest()
