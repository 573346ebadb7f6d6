"""A yes-or-no question about one column. The cut that is printed is the cut."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from scmlearn.basics.arrays import BoolArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import written, written_set
from scmlearn.data.rows import RawRows, category_code

Test = Literal[">", "<=", "missing", "present", "in", "not in"]
Sign = Literal[">", ">=", "<", "<="]
_PAIRS: list[tuple[Test, Test]] = [(">", "<="), ("missing", "present"), ("in", "not in")]
_OPPOSITE = dict(_PAIRS) | {second: first for first, second in _PAIRS}


class Condition(Record):
    """`in` and `not in` are for categories, of which "" is the missing one. The rest take numbers.

    A category that training never saw is in no set.
    """

    column: str
    test: Test
    cut: float = 0.0
    if_missing: bool = False  # whether `>` or `<=` holds for a missing number
    categories: tuple[str, ...] = ()

    def holds(self, rows: RawRows) -> BoolArray:
        values = rows.column(self.column)
        if self.test in ("in", "not in"):
            listed = np.isin(values, [category_code(name) for name in self.categories])
            return np.asarray(listed == (self.test == "in"))
        if self.test in ("missing", "present"):
            return np.asarray(np.isnan(values) == (self.test == "missing"))
        passes = values > self.cut if self.test == ">" else values <= self.cut
        return passes | np.isnan(values) if self.if_missing else passes

    def negated(self) -> "Condition":
        if_missing = self.test in (">", "<=") and not self.if_missing
        return self.model_copy(update={"test": _OPPOSITE[self.test], "if_missing": if_missing})

    def __str__(self) -> str:
        if self.test in ("missing", "present"):
            return f"{self.column} is {'missing' if self.test == 'missing' else 'not missing'}"
        if self.test == ">" or self.test == "<=":
            missing = " or missing" if self.if_missing else ""
            sign, number = inequality(self.test, self.cut)
            return f"{self.column} {sign} {written(number)}{missing}"
        names = written_set(self.categories)
        if len(self.categories) == 1:
            return f"{self.column} {'is' if self.test == 'in' else 'is not'} {names}"
        return f"{self.column} is {'one' if self.test == 'in' else 'none'} of {{{names}}}"


def just_under(value: float) -> float:
    """The double below it. Being at least the value is being over this."""
    return math.nextafter(value, -math.inf)


def exactly(column: str, value: float) -> tuple[Condition, Condition]:
    """Both hold for this number, and for no other."""
    above = Condition(column=column, test=">", cut=just_under(value))
    return above, Condition(column=column, test="<=", cut=value)


def exact_value(conditions: Sequence[Condition]) -> float | None:
    """The number, if these are what `exactly` gives."""
    if len(conditions) != 2 or (last := conditions[1]).test != "<=":
        return None
    return last.cut if tuple(conditions) == exactly(last.column, last.cut) else None


def size_of(conditions: Sequence[Condition]) -> int:
    """The two that single out a number are read, and counted, as one."""
    return len(conditions) if exact_value(conditions) is None else 1


def inequality(test: Literal[">", "<="], cut: float) -> tuple[Sign, float]:
    """The shorter way to write a test. No double lies between 9.899999999999999 and 9.9, so being
    over the one is being at least the other."""
    above = math.nextafter(cut, math.inf)
    if len(written(above)) + 2 < len(written(cut)):
        return ">=" if test == ">" else "<", above + 0.0
    return test, cut
