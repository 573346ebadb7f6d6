"""The columns of a pandas, polars or Arrow table, which narwhals lets us read alike."""

import datetime
import numbers
from decimal import Decimal
from typing import Any, Literal

import narwhals.stable.v2 as nw
import numpy as np

from scmlearn.basics.arrays import FloatArray, Words

Kind = Literal["numeric", "boolean", "duration", "categorical", "date"]
Frame = nw.DataFrame[Any]
Series = nw.Series[Any]


def as_frame(X: Any) -> Frame | None:
    """None for an array, or anything else that is no table."""
    frame = nw.from_native(X, eager_only=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame) else None


def kind_of(column: Series) -> Kind:
    dtype = column.dtype
    if dtype.is_numeric():
        return "numeric"
    if dtype in (nw.Boolean, nw.Duration):
        return "boolean" if dtype == nw.Boolean else "duration"
    if dtype in (nw.Date, nw.Datetime):
        return "date"
    if dtype not in (nw.Object, nw.Unknown) or not (types := set(map(type, _present(column)))):
        return "categorical"
    # pandas' periods are no dates to Python.
    if all(issubclass(t, datetime.date | np.datetime64) or t.__name__ == "Period" for t in types):
        return "date"
    if all(issubclass(each, numbers.Real | Decimal | np.bool_) for each in types):
        return "boolean" if types <= {bool, np.bool_} else "numeric"
    return "categorical"


def as_words(column: Series) -> Words:
    values, codes = _present(column), np.full(len(column), -1)
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    codes[~_missing(column)] = list(map(places.__getitem__, values))
    return Words(codes, tuple(map(_category, places)))


def as_floats(column: Series, name: str) -> FloatArray:
    """A missing value is NaN, and a duration is in seconds."""
    values, floats = column.drop_nulls().to_numpy(), np.full(len(column), np.nan)
    try:
        if values.dtype.kind == "M" and len(values):
            raise TypeError("now it holds dates")
        seconds = values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values
        floats[~_missing(column)] = seconds.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f'the column "{name}" held numbers in training, but: {error}') from error
    return floats


def _present(column: Series) -> list[Any]:
    return column.drop_nulls().to_list()


def _missing(column: Series) -> Any:
    return np.asarray(column.is_null().to_numpy(), np.bool_)


def _category(value: object) -> str:
    """A missing value turns a column's whole numbers into floats, and 2.0 is still category 2."""
    if not isinstance(value, float | np.floating):
        return str(value)
    return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
