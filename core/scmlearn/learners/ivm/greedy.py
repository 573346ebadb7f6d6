"""The IVM's greedy path, on compiled loops that give the same bits as `Posterior`."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.forms.gaussian_process.posterior import Posterior, inverse_mills_ratio, quietly
from scmlearn.kernels.ivm import steps as loops


class GreedyPosterior(Posterior):
    """A posterior that chooses its own rows."""

    def __init__(self, kernel: Kernel, vectors: FloatArray, y: BoolArray, steps: int) -> None:
        super().__init__(kernel, vectors, y, steps)
        self._y, self._free = y.copy(), np.ones(len(y), np.bool_)
        self._centred, self._sums = kernel.centred(vectors), np.empty_like(self.mean)
        self._listing = np.empty(len(y)), np.empty(len(y), np.int64)

    def most_informative(self) -> int:
        """The free row to take next.

        Ties go to the lowest values, and then label. Going by position would void the bounds.
        """
        count = loops.contenders(
            self.mean, self.variance, self._y, self._free, _curvatures(), *self._listing
        )
        tied = self._listing[1][:count]
        if count > 1:
            information = self.information(tied)
            tied = tied[information == information.max()]
        for values in self._vectors:
            if len(tied) == 1:
                break
            tied = tied[values[tied] == values[tied].min()]
        return int(tied[np.argmin(self._y[tied])])

    @quietly
    def take(self, row: int) -> None:
        (g,), (nu,) = self._update(slice(row, row + 1))
        factor = self._factors[self._taken]
        loops.sum_with(self._centred, row, self._kernel.by_distance, self._sums)
        loops.sum_with(self._factors[: self._taken], row, False, factor)
        loops.condition(self._kernel.of_sums(self._sums), g, nu, factor, self.mean, self.variance)
        self._free[row] = False
        self._taken += 1


@cache
def _curvatures() -> FloatArray:
    """h(u) = ν·(1 + s) at each step of the kernel's table, and then its limit of 0."""
    last = loops.FARTHEST * loops.PER_UNIT
    u = np.arange(-last, last + 1) / loops.PER_UNIT
    return np.append(inverse_mills_ratio(u) * (inverse_mills_ratio(u) + u), 0.0)


@dataclass(frozen=True)
class Path:
    """The rows in the order taken, and the errors after each step."""

    taken: IntArray
    errors: IntArray  # [step, group]
    kept_errors: IntArray  # [step, y]: on the rows taken so far


def greedy_path(posterior: GreedyPosterior, groups: Array, steps: int) -> Path:
    """groups[row] is 2·part + y, as in `Sample.groups`."""
    taken, errors = np.empty(steps, np.int64), np.zeros((steps, 6), np.int64)
    kept_errors = np.zeros((steps, 2), np.int64)
    for step in range(steps):
        taken[step] = posterior.most_informative()
        posterior.take(taken[step])
        loops.count_errors(posterior.mean, groups, errors[step])
        kept = taken[: step + 1]
        loops.count_errors(posterior.mean[kept], groups[kept], kept_errors[step])
    return Path(taken, errors, kept_errors)
