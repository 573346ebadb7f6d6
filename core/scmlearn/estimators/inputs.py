"""From scikit-learn's inputs to raw rows. A table's text columns become categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_array

from scmlearn.basics.arrays import Column
from scmlearn.data.bits import BitRows
from scmlearn.data.rows import RawRows
from scmlearn.data.widened import unwidened
from scmlearn.estimators.frames import Kind, as_floats, as_frame, as_words, kind_of
from scmlearn.packing import is_sparse, pack

LARGEST_VALUE = 1e100
MOST_UNPACKED_COLUMNS, MOST_CELLS = 100_000, 250_000_000


def as_table(X: Any) -> Any:
    if (frame := as_frame(X)) is not None and all(frame.shape):
        return X
    return check_array(
        X, accept_sparse=("csr", "csc"), ensure_all_finite="allow-nan", input_name="X"
    )


def as_bits(X: Any, names: Sequence[str] | None) -> BitRows | None:
    """X packed, if it has only 0s and 1s, and is sparse or too large to hold as floats."""
    rows, columns = X.shape
    if not is_sparse(X) and columns <= MOST_UNPACKED_COLUMNS and rows * columns <= MOST_CELLS:
        return None
    return pack(X if (frame := as_frame(X)) is None else frame.to_numpy(), names)


@dataclass(frozen=True)
class Chosen:
    """The few columns of a packed X that its classifier asks about."""

    positions: dict[str, int]

    def rows(self, X: Any) -> RawRows:
        places = list(self.positions.values())
        own = X[:, places] if (frame := as_frame(X)) is None else frame[:, places].to_native()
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
        if (frame := as_frame(X)) is None:
            return cls(dict.fromkeys(names, "numeric"))
        return cls({name: kind_of(frame[:, i]) for i, name in enumerate(names)})

    @property
    def dates(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind == "date"]

    def rows(self, X: Any) -> RawRows:
        if (frame := as_frame(X)) is None:
            if {"categorical", "date"} & set(self.kinds.values()):
                raise ValueError(
                    "X must be a table with named columns, since training had more than numbers"
                )
            return RawRows.from_columns(dict(zip(self.kinds, _numbers(X).T, strict=True)))
        columns: dict[str, Column] = {}
        for i, (name, kind) in enumerate(self.kinds.items()):
            if kind == "categorical":
                columns[name] = as_words(frame[:, i])
            elif kind != "date":
                columns[name] = _numbers(as_floats(frame[:, i], name)[:, None])[:, 0]
        return RawRows.from_columns(columns)


def _numbers(X: Any) -> Any:
    if is_sparse(X):
        if X.shape[0] * X.shape[1] > MOST_CELLS:
            raise ValueError(
                f"a sparse X of over {MOST_CELLS:,} cells must hold only 0 and 1, and needs "
                'SetCoveringMachine("stumps"), SmallTree, PointsTable or RiskScore'
            )
        X = X.toarray()
    values = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", input_name="X")
    if np.any(np.abs(values) > LARGEST_VALUE):
        raise ValueError(f"X has a value larger than {LARGEST_VALUE:g} in size")
    return unwidened(values)
