"""Rules about a row's distance from some rows of the training data."""

from typing import Literal

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, Value
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, written
from scmlearn.data.distances import Metric, distances
from scmlearn.data.preprocessing import NumericFeature, Preprocessing
from scmlearn.data.rows import RawRows, coded
from scmlearn.forms.rules import RuleList

_HOW_MEASURED = {
    "l2": "the root of the sum of the squares of the differences",
    "l1": "the sum of the sizes of the differences",
    "linf": "the size of the largest difference",
}
# By whether the rule holds inside the ball, and whether the ball is closed.
_WORDS = {
    (True, True): "within {} of row {}",
    (False, True): "farther than {} from row {}",
    (True, False): "nearer than {} to row {}",
    (False, False): "at least {} from row {}",
}


class Nearness(Record):
    """Whether a row lies inside a ball or, if `inside` is false, outside it."""

    row: int  # the centre's number in the input
    center: tuple[Value, ...]  # in the user's units, for each feature of the scaling
    radius: float
    closed: bool  # whether a row at exactly that distance is inside
    inside: bool

    def holds_at(self, distance: FloatArray) -> BoolArray:
        return np.asarray(within(distance, self.radius, self.closed) == self.inside)

    def negated(self) -> "Nearness":
        return self.model_copy(update={"inside": not self.inside})

    def __str__(self) -> str:
        return _WORDS[self.inside, self.closed].format(written(self.radius), self.row)


class BallRules(RuleList):
    """Each rule asks how near a row is to a centre."""

    shape: Literal["balls"] = "balls"
    balls: tuple[Nearness, ...]
    metric: Metric
    scaling: Preprocessing

    @property
    def columns(self) -> set[str]:
        return set(self.scaling.names if self.balls else ())

    @property
    def size(self) -> int:
        return len(self.balls)

    @property
    def rows_held(self) -> int:
        return len({ball.row for ball in self.balls})

    def scaled_center(self, ball: Nearness) -> FloatArray:
        return np.asarray(self.scaling.scale(np.array([coded(ball.center)]))[0])

    def predict(self, rows: RawRows) -> IntArray:
        if not self.balls:
            return np.full(len(rows), 1 - self.label)
        x, categorical = self.scaling.scaled(rows), self.scaling.categorical
        decided = np.zeros(len(rows), np.bool_)
        for ball in self.balls:
            center = self.scaled_center(ball)
            decided |= ball.holds_at(distances(x, center, categorical, self.metric))
        return np.where(decided, self.label, 1 - self.label)

    def describe(self, classes: ClassNames) -> list[str]:
        lines = self._lines(self.balls, classes)
        return [*lines, *aligned(self.table())] if self.balls else lines

    def notes(self) -> list[str]:
        """How to read `table`."""
        return [
            "For a distance, first scale each number of both rows: (value - zero) / unit.",
            f"Then take {_HOW_MEASURED[self.metric]}, from the first column to the last.",
            "Rows are counted from 0, without the header.",
        ]

    def table(self) -> list[tuple[str, ...]]:
        """A header, and a line for each column."""
        lines = [("column", "zero", "unit", "if missing", *(f"row {b.row}" for b in self.balls))]
        for place, feature in enumerate(self.scaling.features):
            scale = ["", "differs: 1", ""]
            if feature.type == "numeric":
                scale = [written(feature.low), _unit(feature), written(feature.fill)]
            lines.append((feature.name, *scale, *(written(b.center[place]) for b in self.balls)))
        return lines


def _unit(feature: NumericFeature) -> str:
    """A span such as 9.899999999999999 is shorter as the subtraction that gave it, 11 - 1.1."""
    high, plain = float(f"{feature.low + feature.span:.14g}"), written(feature.span)
    as_difference = f"{written(high)} {'-' if feature.low > 0 else '+'} {written(abs(feature.low))}"
    is_shorter = high - feature.low == feature.span and len(as_difference) < len(plain)
    return as_difference if is_shorter else plain


def within(distance: FloatArray | float, radius: float, closed: bool) -> BoolArray:
    return np.asarray(distance <= radius if closed else distance < radius)
