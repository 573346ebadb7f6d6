"""The SCM paper's rival: a soft-margin SVM with the kernel exp(−γ‖x−x′‖²), tuned by CV."""

import itertools
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmsweep.comparison.outcome import Answers

# Even steps in the logarithm, round the values in the paper's Table 1. Ties go to the earlier pair,
# which is the smoother one.
C_VALUES = (0.1, 1.0, 10.0, 100.0)
GAMMA_VALUES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
GRID = tuple(itertools.product(C_VALUES, GAMMA_VALUES))


@dataclass(frozen=True)
class TunedSvm:
    answers: Answers  # for the new rows
    on_folds: Answers  # for each row of a fold, by the SVM that did not train on that fold
    fold_labels: IntArray  # those rows' true classes


def tuned_svm(x: FloatArray, y: IntArray, fold: IntArray, new_x: FloatArray) -> TunedSvm:
    """Tune and train on x[row, coordinate], and answer for new_x. Rows of fold −1 always train."""
    left_out = [out for n in np.unique(fold[fold >= 0]) if not (out := fold == n).all()]
    rows = np.concatenate([np.zeros(0, np.intp), *map(np.flatnonzero, left_out)])
    # The solver's rounding depends on which class is positive, and rows that are held out may have
    # had a say in that. So the classes are numbered down from the first row's.
    classes = y[np.sort(np.unique(y, return_index=True)[1])[::-1]]
    codes = np.argmax(y[:, None] == classes, axis=1)

    def trained(pair: tuple[float, float], kept: BoolArray | slice, new: FloatArray) -> Answers:
        return _trained(x[kept], codes[kept], classes, pair, new)

    def cross_validated(pair: tuple[float, float]) -> Answers:
        parts = [trained(pair, ~out, x[out]) for out in left_out]
        labels = np.concatenate([y[:0], *(part.labels for part in parts)])
        return Answers(labels, {}, np.concatenate([y[:0], *(part.ranks for part in parts)]))

    on_folds = {pair: cross_validated(pair) for pair in GRID}
    best = min(GRID, key=lambda pair: int((on_folds[pair].labels != y[rows]).sum()))
    return TunedSvm(trained(best, slice(None), new_x), on_folds[best], y[rows])


def _trained(
    x: FloatArray, codes: IntArray, classes: IntArray, pair: tuple[float, float], new_x: FloatArray
) -> Answers:
    from sklearn import config_context
    from sklearn.svm import SVC

    figures = {"C": pair[0], "gamma": pair[1], "size": 0}
    if (codes == codes[0]).all():
        return Answers(np.full(len(new_x), classes[codes[0]]), figures)
    # On a few hundred rows, the checks would take as long as the training.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=pair[0], gamma=pair[1]).fit(x, codes)
        figures["size"] = len(svm.support_)
        if len(classes) > 2:
            return Answers(classes[svm.predict(new_x)], figures)
        margins = svm.decision_function(new_x)
    # On a margin of 0, libsvm gives the second class.
    labels = classes[(margins >= 0).astype(np.intp)]
    return Answers(labels, figures, margins if classes[1] > classes[0] else -margins)


def seconds_to_tune(rows: int, coordinates: int, folds: int) -> float:
    """A guess at the CPU time of `tuned_svm`."""
    return len(GRID) * folds * (1e-3 + rows**2 * (1.5e-8 + 3e-10 * coordinates))


def bytes_to_tune(rows: int, coordinates: int) -> int:
    """A guess at the memory: scikit-learn's cache of kernel values, and copies of the rows."""
    return min(4 * rows**2, 200 * 2**20) + 4 * 8 * rows * coordinates
