"""The Set Covering Machine whose radii are coded by border rows (Laviolette et al., Section 3.1).

No ball covers a positive of the compression set. So the classifier is right on that whole set, and
each radius can be found again from it: the message only says which positives are not centres.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.certificates.priors import subset_nats
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.cover import balls
from scmlearn.learners.cover.balls import Ball, BallBuilder, Balls
from scmlearn.learners.cover.family import CoverSettings, cover_errors
from scmlearn.learners.grid import Block, Cuts, Grid
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained
from scmlearn.learners.traits import Traits

SORTED_AT_LEAST = 2**26


class Scm1(Learner[CoverSettings, Balls]):
    name = "scm1"
    section = "grid"
    settings_type = CoverSettings
    classifier_type = Balls
    traits = Traits(term="ball", memory_grows_with="max_centers", uses_categories=False)
    columns: ClassVar[Mapping[str, type]] = {"center": int, "border": int}

    def settings_for(self, rows: int) -> CoverSettings:
        return self.settings.with_centers_for(rows)

    def grid(self, shape: Shape) -> Grid:
        s = self.settings
        return Grid({"kind": s.kind, "metric": s.metric, "p": s.p, "v": s.sizes})

    def blocks(self, shape: Shape) -> list[Block]:
        return [self._block(cuts, shape) for cuts in self.grid(shape).cut(metric=1)]

    def halved(self, block: Block, shape: Shape) -> list[Block]:
        return [
            self._block(cuts, shape) for cuts in self.grid(shape).halve(block.cuts, "kind", "p")
        ]

    def _block(self, cuts: Cuts, shape: Shape) -> Block:
        s, block = self.settings, self.grid(shape).within(cuts)
        centers = min(shape.m, s.max_centers)
        shared = balls.distance_seconds(shape, s) + 2e-9 * centers * shape.rows
        per_rule = 1.5e-5 + 5e-8 * centers + 2e-9 * shape.rows
        per_path = 3.5e-10 * centers * shape.m + s.v * per_rule
        # Bins in two layouts, the sorted rows, and for each of 256 bins its tallies and its place.
        memory = centers * (shape.rows + shape.m + 256 * 32)
        memory += 4 * _room_for_orders(centers, shape.m)
        return Block(cuts, shared + len(block["kind"]) * len(block["p"]) * per_path, memory)

    def train(self, sample: Sample, block: Grid) -> Trained:
        rules, newly_covered = self._grow(sample, block)
        size = np.cumsum(rules[..., 0] >= 0, axis=-1, dtype=np.int64).ravel()
        compression = _rows_kept(rules, sample.y)
        d = compression.sum(axis=1)
        spared = (np.array(block["kind"]) == "conjunction").astype(int)[block.along("kind")]
        return Trained(
            size=size,
            nats=self._nats(sample, d, compression[np.arange(block.size), spared], d - size),
            errors=cover_errors(newly_covered, sample, block["kind"]),
            compression=compression,
            columns={
                name: np.ma.array(sample.ids[rows], mask=rows < 0)
                for name, rows in zip(self.columns, rules.reshape(-1, 2).T, strict=True)
            },
        )

    def _grow(self, sample: Sample, block: Grid) -> tuple[IntArray, IntArray]:
        from scmlearn.kernels.cover.border_arrays import Request, grow_paths
        from scmlearn.kernels.cover.distances import space_of

        (metric,), centers = block["metric"], balls.candidate_centers(sample, self.settings)
        request = Request(
            negative=np.array([kind == "disjunction" for kind in block["kind"]], np.int64),
            penalties=np.array(block["p"], float),
            depth=self.settings.v,
            room=_room_for_orders(len(centers), sample.m),
        )
        space = space_of(sample.x, sample.preprocessing.categorical, metric)
        groups = sample.groups == np.arange(2 * len(Part))[:, None]
        return grow_paths(space, centers, sample.y[: sample.m], groups, request)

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


def _room_for_orders(centers: int, m: int) -> int:
    """How many pairs of a centre and a row may be kept in sorted order. Few are ever sorted."""
    return max(min(centers * m, SORTED_AT_LEAST), centers * m // 8, m)


def _rows_kept(rules: IntArray, y: BoolArray) -> IntArray:
    """counts[cell, y] of the distinct rows that each path has named so far."""
    named = rules.reshape(-1, 2 * rules.shape[-2])
    new = np.zeros(named.shape, np.bool_)
    for rows, first in zip(named, new, strict=True):
        first[np.unique(rows, return_index=True)[1]] = True
    by_class = (new & (named >= 0))[..., None] & (y[named][..., None] == [False, True])
    return np.cumsum(by_class, axis=1, dtype=np.int64)[:, 1::2].reshape(-1, 2)
