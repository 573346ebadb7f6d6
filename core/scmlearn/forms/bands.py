"""A table of points as a person reads it: by column, with one line for each band of values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from scmlearn.basics.arrays import BoolArray
from scmlearn.basics.wording import written, written_set
from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.conditions import Condition, exact_value, inequality
from scmlearn.forms.presence import WORDS, Presence

if TYPE_CHECKING:
    from scmlearn.forms.tally import Item


@dataclass(frozen=True)
class Band:
    words: str
    conditions: tuple[Condition, ...]  # a row is in the band when all of them hold
    points: tuple[int, ...]
    code: float | None = None  # the number that it singles out, if it is a code's line

    def holds(self, rows: RawRows) -> BoolArray:
        return np.asarray(np.all([condition.holds(rows) for condition in self.conditions], axis=0))


@dataclass(frozen=True)
class Factor:
    """A column, in exactly one of whose bands each row lies; or an item of joined conditions."""

    title: str
    bands: tuple[Band, ...]
    in_full: bool = False  # whether the bands that score nothing are printed in any case

    @property
    def is_joined(self) -> bool:
        return len(self.bands) == 1

    @property
    def line(self) -> Band | None:
        """If it is one yes-or-no question, the band that scores. Any other row gets 0 from it."""
        if self.is_joined:
            return self.bands[0]
        scoring = [band for band in self.bands if any(band.points)]
        if self.in_full or len(self.bands) > 3 or not scoring:
            return None
        first, last, (condition,) = scoring[0], scoring[-1], scoring[0].conditions
        if len(scoring) == 1 and condition.test == "not in":
            return replace(first, words=f"anything but {written_set(condition.categories)}")
        if len(scoring) == 1:
            return first
        with_missing = len(scoring) == 2 and last.conditions[0].test == "missing"
        if with_missing and first.points == last.points and condition.test != "present":
            either = condition.model_copy(update={"if_missing": True})
            return Band(f"{first.words}, or missing", (either,), first.points)
        return None


def factors(items: Sequence["Item"]) -> list[Factor]:
    """Their points add up to those of the items, on every possible row."""
    by_column, joined = defaultdict(list), []
    for item in items:
        if len(columns := {condition.column for condition in item.conditions}) == 1:
            by_column[columns.pop()].append(item)
        else:
            band = Band(all_of(item.conditions), item.conditions, item.points)
            joined.append(Factor(" and ".join(sorted(columns)), (band,)))
    return [*(_column(name, its_items) for name, its_items in by_column.items()), *joined]


def all_of(conditions: Sequence[Condition]) -> str:
    """Without brackets, "a is b and c > 1 or missing" would have two readings."""
    return " and ".join(f"({c})" if len(conditions) > 1 else str(c) for c in conditions)


def _column(name: str, items: Sequence["Item"]) -> Factor:
    is_text = items[0].conditions[0].test in ("in", "not in")
    return Factor(name, tuple((_category_bands if is_text else _number_bands)(name, items)))


def _number_bands(column: str, items: Sequence["Item"]) -> Iterator[Band]:
    cuts = sorted({c.cut for item in items for c in item.conditions if c.test in (">", "<=")})
    of_presence = all(isinstance(c, Presence) for item in items for c in item.conditions)
    for low, high in pairwise([-np.inf, *cuts, np.inf]):
        band = _interval(column, low, high, points_at(items, column, high))
        yield replace(band, words=WORDS[band.conditions[0].test]) if of_presence else band
    missing = Condition(column=column, test="missing")
    yield Band("missing", (missing,), points_at(items, column, np.nan))


def _interval(column: str, low: float, high: float, points: tuple[int, ...]) -> Band:
    words, conditions = [], []
    if low > -np.inf:
        sign, number = inequality(">", low)
        words.append(("over {}" if sign == ">" else "{} or more").format(written(number)))
        conditions.append(Condition(column=column, test=">", cut=low))
    if high < np.inf:
        sign, number = inequality("<=", high)
        up_to = "under {}" if sign == "<" else "up to {}" if words else "{} or less"
        words.append(up_to.format(written(number)))
        conditions.append(Condition(column=column, test="<=", cut=high))
    if exact_value(conditions) is not None:
        words = [written(high)]
    present = Condition(column=column, test="present")
    return Band(", ".join(words) or "any number", tuple(conditions) or (present,), points)


def _category_bands(column: str, items: Sequence["Item"]) -> Iterator[Band]:
    named = sorted({name for item in items for c in item.conditions for name in c.categories})
    alike = defaultdict(list)
    for name in named:
        alike[points_at(items, column, category_code(name))].append(name)
    for points, names in sorted(alike.items(), reverse=True):
        listed = Condition(column=column, test="in", categories=tuple(names))
        yield Band(written_set(names), (listed,), points)
    yield other_categories(column, items, named)


def other_categories(column: str, items: Sequence["Item"], named: Sequence[str]) -> Band:
    other = Condition(column=column, test="not in", categories=tuple(named))
    words = "anything else" if "" in named else f"anything else, or {written(None)}"
    return Band(words, (other,), points_at(items, column, -1.0))  # no category has a negative code


def points_at(items: Sequence["Item"], column: str, value: float) -> tuple[int, ...]:
    """What these items give to a row that has this value."""
    row = RawRows((column,), (False,), np.array([[value]]), {})
    return tuple(np.sum([np.multiply(i.points, i.holds(row)) for i in items], axis=0).tolist())
