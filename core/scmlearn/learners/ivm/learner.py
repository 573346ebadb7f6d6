"""The IVM's greedy choice, and the check that a stored one was greedy."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.field_types import Axis, Count
from scmlearn.basics.record import Record
from scmlearn.certificates.priors import subset_nats
from scmlearn.certificates.theorems import StableCompression
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.forms.gaussian_process.posterior import Posterior
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.ivm.vectors import Vectors
from scmlearn.learners.proposing import BestOfGrid
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained
from scmlearn.learners.traits import Needs, Traits

MOST_ON_A_HALF = 20  # vectors. More seldom win, cost time by their square, and cannot be read.


class IvmSettings(Record):
    kernels: Axis[Annotated[str, AfterValidator(lambda text: Kernel.parse(text).name)]] = Field(
        (
            "linear",
            "affine(a=1)",
            "affine(a=10)",
            "rbf(a=1, gamma=0.25)",
            "rbf(a=10, gamma=0.25)",
            "rbf(a=1, gamma=1)",
            "rbf(a=10, gamma=1)",
        ),
        description='"linear" is the paper\'s machine; "affine" adds a constant',
    )
    v: Count = Field(100, ge=1, le=5000, description="every size from 1 to v vectors")


class _BestOfFewVectors(BestOfGrid["Ivm"]):
    def __init__(self, learner: "Ivm") -> None:
        fewer = {"v": min(learner.settings.v, MOST_ON_A_HALF)}
        super().__init__(Ivm(learner.settings.model_copy(update=fewer)))


class Ivm(Learner[IvmSettings, Vectors]):
    name = "ivm"
    section = "ivm"
    settings_type = IvmSettings
    classifier_type = Vectors
    traits = Traits(
        term="vector",
        memory_grows_with="v",
        bound_names=(*Traits.bound_names, "hoeffding", "stable"),
        selection_bound="stable",
    )
    columns: ClassVar[Mapping[str, type]] = {"vector": int}
    searches = (_BestOfFewVectors,)

    def needs(self) -> Needs:
        return Needs(reference_rows=self.settings.kernels != ("linear",))

    def grid(self, shape: Shape) -> Grid:
        return Grid({"kernel": self.settings.kernels, "v": tuple(range(1, self.settings.v + 1))})

    def blocks(self, shape: Shape) -> list[Block]:
        steps = min(self.settings.v, shape.m)
        per_row = 1e-8 + 2.5e-10 * steps + 8e-10 * shape.coordinates
        seconds = 1e-2 * min(shape.m / 20_000, 1) + steps * (6e-5 + shape.rows * per_row)
        memory = 8 * shape.rows * (steps + 2 * shape.coordinates + 16)
        return [Block(cuts, seconds, memory) for cuts in self.grid(shape).cut(kernel=1)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        from scmlearn.learners.ivm.greedy import GreedyPosterior, greedy_path

        (name,), steps = block["kernel"], min(self.settings.v, sample.m)
        vectors, y = sample.preprocessing.vectors(sample.x), sample.y[: sample.m]
        posterior = GreedyPosterior(_kernel(name, sample), vectors, y, steps)
        path = greedy_path(posterior, sample.groups, steps)
        # Once every row is taken, the path repeats its last classifier.
        v = np.array(block["v"])
        size = np.minimum(v, steps)
        return Trained(
            size=size,
            nats=self._nats(sample, size),
            errors=path.errors[size - 1].reshape(len(size), -1, 2),
            compression=np.cumsum(y[path.taken, None] == [False, True], axis=0)[size - 1],
            compression_errors=path.kept_errors[size - 1],
            columns={"vector": np.ma.array(sample.ids[path.taken][size - 1], mask=v > steps)},
        )

    def theorem(self, positive_inferred: bool) -> StableCompression:
        """Ties, and a mean of exactly 0, favour one class. So inferring which is positive costs."""
        variants = len(self.settings.kernels) * (2 if positive_inferred else 1)
        return StableCompression(variants, self.settings.v)

    def _nats(self, sample: Sample, size: ArrayLike) -> FloatArray:
        variants = self.theorem(sample.positive_inferred).variants
        return subset_nats(sample.m, size) + math.log(variants)

    def decode(self, path: Sequence[Row], sample: Sample) -> Vectors:
        rows = [sample.position(row["vector"]) for row in path if row["vector"] is not None]
        kernel = _kernel(path[-1]["kernel"], sample)
        return Vectors(compression=tuple(map(sample.stored, rows)), kernel=kernel)

    def rebuild(self, claimed: Vectors, sample: Sample) -> tuple[Vectors, float]:
        """The stable bound holds only for the greedy choice, so each step is checked as well."""
        if claimed.kernel.name not in self.settings.kernels:
            raise Mismatch(f"the kernel {claimed.kernel.name} is not one that the grid pays for")
        if not 1 <= claimed.size <= self.settings.v:
            raise Mismatch(f"{claimed.size} vectors are not between 1 and v = {self.settings.v}")
        kernel = _kernel(claimed.kernel.name, sample)
        rows = [sample.position(stored.row) for stored in claimed.compression]
        _require_greedy(rows, kernel, sample)
        rebuilt = Vectors(compression=tuple(map(sample.stored, rows)), kernel=kernel)
        return rebuilt, float(self._nats(sample, len(rows)))


def _kernel(name: str, sample: Sample) -> Kernel:
    return Kernel.parse(name).fitted(sample.preprocessing.vectors(sample.reference_x))


def _require_greedy(rows: Sequence[int], kernel: Kernel, sample: Sample) -> None:
    vectors, y = sample.preprocessing.vectors(sample.x[: sample.m]), sample.y[: sample.m]
    posterior = Posterior(kernel, vectors, y, len(rows))
    for step, row in enumerate(rows):
        if row in rows[:step]:
            raise Mismatch(f"row {sample.ids[row]} is taken twice")
        information = posterior.information()
        rivals = set(np.flatnonzero(information >= information[row]).tolist()) - set(rows[:step])
        claims = {r: (-information[r], *vectors[:, r].tolist(), y[r]) for r in rivals}
        best = min(claims, key=lambda rival: claims[rival])
        if claims[best] < claims[row]:
            raise Mismatch(
                f"at step {step + 1} the model takes row {sample.ids[row]}, with information "
                f"{information[row]:.17g}, but the greedy choice is row {sample.ids[best]}, with "
                f"{information[best]:.17g}"
            )
        posterior.take(row)
