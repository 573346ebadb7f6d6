"""A NumPy array or a SciPy sparse matrix as a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, cast

import numpy as np
import pandas as pd

from scmlearn.basics.wording import counted
from scmlearn.packing import is_sparse
from scmsweep.errors import InputError
from scmsweep.reading.formats.frames import as_pandas
from scmsweep.reading.formats.source import Source
from scmsweep.text.phrases import quoted

PLACE = "the matrix"


@dataclass(frozen=True)
class Matrix:
    values: Any  # [row, column]
    labels: "pd.Series[Any] | None"  # with the label's name
    columns: Sequence[object] | None  # by default x0, x1, …

    @classmethod
    def of(cls, values: Any, labels: Any = None, columns: Sequence[object] | None = None) -> Self:
        if values.ndim != 2 or 0 in values.shape:
            raise InputError(
                f"{PLACE} has the shape {values.shape}. Give one with a row for each case and a "
                "column for each feature."
            )
        rows, width = values.shape
        if columns is not None and (isinstance(columns, str) or len(columns) != width):
            raise InputError(f"columns must list a name for each of {counted(width, 'column')}.")
        if np.ma.is_masked(values):
            values = values.astype(np.float64).filled(np.nan)
        values = values if is_sparse(values) else np.asarray(values)
        series = None if labels is None else _series(labels, rows)
        if columns is not None:
            _require_distinct([*map(str, columns), *([] if series is None else [str(series.name)])])
        return cls(values, series, columns)

    def names(self) -> list[str]:
        if self.columns is None:
            return [f"x{i}" for i in range(self.values.shape[1])]
        return list(map(str, self.columns))

    def frame(self) -> pd.DataFrame:
        """With 8 bytes for each value, and the labels as the last column."""
        return self.only(dict(zip(self.names(), range(self.values.shape[1]), strict=False)))

    def only(self, positions: dict[str, int]) -> pd.DataFrame:
        """These columns under these names, and the labels if there are any."""
        chosen = list(positions.values())
        if is_sparse(self.values):
            values = self.values if self.values.format == "csr" else self.values.tocsc()
            values = values[:, chosen].toarray()
        else:
            values = self.values[:, chosen]
        values = values.view(np.uint8) if values.dtype.kind == "b" else values
        frame = pd.DataFrame(values, columns=list(positions))
        return frame if self.labels is None else pd.concat([frame, self.labels], axis=1)


Data: TypeAlias = Source | Matrix


def as_data(data: Any, labels: Any = None, columns: Sequence[object] | None = None) -> Data:
    """What a user gives as a table. Only a matrix takes labels and names from outside."""
    if isinstance(data, np.ndarray) or is_sparse(data):
        return Matrix.of(data, labels, columns)
    if columns is not None or np.ndim(labels):
        raise InputError(
            "columns=, and an array as the label, go only with a NumPy array or a sparse matrix as "
            "the data. Of any other table, give the name of the label's column."
        )
    return cast(Source, as_pandas(data))


def _require_distinct(names: list[str]) -> None:
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(
            f"{PLACE} has two columns, or a column and the label, called {quoted(repeated)}. Give "
            "each its own name: the label takes that of a pandas Series."
        )


def _series(labels: Any, rows: int) -> "pd.Series[Any]":
    if np.shape(labels) not in ((rows,), (rows, 1)):
        raise InputError(
            f"with a matrix as the data, label must be an array of {counted(rows, 'label')}, one "
            f"for each row, and its shape is {np.shape(labels)}."
        )
    name = getattr(labels, "name", None)
    series = pd.DataFrame(labels).iloc[:, 0].reset_index(drop=True)
    return series.rename(name if isinstance(name, str) else "label")
