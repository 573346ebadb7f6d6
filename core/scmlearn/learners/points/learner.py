"""The grid of tables of points, and their candidates for a half."""

import math

import numpy as np

from scmlearn.data.preprocessing import Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.points.finishing import direct_table, priced_tables, searched
from scmlearn.learners.points.prior import table_nats
from scmlearn.learners.points.search import MOST_COLUMNS
from scmlearn.learners.points.settings import PointsSettings
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.points.training import searched_rows
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Learner, Mismatch, Trained
from scmlearn.learners.ranking.pricing import informed_nats, priced_imitations
from scmlearn.learners.ranking.search import (
    at_even_odds,
    ranking_block,
    ranking_table,
    with_fewest_errors,
)
from scmlearn.learners.traits import Needs, Traits

# On so few training rows a fit to the labels is noisy, and the teacher's imitation often errs less.
FEW_ROWS = 500
RANKING_STAKE = 3  # against the direct table's 1


class _FreeTableSearch(HalfSearch["Points"]):
    def __call__(self, sample: Sample) -> list[Proposal]:
        settings = self.learner.settings
        if _is_imitated(sample, settings):
            table = with_fewest_errors(ranking_table(sample, settings).tally.items, sample)[0]
        else:
            table = direct_table(sample, settings)
        return [Proposal(table, {"v": max(table.size, 1)})]


class _RankingSearch(HalfSearch["Points"]):
    def __call__(self, sample: Sample) -> list[Proposal]:
        table = ranking_table(sample, self.learner.settings)
        return [Proposal(table, {"v": max(table.size, 1)})]

    def blocks(self, shape: Shape) -> list[Block]:
        return [ranking_block(shape, self.learner.settings)]


class _AlsoRanking(_FreeTableSearch):
    """Version 2. The table that ranks serves the goals, and is a second candidate on few rows."""

    def __call__(self, sample: Sample) -> list[Proposal]:
        [direct] = super().__call__(sample)
        if not self._ranks_too(sample.shape):
            return [direct]
        first = direct.classifier
        assert isinstance(first, TableOfPoints)
        items = ranking_table(sample, self.learner.settings).tally.items
        if items == first.tally.items or not (table := at_even_odds(items, sample)):
            return [direct]
        # Where the rule is crisp, a longer table that agrees would win by its stake alone.
        one, other = (each.tally.predict(sample.raw)[: sample.m] for each in (first, table))
        if first.size <= table.size and np.array_equal(one, other):
            return [direct]
        return [direct, Proposal(table, {"v": table.size}, RANKING_STAKE)]

    def for_goal(self) -> HalfSearch["Points"]:
        return _RankingSearch(self.learner)

    def blocks(self, shape: Shape) -> list[Block]:
        ranking = [ranking_block(shape, self.learner.settings)] if self._ranks_too(shape) else []
        return super().blocks(shape) + ranking

    def _ranks_too(self, shape: Shape) -> bool:
        return shape.classes == 2 and shape.m <= FEW_ROWS and not self.learner.settings.shapes_bands


class Points(Learner[PointsSettings, TableOfPoints]):
    name = "points"
    section = "points"
    settings_type = PointsSettings
    classifier_type = TableOfPoints
    traits = Traits(
        term="condition", many_classes=True, scores_finely=True, uses_scaling=False, stake=8
    )
    searches = (_FreeTableSearch, _AlsoRanking)

    def needs(self) -> Needs:
        settings, directed = self.settings, bool(self.settings.directions)
        constrained = bool(settings.given)
        return Needs(reference_rows=True, named_positive=directed, constraints=constrained)

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        self.settings.check(columns, classes)

    def grid(self, shape: Shape) -> Grid:
        return Grid({"v": tuple(range(1, self.settings.v + 1))})

    def blocks(self, shape: Shape) -> list[Block]:
        rows, v = searched_rows(shape), self.settings.v
        searched = (
            v
            * rows
            * (
                2e-6 * (1 if shape.classes == 2 else min(shape.classes, 25))
                + 2e-8 * min(shape.columns, MOST_COLUMNS)
            )
        )
        seconds = 0.05 + searched + shape.columns * (1e-4 + 5e-8 * rows) + 5e-8 * v * shape.rows
        memory = rows * (20 * shape.columns + 20 * v * (v + 2 * shape.classes))
        return [Block({}, seconds, memory + 8 * shape.rows * (v + 3 * shape.classes))]

    def train(self, sample: Sample, block: Grid) -> Trained:
        """For each v, the best table of at most that size. Columns that must appear come first."""
        if _is_imitated(sample, self.settings):
            priced = priced_imitations(sample, self.settings)
        else:
            priced = priced_tables(*searched(sample, self.settings), sample)
        chosen = [
            min([p for p in priced if p.table.size <= v] or priced[:1], key=lambda p: p.rating)
            for v in block["v"]
        ]
        return Trained.of([each.table for each in chosen], [each.nats for each in chosen], sample)

    def rebuild(self, claimed: TableOfPoints, sample: Sample) -> tuple[TableOfPoints, float]:
        prior = ConditionPrior.on(sample)
        imitated = _is_imitated(sample, self.settings)
        condition_nats = informed_nats(prior, self.settings) if imitated else prior.nats
        nats = table_nats(claimed.tally, sample.shape.classes, condition_nats)
        if math.isinf(nats):
            raise Mismatch("the table has a condition or points that the prior does not pay for")
        return TableOfPoints(tally=claimed.tally), nats


def _is_imitated(sample: Sample, settings: PointsSettings) -> bool:
    return settings.shapes_bands and sample.shape.classes == 2
