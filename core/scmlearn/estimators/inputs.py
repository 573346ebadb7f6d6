"""From scikit-learn's inputs to raw rows. A DataFrame's text columns become categories."""

import datetime
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils.validation import check_array

from scmlearn.basics.arrays import Column, Words
from scmlearn.data.bits import BitRows
from scmlearn.data.rows import RawRows
from scmlearn.data.widened import unwidened
from scmlearn.packing import is_sparse, pack

LARGEST_VALUE = 1e100
MOST_UNPACKED_COLUMNS, MOST_CELLS = 100_000, 250_000_000
Kind = Literal["numeric", "boolean", "duration", "categorical", "date"]


def as_table(X: Any) -> Any:
    if hasattr(X, "iloc") and X.ndim == 2 and X.size:
        return X
    return check_array(
        X, accept_sparse=("csr", "csc"), ensure_all_finite="allow-nan", input_name="X"
    )


def as_bits(X: Any, names: Sequence[str] | None) -> BitRows | None:
    """X packed, if it has only 0s and 1s, and is sparse or too large to hold as floats."""
    rows, columns = X.shape
    if not is_sparse(X) and columns <= MOST_UNPACKED_COLUMNS and rows * columns <= MOST_CELLS:
        return None
    return pack(X.to_numpy() if hasattr(X, "iloc") else X, names)


@dataclass(frozen=True)
class Chosen:
    """The few columns of a packed X that its classifier asks about."""

    positions: dict[str, int]

    def rows(self, X: Any) -> RawRows:
        places = list(self.positions.values())
        own = X.iloc[:, places] if hasattr(X, "iloc") else X[:, places]
        values = _numbers(own) if places else np.empty((X.shape[0], 0))
        return RawRows(tuple(self.positions), (False,) * len(places), values, {})

    @property
    def kinds(self) -> dict[str, Kind]:
        return dict.fromkeys(self.positions, "numeric")


@dataclass(frozen=True)
class Layout:
    """The kind of each of X's columns in training, so that new rows are read alike."""

    kinds: dict[str, Kind]

    @classmethod
    def of(cls, X: Any, names: Sequence[str]) -> Self:
        if not hasattr(X, "iloc"):
            return cls(dict.fromkeys(names, "numeric"))
        return cls({name: _kind(X.iloc[:, i]) for i, name in enumerate(names)})

    @property
    def dates(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind == "date"]

    def rows(self, X: Any) -> RawRows:
        if not hasattr(X, "iloc"):
            if {"categorical", "date"} & set(self.kinds.values()):
                raise ValueError("X must be a DataFrame, since training had more than numbers")
            return RawRows.from_columns(dict(zip(self.kinds, _numbers(X).T, strict=True)))
        columns: dict[str, Column] = {}
        for i, (name, kind) in enumerate(self.kinds.items()):
            if kind == "categorical":
                codes, words = X.iloc[:, i].factorize()
                columns[name] = Words(codes, tuple(map(_category, words)))
            elif kind != "date":
                columns[name] = _numbers(_as_floats(X.iloc[:, i], name)[:, None])[:, 0]
        return RawRows.from_columns(columns)


def _kind(column: Any) -> Kind:
    if column.dtype.kind in "iuf":
        return "numeric"
    if column.dtype.kind in "bm":
        return "boolean" if column.dtype.kind == "b" else "duration"
    if column.dtype.kind == "M" or column.dtype.name.startswith("period"):
        return "date"
    types = set(map(type, column.dropna())) if column.dtype.name == "object" else set()
    if types and all(issubclass(each, datetime.date | np.datetime64) for each in types):
        return "date"
    if types and all(issubclass(each, numbers.Real | Decimal | np.bool_) for each in types):
        return "boolean" if types <= {bool, np.bool_} else "numeric"
    return "categorical"


def _category(value: object) -> str:
    """A missing value turns a column's whole numbers into floats, and 2.0 is still category 2."""
    return str(
        int(value) if isinstance(value, float | np.floating) and value.is_integer() else value
    )


def _as_floats(column: Any, name: str) -> Any:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f'the column "{name}" held numbers in training, but: {error}') from error


def _numbers(X: Any) -> Any:
    if is_sparse(X):
        if X.shape[0] * X.shape[1] > MOST_CELLS:
            raise ValueError(
                f"a sparse X of over {MOST_CELLS:,} cells must hold only 0 and 1, and needs "
                'SetCoveringMachine("stumps") or SmallTree'
            )
        X = X.toarray()
    values = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", input_name="X")
    if np.any(np.abs(values) > LARGEST_VALUE):
        raise ValueError(f"X has a value larger than {LARGEST_VALUE:g} in size")
    return unwidened(values)
