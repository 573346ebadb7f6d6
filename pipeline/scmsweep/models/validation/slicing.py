"""Divide rows by a column: a category by value, a number by quartile and a date by month."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import counted, written
from scmlearn.data.rows import RawRows
from scmsweep.models.shares import Ranges, round_quantiles
from scmsweep.reading import Aside
from scmsweep.text.phrases import quoted

FEW_NUMBERS = 20  # a column with no more distinct numbers is sliced by value
QUANTILES = 4
MOST_SLICES = 120
COMMONEST, LEAST_ROWS = 20, 10  # the values that keep a slice, in a column with too many
MISSING = written(None)


@dataclass(frozen=True)
class Slicing:
    column: str
    values: Sequence[str]  # each slice's name, in the order to show them
    places: IntArray  # each row's slice
    notice: str | None = None

    def take(self, rows: IntArray) -> "Slicing":
        return replace(self, places=self.places[rows])

    def __iter__(self) -> Iterator[tuple[str, IntArray]]:
        """Each slice's name and rows. A slice may be empty."""
        order = np.argsort(self.places.astype(np.uint8), kind="stable")
        ends = np.bincount(self.places, minlength=len(self.values)).cumsum()
        return zip(self.values, np.split(order, ends[:-1]), strict=True)


def of_feature(rows: RawRows, column: str, by_value: bool = False) -> Slicing:
    values = rows.column(column)
    if not rows.categorical[rows.names.index(column)]:
        return _of_numbers(column, values, by_value)
    codes = np.unique(values)
    names = [rows.texts[code] for code in codes.tolist()]
    return _of_categories(column, names, np.searchsorted(codes, values))


def of_aside(aside: Aside, by_value: bool = False) -> Slicing:
    column = aside.column.name
    if aside.is_numeric:
        return _of_numbers(column, aside.numbers(), by_value)
    if not by_value and (months := aside.months()) is not None:
        return _of_dates(column, months)
    categories = aside.categories()
    return _of_categories(column, categories.categories.tolist(), np.asarray(categories.codes))


def _of_numbers(column: str, values: FloatArray, by_value: bool) -> Slicing:
    distinct = np.unique(values)
    if by_value or np.count_nonzero(~np.isnan(distinct)) <= FEW_NUMBERS:
        names = [MISSING if value != value else written(value) for value in distinct.tolist()]
        return _commonest(column, names, np.searchsorted(distinct, values))
    ranges = Ranges.at(round_quantiles(values, QUANTILES), values[:0])
    names = ranges.names() if np.isnan(distinct[-1]) else ranges.names()[:-1]
    return Slicing(column, names, ranges.places(values).astype(np.intp))


def _of_categories(column: str, names: Sequence[str], places: IntArray) -> Slicing:
    key = _in_order if len(names) <= 10 * MOST_SLICES else str  # it is slow for an identifier
    order = sorted(range(len(names)), key=lambda i: (not names[i], key(names[i])))
    return _commonest(column, [written(names[i]) for i in order], np.argsort(order)[places])


def _in_order(name: str) -> str:
    """So that ward 9 comes before ward 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _of_dates(column: str, months: NDArray[np.datetime64]) -> Slicing:
    """A month without rows is listed too, so that a gap shows."""
    missing, dates, notice = np.isnat(months), months, None
    periods = np.arange(months[~missing].min(), months[~missing].max() + 1)
    if len(periods) > MOST_SLICES:
        periods = np.unique(months[~missing])
    if len(periods) > MOST_SLICES:
        notice = f"{quoted(column)} has {len(periods):,} months, so it is sliced by year."
        dates, periods = months.astype("M8[Y]"), np.unique(periods.astype("M8[Y]"))
    names = [*map(str, periods), *([MISSING] if missing.any() else [])]
    places = np.searchsorted(periods.view(np.int64), dates.view(np.int64))
    found = _commonest(column, names, np.where(missing, len(periods), places))
    return replace(found, notice=notice or found.notice)


def _commonest(column: str, names: Sequence[str], places: IntArray) -> Slicing:
    if len(set(names) - {MISSING}) <= MOST_SLICES:
        return Slicing(column, names, places)
    rows = np.bincount(places, minlength=len(names))
    kept = np.sort(np.argsort(-rows, kind="stable")[:COMMONEST])
    kept = kept[rows[kept] >= LEAST_ROWS]
    renumbered = np.full(len(names), len(kept))
    renumbered[kept] = range(len(kept))
    outcome = (
        f"The commonest {len(kept)} have a slice each, and the others share one."
        if len(kept)
        else f"None has {LEAST_ROWS} rows, so they share one slice."
    )
    return Slicing(
        column,
        [*(names[i] for i in kept), f"({counted(len(names) - len(kept), 'other value')})"],
        renumbered[places],
        f"{quoted(column)} has {len(names):,} values, which is too many to list. {outcome}",
    )
