"""The IVM's classifier."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from scmlearn.basics.arrays import FloatArray, IntArray, spans
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.learners.classifier import Classifier, scale_stored
from scmlearn.learners.ivm.covariance import Kernel
from scmlearn.learners.ivm.posterior import Posterior

PREDICTED_AT_ONCE = 8192


class Vectors(Classifier):
    """The compression rows, in the order in which they were taken, are the whole model."""

    kernel: Kernel
    threshold: float | None = None  # a goal's cut-off on the score

    @property
    def size(self) -> int:
        return len(self.compression)

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        if self.threshold is not None:
            return (self.score(rows, preprocessing) > self.threshold).astype(np.int64)
        means = [p.mean[self.size :] for p in self._replay(rows, preprocessing)]
        return (np.concatenate(means) >= 0).astype(np.int64)

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        """The posterior mean, in units of its spread, so it orders rows as `probability` does."""
        return np.concatenate([p.margin()[self.size :] for p in self._replay(rows, preprocessing)])

    @property
    def cutoff(self) -> float:
        return self.threshold or 0.0

    def with_cutoff(self, cutoff: float) -> "Vectors":
        return self.model_copy(update={"threshold": float(cutoff)})

    def probability(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        return np.asarray(ndtr(self.score(rows, preprocessing)))

    def _replay(self, rows: RawRows, preprocessing: Preprocessing) -> Iterator[Posterior]:
        x = preprocessing.scaled(rows)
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
        verdict = "finds that at least as likely as not"
        if self.threshold is not None:
            verdict = f"gives a score over {written(self.threshold)}"
        return [
            classes.rule(
                f"a Gaussian process with the kernel {self.kernel.name}, trained on just "
                f"{counted(self.size, 'row')}, {verdict}"
            ),
            "The rows, counted from 0 without the header, in the order taken:",
            *aligned([("row", "label", *names), *table]),
        ]
