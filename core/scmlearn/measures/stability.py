"""Whether new rows fall into bands as training's rows did. Each side is a count for each band."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.special import chdtrc, xlogy


def stability_index(trained: IntArray, new: IntArray) -> float:
    """The population stability index, Σ (q − p) · ln(q / p), over the bands that have any row.

    A band that is empty on one side counts as half a row there.
    """
    counts = np.maximum(_table(trained, new), 0.5)
    p, q = counts / counts.sum(axis=1, keepdims=True)
    return float(((q - p) * np.log(q / p)).sum())


def chance_of_shift(trained: IntArray, new: IntArray) -> float:
    """The p-value of the G-test that both have one source, with Williams's (1976) correction."""
    table = _table(trained, new)
    if not (freedom := table.shape[1] - 1):
        return 1.0
    sides, bands, rows = table.sum(axis=1), table.sum(axis=0), table.sum()
    statistic = max(2 * xlogy(table, table / np.outer(sides, bands / rows)).sum(), 0.0)
    excess = ((rows / sides).sum() - 1) * ((rows / bands).sum() - 1) / (6 * rows * freedom)
    return float(chdtrc(freedom, statistic / (1 + excess)))


def _table(trained: IntArray, new: IntArray) -> IntArray:
    return np.array([trained, new])[:, trained + new > 0]
