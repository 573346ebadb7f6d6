"""Covers made of balls round training rows, for `scm1` and `scm2`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, spans
from scmlearn.basics.wording import aligned, rounded_between, written
from scmlearn.data.distances import Metric, distances
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import Sample, Shape
from scmlearn.data.splits import Draw, chosen
from scmlearn.learners.classifier import scale_stored
from scmlearn.learners.cover.family import (
    Cover,
    CoverSettings,
    Rule,
    require_in_grid,
    shares,
    to_cover,
)
from scmlearn.learners.protocol import Mismatch

_HOW_MEASURED = {
    "l2": "the root of the sum of their squares",
    "l1": "their sum",
    "linf": "the largest",
}


class Ball(Rule):
    center: int  # a row of the input
    covers: Literal["inside", "outside"]
    radius: float
    closed: bool  # whether a row at exactly that distance is inside
    printed_radius: float  # shorter, with the same training rows inside
    # What names the radius: R·numerator / 2^(bits+1), or the distance to a border row.
    bits: int | None = None
    numerator: int | None = None
    border: int | None = None

    def condition(self, covered: bool) -> str:
        radius = written(self.printed_radius)
        if covered == (self.covers == "inside"):
            return f"within {radius} of row {self.center}"
        return f"farther than {radius} from row {self.center}"

    def covered(self, distance: FloatArray) -> BoolArray:
        inside = _inside(distance, self.radius, self.closed)
        return inside if self.covers == "inside" else ~inside


class Balls(Cover[Ball]):
    metric: Metric
    R: float | None = None

    def covers(self, x: FloatArray, preprocessing: Preprocessing) -> list[BoolArray]:
        scaled = scale_stored(self.compression, preprocessing)
        at = {stored.row: values for stored, values in zip(self.compression, scaled, strict=True)}
        categorical = preprocessing.categorical
        return [
            ball.covered(distances(x, at[ball.center], categorical, self.metric))
            for ball in self.rules
        ]

    def notes(self, preprocessing: Preprocessing) -> list[str]:
        at = {stored.row: stored.values for stored in self.compression}
        table = [("column", "unit", "if missing", *(f"row {ball.center}" for ball in self.rules))]
        for feature in preprocessing.features:
            unit, fill = "differs: 1", ""
            if feature.type == "numeric":
                unit, fill = f"{feature.span:.12g}", f"{feature.fill:.12g}"
            values = (written(at[ball.center][feature.name]) for ball in self.rules)
            table.append((feature.name, unit, fill, *values))
        how = _HOW_MEASURED[self.metric]
        return [
            f"For a distance, divide each column's difference by its unit and take {how}.",
            "Rows are counted from 0, without the header.",
            *aligned(table),
        ]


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
        inside = _inside(distance, radius, closed)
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
            decides=shares(covers, self.sample, self.kind),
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


def distance_batches(
    x: FloatArray, categorical: BoolArray, centers: IntArray, metric: str
) -> Iterator[tuple[slice, FloatArray]]:
    """distances[centre, row] for a few centres at a time, so that they are never all held."""
    from scmlearn.kernels.cover.distances import METRICS, from_centers

    columns = np.ascontiguousarray(x.T)
    # A batch stays in the cache if it can, or else shares the cost of reading the columns.
    for batch in spans(len(centers), max(2**15 // len(x), min(8, 2**20 // len(x)))):
        yield batch, from_centers(columns, categorical, centers[batch], METRICS[metric])


def distance_seconds(shape: Shape, settings: CoverSettings) -> float:
    return min(shape.m, settings.max_centers) * shape.rows * (2e-9 + 2.5e-10 * shape.columns)


def _inside(distance: FloatArray, radius: float, closed: bool) -> BoolArray:
    return distance <= radius if closed else distance < radius
