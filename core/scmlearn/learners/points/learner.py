"""The grid of tables of points, their candidates for a half, and their settings."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from scmlearn import bounds
from scmlearn.basics.field_types import Count
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.points.fitting import Fit
from scmlearn.learners.points.placing import Placer
from scmlearn.learners.points.prior import table_nats
from scmlearn.learners.points.rounding import TRUST, roundings
from scmlearn.learners.points.search import Search
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.points.training import MOST_ROWS, Training
from scmlearn.learners.proposing import THRIFT, Proposal
from scmlearn.learners.protocol import Learner, Mismatch, Trained

# The sizes at which the largest weight is rounded. Coarse points cost fewer nats.
COARSE_TOPS = (1.0, 1.45, 2.0, 3.0, 4.0, 6.0, 10.0)
FINE_TOPS = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.5, 9.0, 9.3, 9.6, 10.0, 10.4)
POINT_CHARGE = 0.03  # log loss that a further point at the top of the scale must save
# Joined items overfit noisy labels, so a half takes them only for a rating that is clearly lower.
JOINED_RATIO, JOINED_MARGIN = 0.9, 3.0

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


class Points(Learner[PointsSettings, TableOfPoints]):
    name = "points"
    section = "points"
    settings_type = PointsSettings
    classifier_type = TableOfPoints
    term = "condition"
    many_classes = True
    scores_finely = True
    uses_scaling = False

    def needs_reference(self) -> bool:
        return True

    def needs_named_positive(self) -> bool:
        return bool(self.settings.increasing or self.settings.decreasing)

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
        rows = min(shape.m, MOST_ROWS)
        seconds = 0.05 + 2e-5 * rows * shape.classes / 2 + 1e-6 * shape.rows
        return [Block({}, seconds, 20 * rows * shape.columns + 100 * shape.rows * shape.classes)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        """For each v, the table of at most that size with the lowest thrifty bound."""
        training, prior = self._training(sample), ConditionPrior.on(sample)
        search = Search.of(training, self.settings.v)
        search.run(1)
        placer, rated = Placer(training, prior.cheapest_cut, prior.usual_side), []
        rows = float(np.exp(training.shifts)[training.labels].sum())
        for fit in map(placer.placed, search.run(self.settings.joined)):
            found = list(roundings(fit, training, COARSE_TOPS, 0.0))
            nats = np.array([table_nats(r.tally, training.classes, prior.nats) for r in found])
            errors = np.round([sample.m * r.errors / rows for r in found])
            ratings = bounds.binomial(sample.m, errors, THRIFT * nats + sample.confidence_nats)
            best = int(np.argmin(ratings))
            rated.append((ratings[best], nats[best], TableOfPoints(tally=found[best].tally)))
        chosen = [
            min([each for each in rated if each[2].size <= v] or rated[:1], key=lambda e: e[:2])
            for v in block["v"]
        ]
        return Trained.of([each[2] for each in chosen], [each[1] for each in chosen], sample)

    def rebuild(self, claimed: TableOfPoints, sample: Sample) -> tuple[TableOfPoints, float]:
        nats = table_nats(claimed.tally, sample.shape.classes, ConditionPrior.on(sample).nats)
        if math.isinf(nats):
            raise Mismatch("the table has a condition or points that the prior does not pay for")
        return TableOfPoints(tally=claimed.tally), nats

    def propose(self, sample: Sample) -> list[Proposal]:
        training, prior = self._training(sample), ConditionPrior.on(sample)
        placer = Placer(training, lambda _, gap: gap.roundest(), prior.usual_side)
        search = Search.of(training, self.settings.v)
        fit = _leader(search.run(1))
        if self.settings.joined > 1:
            joined = _leader(search.run(self.settings.joined))
            fit = joined if joined.rating < JOINED_RATIO * fit.rating - JOINED_MARGIN else fit
        found = zip(
            roundings(placer.placed(fit), training, FINE_TOPS, TRUST), FINE_TOPS, strict=True
        )
        best = min(found, key=lambda each: each[0].loss + POINT_CHARGE * each[1])[0]
        table = TableOfPoints(tally=best.tally)
        return [Proposal(table, {"v": max(table.size, 1)})]

    def _training(self, sample: Sample) -> Training:
        settings = self.settings
        directions = dict.fromkeys(settings.increasing, 1) | dict.fromkeys(settings.decreasing, -1)
        return Training.of(sample, directions, list(dict.fromkeys(settings.include)))


def _leader(fits: list[Fit]) -> Fit:
    return min(fits, key=lambda fit: fit.rating)
