"""The IVM's greedy choice, its bounds, and the classifier that it gives."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field

from scmlearn import bounds
from scmlearn.basics.arrays import BoolArray, FloatArray, spans
from scmlearn.basics.field_types import Axis, Count
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.certificates.plain_bounds import plain_stable
from scmlearn.certificates.priors import subset_nats
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import Sample, Shape, Terms
from scmlearn.learners.classifier import Classifier, scale_stored
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.ivm.covariance import Kernel
from scmlearn.learners.ivm.posterior import Posterior
from scmlearn.learners.protocol import Evidence, Learner, Mismatch, Row, Trained

PREDICTED_AT_ONCE = 8192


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


class Vectors(Classifier):
    """The compression rows, in the order in which they were taken, are the whole model."""

    kernel: Kernel

    @property
    def size(self) -> int:
        return len(self.compression)

    def predict(self, x: FloatArray, preprocessing: Preprocessing) -> BoolArray:
        parts = [p.mean[self.size :] >= 0 for p in self._replay(x, preprocessing)]
        return np.concatenate(parts)

    def probability(self, x: FloatArray, preprocessing: Preprocessing) -> FloatArray:
        parts = [p.probability()[self.size :] for p in self._replay(x, preprocessing)]
        return np.concatenate(parts)

    def _replay(self, x: FloatArray, preprocessing: Preprocessing) -> Iterator[Posterior]:
        kept = scale_stored(self.compression, preprocessing)
        y = np.array([stored.positive for stored in self.compression], np.bool_)
        for batch in spans(max(len(x), 1), PREDICTED_AT_ONCE):
            vectors = preprocessing.vectors(np.concatenate([kept, x[batch]]))
            posterior = Posterior(self.kernel, vectors, y, self.size)
            for row in range(self.size):
                posterior.take(row)
            yield posterior

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        names = preprocessing.names
        table = [
            (
                str(stored.row),
                classes.of(stored.positive),
                *(written(stored.values[n]) for n in names),
            )
            for stored in self.compression
        ]
        return [
            classes.rule(
                f"a Gaussian process with the kernel {self.kernel.name}, trained on just "
                f"{counted(self.size, 'row')}, finds that at least as likely as not"
            ),
            "The rows, counted from 0 without the header, in the order taken:",
            *aligned([("row", "label", *names), *table]),
        ]


class Ivm(Learner[IvmSettings, Vectors]):
    name = "ivm"
    section = "ivm"
    settings_type = IvmSettings
    classifier_type = Vectors
    term = "vector"
    columns: ClassVar[Mapping[str, type]] = {"vector": int}
    rebuilding = "the classifier, rebuilt from its vectors, each the greedy choice at its step"
    memory_setting = "ivm.v"
    bound_names = (*Learner.bound_names, "hoeffding", "stable")
    selection_bound = certificate_bound = "stable"

    def needs_reference(self) -> bool:
        return self.settings.kernels != ("linear",)

    def grid(self, shape: Shape) -> Grid:
        return Grid({"kernel": self.settings.kernels, "v": tuple(range(1, self.settings.v + 1))})

    def blocks(self, shape: Shape) -> list[Block]:
        steps = min(self.settings.v, shape.m)
        seconds = steps * (1e-4 + shape.rows * (5e-8 + 1e-9 * steps + 3e-9 * shape.coordinates))
        memory = 8 * shape.rows * (steps + 2 * shape.coordinates + 16)
        return [Block(cuts, seconds, memory) for cuts in self.grid(shape).cut(kernel=1)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        (name,), steps = block["kernel"], min(self.settings.v, sample.m)
        vectors, y = sample.preprocessing.vectors(sample.x), sample.y[: sample.m]
        posterior = Posterior(_kernel(name, sample), vectors, y, steps)
        taken, errors, kept, kept_wrong = [], [], [], []
        free = np.ones(sample.m, np.bool_)
        for _ in range(steps):
            taken.append(_most_informative(posterior.information(), free, vectors, y))
            free[taken[-1]] = False
            posterior.take(taken[-1])
            wrong = (posterior.mean >= 0) != sample.y
            errors.append(sample.count(wrong))
            kept.append(np.bincount(y[taken], minlength=2))
            kept_wrong.append(np.bincount(y[taken][wrong[taken]], minlength=2))
        # Once every row is taken, the path repeats its last classifier.
        v = np.array(block["v"])
        size = np.minimum(v, steps)
        return Trained(
            size=size,
            nats=self._nats(sample, size),
            errors=np.array(errors)[size - 1],
            compression=np.array(kept)[size - 1],
            compression_errors=np.array(kept_wrong)[size - 1],
            columns={"vector": np.ma.array(sample.ids[taken][size - 1], mask=v > steps)},
        )

    def _choices(self, terms: Terms) -> int:
        """Ties, and a mean of exactly 0, favour one class. So inferring which is positive costs."""
        return len(self.settings.kernels) * (2 if terms.positive_inferred else 1)

    def _nats(self, sample: Sample, size: ArrayLike) -> FloatArray:
        return subset_nats(sample.m, size) + math.log(self._choices(sample.problem.terms))

    def own_bounds(self, evidence: Evidence, terms: Terms) -> dict[str, FloatArray]:
        m, d, delta = evidence.m, evidence.d, terms.delta / self._choices(terms)
        return {
            "hoeffding": bounds.hoeffding(m, d, evidence.train_errors, delta),
            "stable": bounds.stable(m, d + evidence.k, delta / self.settings.v),
        }

    def certificate(self, evidence: Evidence, terms: Terms) -> FloatArray:
        return bounds.stable(evidence.m, evidence.d + evidence.k, self._share_of_delta(terms))

    def plain_certificate(self, evidence: Evidence, terms: Terms) -> float:
        return plain_stable(evidence.m, int(evidence.d + evidence.k), self._share_of_delta(terms))

    def _share_of_delta(self, terms: Terms) -> float:
        return terms.delta / (terms.learners * self._choices(terms) * self.settings.v)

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


def _most_informative(
    information: FloatArray, free: BoolArray, vectors: FloatArray, y: BoolArray
) -> int:
    """Ties go to the lowest values, and then label. Going by position would void the bounds."""
    tied = np.flatnonzero(free & (information == information[free].max()))
    for values in vectors:
        if len(tied) == 1:
            break
        tied = tied[values[tied] == values[tied].min()]
    return int(tied[np.argmin(y[tied])])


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
