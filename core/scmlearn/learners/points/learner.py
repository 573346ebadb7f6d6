"""The grid of tables of points, their candidates for a half, and their settings."""

import math
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from scmlearn.basics.field_types import Count
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.points.finishing import free_table, priced_tables
from scmlearn.learners.points.prior import table_nats
from scmlearn.learners.points.search import MOST_COLUMNS, best_fits
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.points.training import Training, searched_rows
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Learner, Mismatch, Trained
from scmlearn.learners.traits import Needs, Traits

Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class PointsSettings(Record):
    v: Count = Field(20, ge=1, le=100, description="every size from 1 to v conditions")
    joined: Count = Field(3, ge=1, le=3, description="the most conditions that one item may join")
    increasing: Names = Field((), description="numeric columns whose points may only rise")
    decreasing: Names = Field((), description="numeric columns whose points may only fall")
    include: Names = Field((), description="columns that must appear")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if both := sorted(set(self.increasing) & set(self.decreasing)):
            raise ValueError(f'"{both[0]}" is both increasing and decreasing')
        if len(set(self.include)) > self.v:
            raise ValueError(f"include names {len(set(self.include))} columns, and v is {self.v}")
        return self


class _FreeTableSearch(HalfSearch["Points"]):
    def __call__(self, sample: Sample) -> list[Proposal]:
        settings = self.learner.settings
        training = _training(sample, settings)
        table = free_table(best_fits(training, settings.v, settings.joined), training, sample)
        return [Proposal(table, {"v": max(table.size, 1)})]


class Points(Learner[PointsSettings, TableOfPoints]):
    name = "points"
    section = "points"
    settings_type = PointsSettings
    classifier_type = TableOfPoints
    traits = Traits(
        term="condition", many_classes=True, scores_finely=True, uses_scaling=False, stake=8
    )
    searches = (_FreeTableSearch,)

    def needs(self) -> Needs:
        directed = bool(self.settings.increasing or self.settings.decreasing)
        constrained = directed or bool(self.settings.include)
        return Needs(reference_rows=True, named_positive=directed, constraints=constrained)

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        is_text = dict(zip(columns.names, columns.categorical, strict=True))
        for key in ("increasing", "decreasing", "include"):
            for name in getattr(self.settings, key):
                if name not in is_text:
                    raise ValueError(f'points.{key} names "{name}", which is not a feature')
                if key != "include" and is_text[name]:
                    raise ValueError(f'points.{key} names "{name}", whose categories have no order')
                if key != "include" and classes > 2:
                    raise ValueError(f"points.{key} needs two classes, and there are {classes}")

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
        training = _training(sample, self.settings)
        fits = best_fits(training, self.settings.v, self.settings.joined)
        priced = priced_tables(fits, training, sample)
        chosen = [
            min([p for p in priced if p.table.size <= v] or priced[:1], key=lambda p: p.rating)
            for v in block["v"]
        ]
        return Trained.of([each.table for each in chosen], [each.nats for each in chosen], sample)

    def rebuild(self, claimed: TableOfPoints, sample: Sample) -> tuple[TableOfPoints, float]:
        nats = table_nats(claimed.tally, sample.shape.classes, ConditionPrior.on(sample).nats)
        if math.isinf(nats):
            raise Mismatch("the table has a condition or points that the prior does not pay for")
        return TableOfPoints(tally=claimed.tally), nats


def _training(sample: Sample, settings: PointsSettings) -> Training:
    directions = dict.fromkeys(settings.increasing, 1) | dict.fromkeys(settings.decreasing, -1)
    return Training.of(sample, directions, settings.include)
