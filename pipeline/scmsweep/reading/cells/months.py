"""Read a column of dates as far as their months."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmsweep.errors import InputError
from scmsweep.reading.cells.text import is_missing, means_no_number, recoded
from scmsweep.reading.table import TEXT, Column
from scmsweep.text.phrases import quoted

Months = NDArray[np.datetime64]

_TIME = r"[Tt, ]+\d{1,2}:\d{2}.*$"
_GLANCE = 100
_YEAR_FIRST = [f"%Y{mark}%m{mark}%d" for mark in "-/."] + ["%Y-%m", "%Y/%m"]
_WITH_NAMES = [
    form.replace("%b", month).replace("%Y", year)
    for form in ("%d%b%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%b %d %Y", "%b %Y", "%b-%Y")
    for month in ("%b", "%B")
    for year in ("%Y", "%y")
]
# Nobody writes the month first with points.
_YEAR_LAST = [
    form.replace("%Y", year)
    for form in ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
    for year in ("%Y", "%y")
]


def months_of(column: Column) -> Months | None:
    """None unless one way of writing a date fits every cell that is not missing."""
    if column.cells.type != TEXT:
        return None
    distinct = pc.dictionary_encode(column.cells, null_encoding="encode")
    days = recoded(
        pc.replace_substring_regex(distinct.dictionary, _TIME, ""),
        lambda text: "" if means_no_number(text) or is_missing(text, column.missing) else text,
    )
    texts = [text for text in days.categories.tolist() if text]
    if not texts or not any(map(str.isdigit, texts[0])):
        return None
    readings = [
        months
        for form in (*_YEAR_FIRST, *_WITH_NAMES, *_YEAR_LAST)
        if _parsed(texts[:_GLANCE], form) is not None
        and (months := _parsed(texts, form)) is not None
    ]
    if not readings:
        return None
    for other in readings[1:]:
        if len(unclear := np.flatnonzero(other != readings[0])):
            raise InputError(
                f"{column.origin.name}: {quoted(column.name)} holds {quoted(texts[unclear[0]])}, "
                "and nothing in it tells the day from the month. Write its dates as 2024-12-31."
            )
    gap = np.full(len(days.categories) - len(texts), "NaT", "M8[M]")  # "" sorts first
    return np.asarray(np.concatenate([gap, readings[0]])[days.codes][distinct.indices.to_numpy()])


def _parsed(texts: Sequence[str], form: str) -> Months | None:
    try:
        return pd.to_datetime(list(texts), format=form).to_numpy().astype("M8[M]")
    except ValueError:
        return None
