"""From scikit-learn's inputs to raw rows. A DataFrame's text columns become categories."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array

from scmlearn.basics.arrays import Column, Words
from scmlearn.data.rows import RawRows

LARGEST_VALUE = 1e100


def categorical_columns(X: Any, count: int) -> list[bool]:
    if not hasattr(X, "iloc"):
        return [False] * count
    return [dtype.kind not in "biuf" for dtype in X.dtypes]


def raw_rows(X: Any, names: Sequence[str], categorical: Sequence[bool]) -> RawRows:
    if not any(categorical):
        return RawRows.from_columns(dict(zip(names, _numbers(X).T, strict=True)))
    if not hasattr(X, "iloc"):
        raise ValueError("X must be a DataFrame, since the model has categorical columns")
    columns: dict[str, Column] = {}
    for i, (name, is_text) in enumerate(zip(names, categorical, strict=True)):
        if is_text:
            codes, words = X.iloc[:, i].factorize()
            columns[name] = Words(codes, tuple(map(str, words)))
        else:
            columns[name] = _numbers(X.iloc[:, [i]])[:, 0]
    return RawRows.from_columns(columns)


def _numbers(X: Any) -> Any:
    values = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", input_name="X")
    if np.any(np.abs(values) > LARGEST_VALUE):
        raise ValueError(f"X has a value larger than {LARGEST_VALUE:g} in size")
    return values
