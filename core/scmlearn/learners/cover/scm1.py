"""The Set Covering Machine whose radii are coded by border rows (Laviolette et al., Section 3.1).

No ball covers a positive of the compression set. So the classifier is right on that whole set, and
each radius can be found again from it: the message only says which positives are not centres.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.certificates.priors import subset_nats
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.cover import balls
from scmlearn.learners.cover.balls import Ball, BallBuilder, Balls
from scmlearn.learners.cover.family import CoverSettings, cover_errors, to_cover
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained


class Scm1(Learner[CoverSettings, Balls]):
    name = "scm1"
    section = "grid"
    settings_type = CoverSettings
    classifier_type = Balls
    term = "ball"
    columns: ClassVar[Mapping[str, type]] = {"center": int, "border": int}
    memory_grows_with = "max_centers"
    uses_categories = False

    def grid(self, shape: Shape) -> Grid:
        s = self.settings
        return Grid({"kind": s.kind, "metric": s.metric, "p": s.p, "v": s.sizes})

    def blocks(self, shape: Shape) -> list[Block]:
        s = self.settings
        pairs, rules = min(shape.m, s.max_centers) * shape.m, len(s.kind) * len(s.p) * s.v
        seconds = balls.distance_seconds(shape, s) + pairs * (4e-8 + 2.5e-10 * rules)
        seconds += rules * (1e-4 + shape.rows * (1e-8 + 5e-10 * shape.columns))
        return [Block(cuts, seconds, 4 * pairs) for cuts in self.grid(shape).cut(metric=1)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        from scmlearn.kernels.cover.borders import greedy_path

        (metric,), depth = block["metric"], self.settings.v
        centers = balls.candidate_centers(sample, self.settings)
        order = _sorted_rows(sample, centers, metric)
        paths, covered, kept, borders = [], [], [], []
        for kind, p in itertools.product(block["kind"], block["p"]):
            paths.append(
                greedy_path(order, centers, to_cover(sample.y[: sample.m], kind), p, depth)
            )
            covered.append(_newly_covered(paths[-1], sample, kind, metric))
            for v in range(1, depth + 1):
                rules = paths[-1][:v][paths[-1][:v, 0] >= 0]
                kept.append(np.bincount(sample.y[np.unique(rules)], minlength=2))
                borders.append(kept[-1].sum() - len(rules))
        rules, compression = np.array(paths), np.array(kept)
        spared = (np.array(block["kind"]) == "conjunction").astype(int)[block.along("kind")]
        positives = compression[np.arange(block.size), spared]
        return Trained(
            size=np.cumsum(rules[..., 0] >= 0, axis=-1, dtype=np.int64).ravel(),
            nats=self._nats(sample, compression.sum(axis=1), positives, np.array(borders)),
            errors=cover_errors(np.array(covered), sample, block["kind"]),
            compression=compression,
            columns={
                name: np.ma.array(sample.ids[rows], mask=rows < 0)
                for name, rows in zip(self.columns, rules.reshape(-1, 2).T, strict=True)
            },
        )

    def _nats(self, sample: Sample, d: Array, positives: Array, borders: Array) -> FloatArray:
        """Laviolette et al., Eqs. 10 and 11."""
        message = subset_nats(positives, borders) + balls.choice_nats(sample, self.settings)
        return subset_nats(sample.m, d) + message

    def decode(self, path: Sequence[Row], sample: Sample) -> Balls:
        builder = BallBuilder(sample, path[-1]["kind"], path[-1]["metric"])
        rules = [row for row in path if row["center"] is not None]
        return builder.classifier([_ball(builder, row["center"], row["border"]) for row in rules])

    def rebuild(self, claimed: Balls, sample: Sample) -> tuple[Balls, float]:
        builder = balls.checked_builder(claimed, sample, self.settings)
        kept = [stored.row for stored in claimed.compression]
        positives = [row for row in kept if not builder.is_negative(row)]
        rules = []
        for ball in claimed.rules:
            if ball.border is None or ball.border not in positives:
                raise Mismatch(f"the ball round row {ball.center} has no positive for its border")
            rules.append(_ball(builder, ball.center, ball.border))
            reach = builder.distances_from(ball.center)[[sample.position(r) for r in positives]]
            if rules[-1].radius != (
                reach.min() if builder.is_negative(ball.center) else reach.max()
            ):
                raise Mismatch(f"the compression set gives row {ball.center} another radius")
        counts = np.array([len(kept), len(positives), max(len(kept) - len(rules), 0)])
        return builder.classifier(rules), float(self._nats(sample, *counts))


def _ball(builder: BallBuilder, center: int, border: int) -> Ball:
    """Open round a negative centre and closed round a positive one, so it spares its border."""
    radius = float(builder.distances_from(center)[builder.sample.position(border)])
    return builder.ball(center, radius, closed=not builder.is_negative(center), border=border)


def _sorted_rows(sample: Sample, centers: IntArray, metric: str) -> IntArray:
    """The kernel's order[centre]: 2·row, nearest first, plus 1 where the next row ties."""
    order = np.empty((len(centers), sample.m), np.int32)
    x, categorical = sample.x[: sample.m], sample.preprocessing.categorical
    for batch, distances in balls.distance_batches(x, categorical, centers, metric):
        rows = np.argsort(distances, axis=1)
        rising = np.take_along_axis(distances, rows, axis=1)
        order[batch] = 2 * rows
        order[batch, :-1] += rising[:, 1:] == rising[:, :-1]
    return order


def _newly_covered(path: IntArray, sample: Sample, kind: str, metric: str) -> IntArray:
    """counts[v, group] of the rows that each ball is the first to cover."""
    counts = np.zeros((len(path), 6), np.int32)
    centers, borders = np.ascontiguousarray(path[path[:, 0] >= 0].T)
    negative, alive = to_cover(sample.y, kind), np.ones(len(sample.y), np.bool_)
    batches = balls.distance_batches(sample.x, sample.preprocessing.categorical, centers, metric)
    for v, distance in enumerate(row for _, batch in batches for row in batch):
        radius = distance[borders[v]]
        covered = distance < radius if negative[centers[v]] else distance > radius
        counts[v] = sample.count(alive & covered).ravel()
        alive &= ~covered
    return counts
