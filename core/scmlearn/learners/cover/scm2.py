"""The Set Covering Machine whose radii are coded by bits (Laviolette et al., Section 3.2)."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from scmlearn.basics.arrays import BoolArray, Column, FloatArray, IntArray
from scmlearn.certificates.priors import dyadic_nats, subset_nats
from scmlearn.data.distances import cube_diameter
from scmlearn.data.preprocessing import Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.cover import balls, dyadic
from scmlearn.learners.cover.balls import Ball, BallBuilder, Balls
from scmlearn.learners.cover.family import CoverSettings, cover_errors, require_in_grid, to_cover
from scmlearn.learners.grid import Block, Cuts, Grid
from scmlearn.learners.proposing import BestOfGrid
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained
from scmlearn.learners.traits import Traits

BLOCK_SECONDS = 0.5
BLOCK_BYTES = 640 * 2**20
BLOCK_CELLS = 100_000
FULL_REACH = 0.22  # of the largest R: in the unit cube, about where balls begin to hold most rows


class _BestOfThinnerGrid(BestOfGrid["Scm2"]):
    """A half charges nothing for bits or for R, so a few values of each are enough."""

    def __init__(self, learner: "Scm2") -> None:
        s = learner.settings
        levels = tuple(dict.fromkeys([sorted(s.l_star)[len(s.l_star) // 2], max(s.l_star)]))
        thinner = {"radius_steps": min(s.radius_steps, 2), "l_star": levels}
        super().__init__(Scm2(s.model_copy(update=thinner)))


class Scm2(Learner[CoverSettings, Balls]):
    name = "scm2"
    section = "grid"
    settings_type = CoverSettings
    classifier_type = Balls
    traits = Traits(term="ball", memory_grows_with="max_centers", uses_categories=False)
    columns: ClassVar[Mapping[str, type]] = {"center": int, "bits": int, "numerator": int}
    searches = (_BestOfThinnerGrid,)

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        if scaling == "none" and self.settings.radius_max is None:
            raise ValueError('with scaling "none", radius_max must give the largest radius')

    def settings_for(self, rows: int) -> CoverSettings:
        return self.settings.with_centers_for(rows)

    def grid(self, shape: Shape) -> Grid:
        # R depends on the metric, so this axis holds j; `train` fills the column with R itself.
        s = self.settings
        return Grid(
            {
                "kind": s.kind,
                "metric": s.metric,
                "R": _from_one_to(s.radius_steps),
                "l_star": s.l_star,
                "p": s.p,
                "v": s.sizes,
            }
        )

    def shown(self, cell: dict[str, Any], sample: Sample) -> dict[str, Any]:
        return cell | {"R": self._scales(sample, cell["metric"])[cell["R"] - 1]}

    def blocks(self, shape: Shape) -> list[Block]:
        """Values of R that share a block share its distances, and so do the kinds."""
        s, grid = self.settings, self.grid(shape)
        last = self._block({"R": (s.radius_steps - 1, s.radius_steps)}, shape).seconds
        shared, cells = (
            balls.distance_seconds(shape, s),
            grid.size // len(s.metric) // s.radius_steps,
        )
        together = min(
            max(BLOCK_SECONDS, 32 * shared) // (last - shared),
            BLOCK_BYTES // self._bytes_per_scale(shape),
            BLOCK_CELLS // cells,
        )
        scales = math.ceil(s.radius_steps / math.ceil(s.radius_steps / max(together, 1)))
        pieces = grid.cut(metric=1, R=scales, p=BLOCK_CELLS * len(s.p) // cells)
        return [self._block(cuts, shape) for cuts in pieces]

    def halved(self, block: Block, shape: Shape) -> list[Block]:
        halves = self.grid(shape).halve(block.cuts, "R", "kind", "p")
        return [self._block(cuts, shape) for cuts in halves]

    def _block(self, cuts: Cuts, shape: Shape) -> Block:
        s, block = self.settings, self.grid(shape).within(cuts)
        centers, scales = min(shape.m, s.max_centers), len(block["R"])
        at_once = min(_scales_at_once(shape), scales)
        binning = math.ceil(scales / at_once) * balls.distance_seconds(shape, s)
        binning += scales * centers * (6e-10 * shape.rows + 4e-10 * shape.m)
        # Balls of a small R hold few rows, so their paths move few.
        reach = np.minimum(np.array(block["R"]) / (FULL_REACH * s.radius_steps), 1) ** 1.5
        paths = len(block["kind"]) * len(block["l_star"]) * len(block["p"]) * float(reach.sum())
        memory = at_once * self._bytes_per_scale(shape) + dyadic.search_memory(centers, shape, s)
        return Block(cuts, binning + paths * dyadic.path_seconds(centers, shape, s), memory)

    def _bytes_per_scale(self, shape: Shape) -> int:
        centers = min(shape.m, self.settings.max_centers)
        return dyadic.bin_type(self.settings).itemsize * centers * shape.rows

    def train(self, sample: Sample, block: Grid) -> Trained:
        (metric,), centers = block["metric"], balls.candidate_centers(sample, self.settings)
        scales = np.array(self._scales(sample, metric))[np.array(block["R"]) - 1]
        paths = list(self._grow(sample, block, centers, scales))
        rules = np.concatenate([each.rules for each in paths], axis=1)
        newly_covered = np.concatenate([each.newly_covered for each in paths], axis=1)
        columns = {"R": scales[block.along("R")], **self._rule_columns(rules, sample.ids[centers])}
        return self._tabulate(rules, newly_covered, sample.y[centers], sample, block, columns)

    def _grow(
        self, sample: Sample, block: Grid, centers: IntArray, scales: FloatArray
    ) -> Iterator[dyadic.Paths]:
        from scmlearn.kernels.cover.binning import bin_by_radius
        from scmlearn.kernels.cover.distances import space_of

        s, at_once = self.settings, min(_scales_at_once(sample.shape), len(scales))
        space = space_of(sample.x, sample.preprocessing.categorical, block["metric"][0])
        inside = np.array([to_cover(sample.y[centers], kind) for kind in block["kind"]])
        room = dyadic.empty_bins((at_once, len(centers)), len(sample.x), s)
        for some in np.array_split(scales, math.ceil(len(scales) / at_once)):
            bins = room[: len(some)]
            bin_by_radius(space, centers, some, dyadic.finest_steps(s), bins)
            yield dyadic.grow_paths(dyadic.Probes(bins, inside, centers, centers), sample, block, s)

    def _scales(self, sample: Sample, metric: str) -> list[float]:
        largest = self.settings.radius_max or cube_diameter(sample.x.shape[1], metric)
        steps = self.settings.radius_steps
        return [largest * j / steps for j in range(1, steps + 1)]

    def _rule_columns(self, rules: IntArray, center_ids: IntArray) -> dict[str, Column]:
        probe, step, bits = rules.reshape(-1, 3).T
        numerator = dyadic.numerator(step, bits, self.settings)
        named = {"center": center_ids[probe], "bits": bits, "numerator": numerator}
        return {name: np.ma.array(values, mask=probe < 0) for name, values in named.items()}

    def _tabulate(
        self,
        rules: IntArray,
        newly_covered: IntArray,
        center_is_positive: BoolArray,
        sample: Sample,
        block: Grid,
        columns: Mapping[str, Column],
    ) -> Trained:
        probe, bits = rules[..., dyadic.PROBE], rules[..., dyadic.BITS]
        size = np.cumsum(probe >= 0, axis=-1, dtype=np.int64).ravel()
        positives = np.cumsum((probe >= 0) & center_is_positive[probe], axis=-1).ravel()
        # A stopped path's −1 picks the zero at the end.
        radius_nats = np.append(dyadic_nats(np.arange(max(block["l_star"]) + 1)), 0.0)
        row_nats = subset_nats(sample.m, np.arange(size.max() + 1))
        # A negative centre is inside its own ball, so only the other class's centres can be wrong.
        wrong = np.zeros((*probe.shape, 2), np.int32)
        for i, kind in enumerate(block["kind"]):
            wrong[i, ..., int(kind == "conjunction")] = np.cumsum(
                newly_covered[i, ..., -1], axis=-1
            )
        return Trained(
            size=size,
            nats=row_nats[size] + radius_nats[bits].cumsum(axis=-1).ravel() + self._choices(sample),
            errors=cover_errors(newly_covered[..., :-1], sample, block["kind"]),
            compression=np.column_stack([size - positives, positives]),
            compression_errors=wrong.reshape(-1, 2),
            columns=columns,
        )

    def _choices(self, sample: Sample) -> float:
        return balls.choice_nats(sample, self.settings) + math.log(self.settings.radius_steps)

    def decode(self, path: Sequence[Row], sample: Sample) -> Balls:
        builder, scale = BallBuilder(sample, path[-1]["kind"], path[-1]["metric"]), path[-1]["R"]
        rules = [
            _ball(builder, row["center"], scale, row["numerator"], row["bits"])
            for row in path
            if row["center"] is not None
        ]
        return builder.classifier(rules, scale)

    def rebuild(self, claimed: Balls, sample: Sample) -> tuple[Balls, float]:
        builder = balls.checked_builder(claimed, sample, self.settings)
        require_in_grid("R", claimed.R, self._scales(sample, claimed.metric))
        rules, nats = [], self._choices(sample) + float(subset_nats(sample.m, claimed.size))
        for ball in claimed.rules:
            if ball.numerator is None or ball.bits is None or claimed.R is None:
                raise Mismatch(f"the ball round row {ball.center} has no code for its radius")
            dyadic.require_dyadic(ball.numerator, ball.bits, self.settings)
            rules.append(_ball(builder, ball.center, claimed.R, ball.numerator, ball.bits))
            nats += float(dyadic_nats(ball.bits))
        return builder.classifier(rules, claimed.R), nats


@lru_cache(maxsize=4)  # a plan asks for the grid once for each of thousands of blocks
def _from_one_to(last: int) -> tuple[int, ...]:
    return tuple(range(1, last + 1))


def _scales_at_once(shape: Shape) -> int:
    """With few columns, measuring distances again costs less than new memory for more bins."""
    return 2 + shape.columns // 4


def _ball(builder: BallBuilder, center: int, scale: float, numerator: int, bits: int) -> Ball:
    radius = scale * numerator / (2 << bits)
    return builder.ball(center, radius, closed=True, bits=bits, numerator=numerator)
