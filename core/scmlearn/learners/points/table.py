"""The classifier: a table of points that a person can add up on paper."""

import math
from itertools import chain, repeat
from typing import Self

import numpy as np
from pydantic import model_validator

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import ClassNames, aligned, counted
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.bands import factors
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.learners.classifier import Classifier

MOST_POINTS = 10
MOST_NAMES_IN_A_LINE = 4


class TableOfPoints(Classifier):
    """Two classes have one total and a cut-off. More have a total each, and the highest wins."""

    tally: Tally | ClassTallies

    @model_validator(mode="after")
    def _has_even_columns(self) -> Self:
        width = 1 if isinstance(self.tally, Tally) else len(self.tally.start)
        if any(len(item.points) != width or not item.conditions for item in self.tally.items):
            raise ValueError(
                f"each item needs a condition, and {counted(width, 'number')} of points"
            )
        return self

    @property
    def size(self) -> int:
        return sum(len(item.conditions) for item in self.tally.items)

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        return self.tally.predict(rows)

    def form(self, preprocessing: Preprocessing) -> Tally | ClassTallies:
        return self.tally

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        return self.tally.totals(rows).astype(np.float64)

    @property
    def cutoff(self) -> float:
        return float(self.tally.cutoff) if isinstance(self.tally, Tally) else 0.0

    def with_cutoff(self, cutoff: float) -> "TableOfPoints | None":
        if isinstance(self.tally, ClassTallies):
            return None
        return TableOfPoints(tally=Tally(items=self.tally.items, cutoff=math.floor(cutoff)))

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        if isinstance(self.tally, Tally):
            return _two_class_lines(self.tally, classes)
        return _many_class_lines(self.tally, classes)


def _two_class_lines(tally: Tally, classes: ClassNames) -> list[str]:
    if not tally.items:
        return [f"always {classes.of(tally.cutoff < 0)}: no column helps enough"]
    return [
        classes.rule(
            _lone_condition(tally)
            or f"the points for {_subjects(tally)} come to {tally.cutoff + 1} or more"
        ),
        f"Add the points of each line that applies. A total of {tally.cutoff + 1} or more means "
        f"{classes.positive}.",
        *aligned(_lines(tally.items)),
    ]


def _many_class_lines(tally: ClassTallies, classes: ClassNames) -> list[str]:
    if not tally.items:
        return [f"always {classes.of(int(np.argmax(tally.start)))}: no column helps enough"]
    head = [
        ("", "", *(name.rjust(3) for name in classes.names)),
        ("start with", "", *map(_signed, tally.start)),
    ]
    return [
        f"the class with the most points for {_subjects(tally)}",
        "For each class, add the points of each line that applies. The highest total wins, and of "
        "equal ones the first.",
        *aligned(head + _lines(tally.items)),
    ]


def _lone_condition(tally: Tally) -> str | None:
    """The whole table as one clause, if a single item decides."""
    (points,), conditions = tally.items[0].points, tally.items[0].conditions
    if len(tally.items) > 1 or (points > tally.cutoff) == (tally.cutoff < 0):
        return None
    if points > 0:
        return " and ".join(map(str, conditions))
    return ", or ".join(str(condition.negated()) for condition in conditions)


def _subjects(tally: Tally | ClassTallies) -> str:
    *others, last = sorted(tally.columns)
    if len(others) >= MOST_NAMES_IN_A_LINE:
        return counted(len(tally.columns), "column")
    return f"{', '.join(others)} and {last}" if others else last


def _lines(items: tuple[Item, ...]) -> list[tuple[str, ...]]:
    """A column's name stands beside its first band. A joined item has a line for each condition."""
    lines: list[tuple[str, ...]] = []
    for factor in factors([item for item in items if len(item.conditions) == 1]):
        titles = chain([factor.title], repeat(""))
        lines += [(next(titles), band.words, *map(_signed, band.points)) for band in factor.bands]
    for item in (item for item in items if len(item.conditions) > 1):
        titles, blank = chain(["if"], repeat("and")), [""] * len(item.points)
        lines += [(next(titles), str(condition), *blank) for condition in item.conditions[:-1]]
        lines.append((next(titles), str(item.conditions[-1]), *map(_signed, item.points)))
    return lines


def _signed(points: int) -> str:
    return f"{points:+3}" if points else "  0"
