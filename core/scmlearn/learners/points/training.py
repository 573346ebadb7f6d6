"""The rows that a search for points works on, and the conditions that it has met."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.counting import log_choose
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Bins
from scmlearn.learners.conditions.subsample import Subsample

if TYPE_CHECKING:
    from scmlearn.kernels.points.scanning import Columns

ROWS_IN_A_BIN, FEWEST_BINS, MOST_BINS = 20, 12, 64  # of a numeric column
REPAID_SHARE = 0.28  # the share of a condition's nats that it must repay in log loss
JOINING_CHARGE = 1.0  # the further log loss that each condition after an item's first must repay

# An item's conditions, by their numbers. Numbers 2i and 2i + 1 are each other's negation.
Joined = tuple[int, ...]


class Met(NamedTuple):
    condition: Condition
    column: int
    holds: BoolArray  # [row]
    charge: float


def searched_rows(shape: Shape) -> int:
    """All of a few thousand rows, and a twentieth of any more, up to what memory allows."""
    most = min(1_000_000 // shape.classes, 50_000_000 // shape.columns, 50_000)
    return min(shape.m, 4000 + shape.m // 20, max(most, 2000))


@dataclass(frozen=True)
class Training:
    rows: RawRows
    labels: IntArray
    classes: int
    shifts: FloatArray  # [class]: what to add to a fitted constant, to undo the subsampling
    bins: Bins
    columns: "Columns"
    required: tuple[int, ...]  # the columns that must appear
    met: list[Met] = field(default_factory=list)  # by number
    numbers: dict[Condition, int] = field(default_factory=dict)
    masks: dict[Joined, BoolArray] = field(default_factory=dict)  # remembered

    @classmethod
    def of(cls, sample: Sample, directions: Mapping[str, int], include: Sequence[str]) -> Self:
        from scmlearn.kernels.points.scanning import Columns

        drawn = Subsample.of(sample, searched_rows(sample.shape))
        quantiles = min(max(len(drawn.rows) // ROWS_IN_A_BIN, FEWEST_BINS), MOST_BINS)
        bins, names = Bins.of(drawn.rows, sample.preprocessing, quantiles), drawn.rows.names
        categorical = sample.preprocessing.categorical
        signs = np.array([directions.get(name, 0) for name in names], np.int64)
        columns = Columns(bins.codes, bins.spare, categorical, signs, _charges(bins, categorical))
        required = tuple(i for i, name in enumerate(names) if name in include)
        classes = sample.shape.classes
        return cls(drawn.rows, drawn.labels, classes, drawn.shifts, bins, columns, required)

    @property
    def free(self) -> int:
        """The classes that have weights of their own. They are the last ones."""
        return 1 if self.classes == 2 else self.classes

    @property
    def cells(self) -> int:
        """Rows × free classes, to which the time of a fit is proportional."""
        return len(self.labels) * self.free

    def number(self, condition: Condition, column: int) -> int:
        if condition not in self.numbers:
            holds = condition.holds(self.rows)
            charge = float(self.columns.charges[column, len(condition.categories)])
            for each, mask in ((condition, holds), (condition.negated(), ~holds)):
                self.numbers[each] = len(self.met)
                self.met.append(Met(each, column, mask, charge))
        return self.numbers[condition]

    def number_of_bins(self, column: int, in_bins: BoolArray) -> int:
        """That of the condition which holds in these bins. Its cut is not yet round."""
        name, spare = self.rows.names[column], self.bins.spare[column]
        codes = in_bins[:spare].nonzero()[0]
        if self.columns.categorical[column]:
            return self.number(self.bins.among(column, codes.tolist()), column)
        if not len(codes):
            return self.number(Condition(column=name, test="missing"), column)
        cut, if_missing = self.bins.tops[column][codes[0] - 1], bool(in_bins[spare])
        return self.number(Condition(column=name, test=">", cut=cut, if_missing=if_missing), column)

    def holds(self, item: Joined) -> BoolArray:
        if item not in self.masks:
            mask = self.holds(item[1:]) & self.met[item[0]].holds if item else self.labels >= 0
            self.masks[item] = mask
        return self.masks[item]

    def charge(self, item: Joined) -> float:
        return math.fsum([self.met[i].charge for i in item]) + JOINING_CHARGE * (len(item) - 1)

    def direction(self, item: Joined) -> int:
        """The sign that the item's points must have, or 0. Such columns are never joined."""
        first = self.met[item[0]]
        return int(self.columns.directions[first.column]) * (first.condition.test == ">")

    def needed(self, items: Sequence[Joined]) -> list[int]:
        """For each column that must appear, the place of the first item that starts with it."""
        if not self.required:
            return []
        columns = [self.met[item[0]].column for item in items]
        return [columns.index(column) for column in self.required if column in columns]


def _charges(bins: Bins, categorical: BoolArray) -> FloatArray:
    """A share of the nats that name a condition, rounded so that every machine agrees on it."""
    choices = np.maximum(bins.spare, 2)[:, None]
    sizes = np.minimum(np.arange(choices.max() + 1), choices)
    sets = log_choose(choices, sizes) - math.log(2) * (2 * sizes == choices)
    nats = math.log(len(choices)) + np.where(categorical[:, None], sets, np.log(choices - 1))
    return np.asarray(np.round(REPAID_SHARE * nats * 64) / 64)
