"""The SCM paper's rival: a soft-margin SVM with the kernel exp(−γ‖x−x′‖²), tuned by CV."""

import itertools
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray

# Even steps in the logarithm, round the values in the paper's Table 1. Ties go to the earlier pair,
# which is the smoother one.
C_VALUES = (0.1, 1.0, 10.0, 100.0)
GAMMA_VALUES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
GRID = tuple(itertools.product(C_VALUES, GAMMA_VALUES))


@dataclass(frozen=True)
class TunedSvm:
    c: float
    gamma: float
    support_vectors: int
    predictions: IntArray


def tuned_svm(x: FloatArray, y: IntArray, fold: IntArray, new_x: FloatArray) -> TunedSvm:
    """Tune and train on x[row, coordinate], and predict new_x. Rows of fold −1 always train."""
    # The solver's rounding depends on which class is positive, and rows that are held out may have
    # had a say in that. So the classes are numbered down from the first row's.
    classes = y[np.sort(np.unique(y, return_index=True)[1])[::-1]]
    codes = np.argmax(y[:, None] == classes, axis=1)
    left_out = [fold == number for number in np.unique(fold[fold >= 0])]

    def cv_errors(pair: tuple[float, float]) -> int:
        return sum(
            int((_trained(x[~out], codes[~out], *pair, x[out]).predictions != codes[out]).sum())
            for out in left_out
            if not out.all()
        )

    svm = _trained(x, codes, *min(GRID, key=cv_errors), new_x)
    return TunedSvm(svm.c, svm.gamma, svm.support_vectors, classes[svm.predictions])


def _trained(x: FloatArray, y: IntArray, c: float, gamma: float, new_x: FloatArray) -> TunedSvm:
    from sklearn import config_context
    from sklearn.svm import SVC

    if (y == y[0]).all():
        return TunedSvm(c, gamma, 0, np.full(len(new_x), y[0]))
    # On a few hundred rows, the checks would take as long as the training.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=c, gamma=gamma).fit(x, y)
        return TunedSvm(c, gamma, len(svm.support_), svm.predict(new_x))


def seconds_to_tune(rows: int, coordinates: int, folds: int) -> float:
    """A guess at the CPU time of `tuned_svm`."""
    return len(GRID) * folds * (1e-3 + rows**2 * (1.5e-8 + 3e-10 * coordinates))


def bytes_to_tune(rows: int, coordinates: int) -> int:
    """A guess at the memory: scikit-learn's cache of kernel values, and copies of the rows."""
    return min(4 * rows**2, 200 * 2**20) + 4 * 8 * rows * coordinates
