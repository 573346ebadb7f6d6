"""Whether new rows fall into bands as training's rows did. Each side is a count for each band."""

import numpy as np
from scipy.special import chdtrc, xlogy

from scmlearn.basics.arrays import IntArray


def stability_index(trained: IntArray, new: IntArray) -> float:
    """The population stability index, Σ (q − p) · ln(q / p), over the bands that have any row.

    A band that is empty on one side counts as half a row there.
    """
    counts = np.maximum(_table(trained, new), 0.5)
    p, q = counts / counts.sum(axis=1, keepdims=True)
    return float(((q - p) * np.log(q / p)).sum())


def chance_of_shift(trained: IntArray, new: IntArray) -> float:
    """The p-value of the likelihood-ratio test (the G-test) that both have one source."""
    table = _table(trained, new)
    if table.shape[1] < 2:
        return 1.0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
    return float(chdtrc(table.shape[1] - 1, max(2 * xlogy(table, table / expected).sum(), 0.0)))


def _table(trained: IntArray, new: IntArray) -> IntArray:
    return np.array([trained, new])[:, trained + new > 0]
