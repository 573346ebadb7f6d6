"""Whole points for the conditions that hold, added up."""

from abc import ABC, abstractmethod
from itertools import chain, repeat
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.data.rows import RawRows
from scmlearn.forms.bands import all_of, factors
from scmlearn.forms.card_lines import about_codes, printed_factors
from scmlearn.forms.conditions import Condition, exact_value, size_of
from scmlearn.forms.form import Form
from scmlearn.forms.legend import NO_LEGEND, Legend

MOST_NAMES_IN_A_LINE = 4


class Item(Record):
    """An item scores when all its conditions hold."""

    conditions: tuple[Condition, ...]
    points: tuple[int, ...]  # one number in a `Tally`, and one for each class in `ClassTallies`

    def holds(self, rows: RawRows) -> BoolArray:
        return np.asarray(np.all([condition.holds(rows) for condition in self.conditions], axis=0))


class _Items(Form, ABC):
    items: tuple[Item, ...]

    @property
    def columns(self) -> set[str]:
        return {condition.column for item in self.items for condition in item.conditions}

    @property
    def size(self) -> int:
        return sum(size_of(item.conditions) for item in self.items)

    @abstractmethod
    def totals(self, rows: RawRows) -> IntArray: ...

    def score(self, rows: RawRows) -> FloatArray:
        return self.totals(rows).astype(np.float64)

    def describe(self, classes: ClassNames) -> list[str]:
        return self.describe_with(classes, NO_LEGEND)

    @abstractmethod
    def describe_with(self, classes: ClassNames, legend: Legend) -> list[str]: ...

    def _require_width(self, width: int) -> Self:
        if any(len(item.points) != width or not item.conditions for item in self.items):
            raise ValueError(
                f"each item needs a condition, and {counted(width, 'number')} of points"
            )
        return self

    def _subjects(self, legend: Legend) -> str:
        *others, last = sorted(map(legend.heading, self.columns))
        if len(others) >= MOST_NAMES_IN_A_LINE:
            return counted(len(self.columns), "column")
        return f"{', '.join(others)} and {last}" if others else last

    def _table(self, legend: Legend, *head: tuple[str, ...]) -> list[str]:
        """A column's name stands beside its first band. A joined item has a line a condition."""
        lines, printed = list(head), printed_factors(self.items, legend)
        for factor in printed:
            if factor.is_joined:
                (band,) = factor.bands
                conditions = map(legend.retitled, band.conditions)
                parts = [("and" if i else "if", f"({c})") for i, c in enumerate(conditions)]
                lines += [(*part, *[""] * len(band.points), "") for part in parts[:-1]]
                lines.append((*parts[-1], *map(_signed, band.points), "otherwise 0"))
            else:
                titles = chain([legend.heading(factor.title)], repeat(""))
                bands = [factor.line] if factor.line else factor.bands
                lines += [(next(titles), b.words, *map(_signed, b.points), "") for b in bands]
        return [*aligned(lines), *about_codes(printed)]


class Tally(_Items):
    """For two classes: a total above the cut-off is positive."""

    shape: Literal["tally"] = "tally"
    cutoff: int

    @model_validator(mode="after")
    def _has_one_column_of_points(self) -> Self:
        return self._require_width(1)

    def totals(self, rows: RawRows) -> IntArray:
        start = np.zeros(len(rows), np.int64)
        return sum((item.points[0] * item.holds(rows) for item in self.items), start)

    def predict(self, rows: RawRows) -> IntArray:
        return (self.totals(rows) > self.cutoff).astype(np.int64)

    def possible_totals(self) -> list[int]:
        """In rising order. With joined items, some of them may be out of every row's reach."""
        totals = {0}
        for factor in factors(self.items):
            points = [band.points[0] for band in factor.bands] + [0] * factor.is_joined
            totals = {total + each for total in totals for each in points}
        return sorted(totals)

    def never_changes(self, classes: ClassNames) -> list[str]:
        """A sentence, if the cut-off lies beyond every total."""
        totals = self.possible_totals()
        if totals[0] <= self.cutoff < totals[-1]:
            return []
        always = totals[0] > self.cutoff
        return [
            f"{'Every' if always else 'No'} total reaches {self.cutoff + 1}, so the answer is "
            f"always {classes.of(always)}."
        ]

    @property
    def score_cutoff(self) -> float:
        return float(self.cutoff)

    def describe_with(self, classes: ClassNames, legend: Legend) -> list[str]:
        if not self.items:
            return [f"always {classes.of(self.cutoff < 0)}: no table does enough better"]
        enough = f"{self.cutoff + 1} or more"
        clause = self._clause(legend) or f"the points for {self._subjects(legend)} come to {enough}"
        return [
            classes.rule(clause),
            f"Add the points of each line that applies. A total of {enough} means "
            f"{classes.positive}.",
            *self._table(legend),
            *self.never_changes(classes),
        ]

    def _clause(self, legend: Legend) -> str | None:
        """The whole table as one clause, if a single item decides."""
        (points,), conditions = self.items[0].points, legend.retitled(self.items[0]).conditions
        if len(self.items) > 1 or (points > self.cutoff) == (self.cutoff < 0):
            return None
        if (code := exact_value(conditions)) is not None:
            return f"{conditions[0].column} is {'' if points > 0 else 'not '}{written(code)}"
        if points > 0:
            return all_of(conditions)
        return ", or ".join(str(condition.negated()) for condition in conditions)


class ClassTallies(_Items):
    """For more classes: the highest total wins, and of equal ones the first."""

    shape: Literal["class_tallies"] = "class_tallies"
    start: tuple[int, ...]  # each class's points before any item

    @model_validator(mode="after")
    def _has_points_for_each_class(self) -> Self:
        return self._require_width(len(self.start))

    def totals(self, rows: RawRows) -> IntArray:
        """totals[row, class]."""
        start = np.tile(self.start, (len(rows), 1))
        return sum((np.outer(item.holds(rows), item.points) for item in self.items), start)

    def predict(self, rows: RawRows) -> IntArray:
        return np.asarray(self.totals(rows).argmax(axis=1))

    def describe_with(self, classes: ClassNames, legend: Legend) -> list[str]:
        if not self.items:
            return [f"always {classes.of(int(np.argmax(self.start)))}: no table does enough better"]
        head = [
            ("", "", *(name.rjust(3) for name in classes.names), ""),
            ("start with", "", *map(_signed, self.start), ""),
        ]
        return [
            f"the class with the most points for {self._subjects(legend)}",
            "For each class, add the points of each line that applies. The highest total wins, "
            "and of equal ones the first.",
            *self._table(legend, *head),
        ]


def _signed(points: int) -> str:
    return f"{points:+3}" if points else "  0"
