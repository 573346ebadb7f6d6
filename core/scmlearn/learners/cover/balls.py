"""Covers made of balls round training rows, for `scm1` and `scm2`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.distances import Metric, distances
from scmlearn.data.draws import Draw, chosen
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.balls import BallRules, Nearness, within
from scmlearn.forms.round_cuts import rounded_between
from scmlearn.learners.cover.family import (
    Cover,
    CoverSettings,
    Rule,
    decided_rows,
    require_in_grid,
    to_cover,
)
from scmlearn.learners.protocol import Mismatch


class Ball(Rule):
    center: int  # a row of the input
    covers: Literal["inside", "outside"]
    radius: float
    closed: bool  # whether a row at exactly that distance is inside
    printed_radius: float  # shorter, with the same training rows inside: a half uses it
    # What names the radius: R·numerator / 2^(bits+1), or the distance to a border row.
    bits: int | None = None
    numerator: int | None = None
    border: int | None = None

    def shortened(self) -> Self:
        unnamed = dict.fromkeys(("bits", "numerator", "border"))
        if float(f"{self.printed_radius:.12g}") != self.printed_radius:  # no short one parts them
            return self.model_copy(update=unnamed)
        return self.model_copy(update=unnamed | {"radius": self.printed_radius, "closed": True})

    def covered(self, distance: FloatArray) -> BoolArray:
        inside = within(distance, self.radius, self.closed)
        return inside if self.covers == "inside" else ~inside


class Balls(Cover[Ball]):
    metric: Metric
    R: float | None = None

    def shortened(self) -> Self:
        """No border row names a radius any longer, so only the centres are kept."""
        centers = {ball.center for ball in self.rules}
        kept = tuple(stored for stored in self.compression if stored.row in centers)
        return super().shortened().model_copy(update={"compression": kept})

    def form(self, preprocessing: Preprocessing) -> BallRules:
        at = {stored.row: stored.values for stored in self.compression}
        balls = tuple(
            Nearness(
                row=ball.center,
                center=tuple(at[ball.center][name] for name in preprocessing.names),
                radius=ball.radius,
                closed=ball.closed,
                inside=ball.covers == "inside",
            )
            for ball in self.rules
        )
        return BallRules(
            balls=balls,
            label=self.label,
            decides=self.decides,
            metric=self.metric,
            scaling=preprocessing,
        )


@dataclass(frozen=True)
class BallBuilder:
    """Makes stored balls from training rows, for decoding and for verification alike."""

    sample: Sample
    kind: str
    metric: str

    def distances_from(self, center: int) -> FloatArray:
        x, position = self.sample.x[: self.sample.m], self.sample.position(center)
        return distances(x, x[position], self.sample.preprocessing.categorical, self.metric)

    def is_negative(self, row: int) -> bool:
        return bool(to_cover(self.sample.y, self.kind)[self.sample.position(row)])

    def ball(self, center: int, radius: float, closed: bool, **code: Any) -> Ball:
        distance = self.distances_from(center)
        inside = within(distance, radius, closed)
        gap = distance[inside].max(initial=-np.inf), distance[~inside].min(initial=np.inf)
        return Ball(
            center=center,
            covers="inside" if self.is_negative(center) else "outside",
            radius=radius,
            closed=closed,
            printed_radius=rounded_between(radius, *gap),
            **code,
        )

    def classifier(self, balls: Sequence[Ball], scale: float | None = None) -> Balls:
        rows = {row for ball in balls for row in (ball.center, ball.border) if row is not None}
        covers = [ball.covered(self.distances_from(ball.center)) for ball in balls]
        return Balls(
            compression=tuple(self.sample.stored(self.sample.position(r)) for r in sorted(rows)),
            kind=self.kind,
            rules=tuple(balls),
            decides=decided_rows(covers, self.sample, self.kind),
            metric=self.metric,
            R=scale,
        )


def checked_builder(claimed: Balls, sample: Sample, settings: CoverSettings) -> BallBuilder:
    require_in_grid("kind", claimed.kind, settings.kind)
    require_in_grid("metric", claimed.metric, settings.metric)
    if len({ball.center for ball in claimed.rules}) < claimed.size:
        raise Mismatch("a row is the centre of two balls")
    return BallBuilder(sample, claimed.kind, claimed.metric)


def choice_nats(sample: Sample, settings: CoverSettings) -> float:
    return settings.kind_nats(sample) + math.log(len(settings.metric))


def candidate_centers(sample: Sample, settings: CoverSettings) -> IntArray:
    return np.flatnonzero(chosen(sample.m, settings.max_centers, sample.seed, Draw.CENTERS))


def distance_seconds(shape: Shape, settings: CoverSettings) -> float:
    return min(shape.m, settings.max_centers) * shape.rows * (6e-10 + 1e-10 * shape.columns)
