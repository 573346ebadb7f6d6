"""The prior on a condition: its column, its test, and then its cut or its categories.

It reads only the reference rows and the preprocessing. A condition and its negation count as one,
since they split the rows alike. A learner to which they differ pays ln 2 more.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.counting import log_choose
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample
from scmlearn.forms.conditions import Condition
from scmlearn.forms.round_cuts import Gap

DEEPEST = 48  # rungs of a ladder
DEPTH_DECAY = 0.7  # each rung has this share of the mass of the one before
# The mass of `is missing`, and of sending missing values away from the median's side.
MISSING_SHARE, UNUSUAL_SIDE_SHARE = (0.02, 0.2), (0.05, 0.5)  # by whether the reference has any


@dataclass(frozen=True)
class Ladder:
    """A binary search tree of round cuts. Each halves the reference values between its ancestors.

    Where those run out it halves the distance, or steps outwards. Depth d has at most 2^d cuts.
    """

    values: FloatArray  # the reference values that are not missing, rising
    has_missing: bool
    whole: bool
    cuts: dict[tuple[float, float], float] = field(default_factory=dict)  # remembered

    @classmethod
    def of(cls, column: FloatArray) -> Self:
        values = np.sort(column[~np.isnan(column)])
        return cls(values, len(values) < len(column), bool((values == np.round(values)).all()))

    @property
    def median(self) -> float:
        return float(self.values[len(self.values) // 2]) if len(self.values) else 0.0

    def towards(self, target: float) -> Iterator[float]:
        """The cuts on the way down to the target, from depth 0."""
        below, above = -math.inf, math.inf
        for _ in range(DEEPEST):
            if (below, above) not in self.cuts:
                self.cuts[below, above] = self._gap(below, above).roundest()
            cut = self.cuts[below, above]
            if not below < cut < above:
                return
            yield cut
            below, above = (cut, above) if cut < target else (below, cut)

    def _gap(self, below: float, above: float) -> Gap:
        start, stop = np.searchsorted(self.values, [below, above], "right")
        inside = self.values[start:stop]
        if len(inside) and inside[0] < inside[-1]:
            steps = np.flatnonzero(inside[1:] > inside[:-1])
            distance = np.abs(steps + 1 - len(inside) / 2)
            central = steps[distance <= max(distance.min(), len(inside) / 8)]
            return Gap(inside[central[0]], inside[central[-1] + 1])
        if math.isinf(below) and math.isinf(above):
            return Gap(self.median, self.median + max(1.0, abs(self.median) * 1e-9))
        if math.isinf(above):
            return Gap(below + self._stride(below), below + 2 * self._stride(below))
        if math.isinf(below):
            return Gap(above - self._stride(above), above)
        if self.whole and below + 1 < above:
            return Gap(below + 1, above)
        return Gap(below + (above - below) / 16, above)

    def _stride(self, edge: float) -> float:
        return max(abs(edge - self.median), abs(edge) * 1e-9, float(self.whole)) or 1.0


@dataclass(frozen=True)
class ConditionPrior:
    reference: RawRows
    preprocessing: Preprocessing
    positions: dict[str, int]
    ladders: dict[str, Ladder] = field(default_factory=dict)  # made when first needed

    @classmethod
    def on(cls, sample: Sample) -> Self:
        positions = {name: i for i, name in enumerate(sample.preprocessing.names)}
        return cls(sample.reference, sample.preprocessing, positions)

    def nats(self, condition: Condition) -> float:
        """Infinite if the prior gives the condition no mass."""
        if condition.column not in self.positions or not _is_tidy(condition):
            return math.inf
        if condition.test in ("<=", "present", "not in"):
            condition = condition.negated()
        feature = self.preprocessing.features[self.positions[condition.column]]
        if (feature.type == "categorical") != (condition.test == "in"):
            return math.inf
        column_nats = math.log(len(self.positions))
        if feature.type == "categorical":
            return column_nats + _set_nats(condition.categories, feature.categories)
        return column_nats + _number_nats(condition, self._ladder(condition.column))

    def cheapest_cut(self, column: str, gap: Gap) -> float:
        """The gap's cut that costs the fewest nats, or the nearest if none in it is paid for."""
        passed = []
        for cut in self._ladder(column).towards(gap.low):
            if gap.low <= cut < gap.high:
                return cut
            passed.append(cut)
        return min(passed, key=lambda cut: abs(cut - gap.low))

    def usual_side(self, column: str, cut: float) -> bool:
        """The cheaper `if_missing` for `column > cut`: a missing value goes with the median."""
        return self._ladder(column).median > cut

    def _ladder(self, column: str) -> Ladder:
        if column not in self.ladders:
            self.ladders[column] = Ladder.of(self.reference.values[:, self.positions[column]])
        return self.ladders[column]


def _is_tidy(condition: Condition) -> bool:
    """Whether the fields that the condition's test ignores are at their defaults."""
    has_cut, has_set = condition.test in (">", "<="), condition.test in ("in", "not in")
    stray_cut = not has_cut and (condition.cut != 0 or condition.if_missing)
    return not stray_cut and has_set == bool(condition.categories)


def _number_nats(condition: Condition, ladder: Ladder) -> float:
    missing, unusual = MISSING_SHARE[ladder.has_missing], UNUSUAL_SIDE_SHARE[ladder.has_missing]
    if condition.test == "missing":
        return -math.log(missing)
    side = 1 - unusual if condition.if_missing == (ladder.median > condition.cut) else unusual
    for depth, cut in enumerate(ladder.towards(condition.cut)):
        if cut == condition.cut:
            return -math.log((1 - missing) * side * (1 - DEPTH_DECAY) * (DEPTH_DECAY / 2) ** depth)
    return math.inf


def _set_nats(chosen: tuple[str, ...], known: tuple[str, ...]) -> float:
    """Name the set's size s, with mass 1 / (s (s + 1)), and then its members."""
    if list(chosen) != sorted(set(chosen).intersection(known)):
        return math.inf
    size = len(chosen)
    return math.log(size * (size + 1)) + float(log_choose(len(known), size))
