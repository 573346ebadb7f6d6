"""From the reader's frames to the arrays that `scmlearn` takes, and their fingerprint."""

import hashlib
import json

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import Column, IntArray, Words, spans
from scmlearn.data.rows import RawRows

_CELLS_AT_ONCE = 50_000  # which stay in the processor's cache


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
        width = raw.values.shape[1] + 1
        for span in spans(len(raw), _CELLS_AT_ONCE // width):
            cells = np.empty((span.stop - span.start, width), "<f8")
            cells[:, :-1], cells[:, -1] = raw.values[span], labels[span]
            cells[np.isnan(cells)] = np.inf  # NaN has many bit patterns, and no value is infinite
            self._hash.update(cells.data)
        return self

    def hexdigest(self) -> str:
        return self._hash.hexdigest()
