"""Tables of points on packed columns: the ordinary searches, on the few that a screen lets by."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scmlearn.basics.arrays import row_of
from scmlearn.data.preprocessing import Preprocessing, Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import Item
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.points.learner import Points
from scmlearn.learners.points.prior import table_nats
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Mismatch, Trained
from scmlearn.learners.traits import Needs
from scmlearn.learners.wide.patterns import BYTES_PER_COLUMN, packed, pass_seconds
from scmlearn.learners.wide.screening import FEW, MOST_STRATA, screened

_USUAL_ROUNDS = 4  # of the screen


class Screened(HalfSearch["BitPoints"]):
    """An ordinary search for tables of points, on the columns that the screen lets by.

    Goals keep the direct search. On 0s and 1s the one that ranks does no better, with more columns.
    """

    def __init__(self, learner: "BitPoints", ordinary: HalfSearch[Any] | None = None) -> None:
        super().__init__(learner)
        self.ordinary = ordinary or Points(learner.settings).search(1)

    def __call__(self, sample: Sample) -> list[Proposal]:
        proposals = self.ordinary(self.learner.screened(sample))
        return [replace(each, classifier=_of_presence(each.classifier)) for each in proposals]

    def blocks(self, shape: Shape) -> list[Block]:
        return _with_screen(self.ordinary.blocks, shape)

    def adapt(self, search: HalfSearch[Any]) -> HalfSearch[Any]:
        return Screened(self.learner, search)


class BitPoints(Points):
    """Each condition is `x > 0` or its negation, so the prior has only a column to name."""

    # Causes in such tables are often a few rules, so the tree keeps most of δ.
    traits = replace(Points.traits, uses_categories=False, stake=2)
    searches = (Screened,)  # type: ignore[assignment]

    def needs(self) -> Needs:
        return replace(super().needs(), reference_rows=False)

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        settings, bits = self.settings, packed(columns)
        if settings.cuts or settings.codes or settings.ordered:
            raise ValueError(
                "columns that are packed as bits have no cuts, codes or order to declare"
            )
        named = {*settings.increasing, *settings.decreasing, *settings.include}
        super().check(bits.only([n for n in sorted(named) if n in bits.columns]), scaling, classes)

    def blocks(self, shape: Shape) -> list[Block]:
        return _with_screen(super().blocks, shape)

    def screened(self, sample: Sample) -> Sample:
        return screened(sample, self.settings.v, self.settings.include)

    def train(self, sample: Sample, block: Grid) -> Trained:
        few = self.screened(sample)
        found = super().train(few, block).columns
        tables = [_of_presence(self.decode([row_of(found, i)], few)) for i in range(block.size)]
        nats = [_nats(table, sample.shape) for table in tables]
        used = sample.raw.only(sorted(set().union(*(table.tally.columns for table in tables))))
        return Trained.of(tables, nats, replace(sample, raw=used))

    def rebuild(self, claimed: TableOfPoints, sample: Sample) -> tuple[TableOfPoints, float]:
        if math.isinf(nats := _nats(claimed, sample.shape)):
            raise Mismatch("the table has a condition or points that the prior does not pay for")
        return TableOfPoints(tally=claimed.tally), nats

    def preprocessing_of(self, classifier: TableOfPoints, fitted: Preprocessing) -> Preprocessing:
        return Preprocessing.of_bits(classifier.tally.columns)


def _with_screen(blocks_of: Callable[[Shape], list[Block]], shape: Shape) -> list[Block]:
    first, *rest = blocks_of(replace(shape, columns=FEW, packed_columns=0))
    passes = 2 + _USUAL_ROUNDS * shape.classes * MOST_STRATA / 2
    seconds = first.seconds + passes * pass_seconds(shape)
    memory = first.memory + BYTES_PER_COLUMN * shape.packed_columns
    return [Block(first.cuts, seconds, memory), *rest]


def _plain(condition: Condition) -> Condition:
    """The same question about 0s and 1s, with a missing value counted as 0."""
    present = Condition(column=condition.column, test=">", cut=0)
    return present if condition.test == ">" else present.negated()


def _of_presence(table: Any) -> TableOfPoints:
    items = tuple(
        Item(conditions=tuple(map(_plain, item.conditions)), points=item.points)
        for item in table.tally.items
    )
    return TableOfPoints(tally=table.tally.model_copy(update={"items": items}))


def _nats(table: TableOfPoints, shape: Shape) -> float:
    def condition_nats(condition: Condition) -> float:
        return math.log(shape.packed_columns) if condition == _plain(condition) else math.inf

    return table_nats(table.tally, shape.classes, condition_nats)
