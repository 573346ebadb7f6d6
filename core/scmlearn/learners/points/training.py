"""The rows and columns that a search for points works on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.counting import log_choose
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Bins
from scmlearn.learners.conditions.subsample import Subsample

if TYPE_CHECKING:
    from scmlearn.kernels.points.scanning import Columns

QUANTILES = 24
MOST_ROWS = 20_000
MOST_CELLS = 400_000  # rows × classes
THRIFT = 0.35  # the share of a condition's nats that it must repay in log loss

Joined = tuple[Condition, ...]  # the conditions of one item


@dataclass(frozen=True)
class Training:
    rows: RawRows
    labels: IntArray
    classes: int
    shifts: FloatArray  # [class]: what to add to a fitted constant, to undo the subsampling
    bins: Bins
    columns: "Columns"
    positions: Mapping[str, int]
    required: tuple[str, ...]  # the columns that must appear
    masks: dict[Joined, BoolArray] = field(default_factory=dict)  # remembered

    @classmethod
    def of(cls, sample: Sample, directions: Mapping[str, int], include: Sequence[str]) -> Self:
        from scmlearn.kernels.points.scanning import Columns

        classes = sample.shape.classes
        drawn = Subsample.of(sample, min(MOST_ROWS, max(MOST_CELLS // classes, 2000)))
        bins, names = Bins.of(drawn.rows, sample.preprocessing, QUANTILES), drawn.rows.names
        categorical = sample.preprocessing.categorical
        signs = np.array([directions.get(name, 0) for name in names], np.int64)
        columns = Columns(bins.codes, bins.spare, categorical, signs, _charges(bins, categorical))
        positions = {name: i for i, name in enumerate(names)}
        required = tuple(name for name in include if name in positions)
        return cls(
            drawn.rows, drawn.labels, classes, drawn.shifts, bins, columns, positions, required
        )

    def holds(self, item: Joined) -> BoolArray:
        if item not in self.masks:
            if len(item) > 1:
                self.masks[item] = self.holds(item[:1]) & self.holds(item[1:])
            else:
                self.masks[item] = item[0].holds(self.rows) if item else self.labels >= 0
        return self.masks[item]

    def charge(self, condition: Condition) -> float:
        column = self.positions[condition.column]
        return float(self.columns.charges[column, len(condition.categories)])

    def direction(self, item: Joined) -> int:
        """The sign that the item's points must have, or 0. Such columns are never joined."""
        first = item[0]
        return int(self.columns.directions[self.positions[first.column]]) * (first.test == ">")

    def needed(self, items: Sequence[Joined]) -> list[int]:
        """For each column that must appear, the place of the first item that has it."""
        places = (
            [place for place, item in enumerate(items) if name in {c.column for c in item}]
            for name in self.required
        )
        return [found[0] for found in places if found]

    def condition(self, column: int, in_bins: BoolArray) -> Condition:
        """The condition that holds in these bins. A cut is not yet round."""
        name, spare = self.rows.names[column], self.bins.spare[column]
        codes = np.flatnonzero(in_bins[:spare])
        if self.columns.categorical[column]:
            return self.bins.among(column, codes.tolist())
        if not len(codes):
            return Condition(column=name, test="missing")
        cut = self.bins.tops[column][codes[0] - 1]
        return Condition(column=name, test=">", cut=cut, if_missing=bool(in_bins[spare]))


def _charges(bins: Bins, categorical: BoolArray) -> FloatArray:
    """A share of the nats that name a condition, rounded so that every machine agrees on it."""
    choices = np.maximum(bins.spare, 2)[:, None]
    sizes = np.minimum(np.arange(choices.max() + 1), choices)
    sets = log_choose(choices, sizes) - math.log(2) * (2 * sizes == choices)
    nats = math.log(len(choices)) + np.where(categorical[:, None], sets, np.log(choices - 1))
    return np.asarray(np.round(THRIFT * nats * 64) / 64)
