"""The IVM's form: a Gaussian process that has seen only a few rows."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, spans
from scmlearn.basics.special import ndtr
from scmlearn.basics.wording import ClassNames, aligned, counted, written
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows, coded
from scmlearn.data.sample import StoredRow
from scmlearn.forms.form import Form
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.forms.gaussian_process.posterior import Posterior

PREDICTED_AT_ONCE = 8192


class GaussianProcess(Form):
    """Positive where the posterior mean is at least 0, or the score is over a goal's threshold."""

    shape: Literal["gaussian_process"] = "gaussian_process"
    vectors: tuple[StoredRow, ...]  # in the order in which they were taken
    kernel: Kernel
    scaling: Preprocessing
    threshold: float | None = None

    @property
    def columns(self) -> set[str]:
        return set(self.scaling.names)

    @property
    def size(self) -> int:
        return len(self.vectors)

    @property
    def rows_held(self) -> int:
        return len(self.vectors)

    def predict(self, rows: RawRows) -> IntArray:
        if self.threshold is not None:
            return (self.score(rows) > self.threshold).astype(np.int64)
        means = [posterior.mean[self.size :] for posterior in self._replay(rows)]
        return (np.concatenate(means) >= 0).astype(np.int64)

    def score(self, rows: RawRows) -> FloatArray:
        """The posterior mean, in units of its spread, so it orders rows as `probability` does."""
        return np.concatenate([posterior.margin()[self.size :] for posterior in self._replay(rows)])

    @property
    def score_cutoff(self) -> float:
        return self.threshold or 0.0

    def probability(self, rows: RawRows) -> FloatArray:
        return np.asarray(ndtr(self.score(rows)))

    def describe(self, classes: ClassNames) -> list[str]:
        names = self.scaling.names
        table = [
            (str(each.row), classes.of(each.positive), *(written(each.values[n]) for n in names))
            for each in self.vectors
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

    def _replay(self, rows: RawRows) -> Iterator[Posterior]:
        x, names = self.scaling.scaled(rows), self.scaling.names
        values = [coded([each.values[name] for name in names]) for each in self.vectors]
        kept = self.scaling.scale(np.array(values).reshape(self.size, len(names)))
        y = np.array([each.positive for each in self.vectors], np.bool_)
        for batch in spans(max(len(x), 1), PREDICTED_AT_ONCE):
            vectors = self.scaling.vectors(np.concatenate([kept, x[batch]]))
            posterior = Posterior(self.kernel, vectors, y, self.size)
            for row in range(self.size):
                posterior.take(row)
            yield posterior
