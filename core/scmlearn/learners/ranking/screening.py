"""Of many columns, keep those that say most by themselves."""

from collections.abc import Collection

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.learners.conditions import Bins
from scmlearn.learners.ranking.algebra import coarse_log

MOST_COLUMNS, FEWEST_COLUMNS = 100, 10
QUANTILES = 6


def screened(
    rows: RawRows, labels: IntArray, preprocessing: Preprocessing, include: Collection[str]
) -> list[int]:
    """The places of the columns to search, in rising order.

    The best of very many columns look useful by chance, and the teacher would believe them. So the
    more there are, the fewer are kept without a gain that chance would hardly give to any.
    """
    width = len(rows.names)
    if width <= MOST_COLUMNS:
        return list(range(width))
    bins = Bins.of(rows, preprocessing, QUANTILES)
    features = zip(bins.codes, preprocessing.categorical, strict=True)
    gains = np.array([_gain(codes, labels, is_text) for codes, is_text in features])
    gains[[name in include for name in rows.names]] = np.inf
    proven = int((gains > coarse_log(width)).sum())
    count = max(min(proven, MOST_COLUMNS), MOST_COLUMNS**2 // width, FEWEST_COLUMNS, len(include))
    return sorted(np.argsort(-gains, kind="stable")[:count].tolist())


def _gain(codes: IntArray, labels: IntArray, is_text: bool) -> float:
    """The log loss that the best cut, or the best single bin, saves by the score test."""
    rows, rate = len(labels), (int(labels.sum()) + 0.5) / (len(labels) + 1)
    sizes, residuals = np.bincount(codes), np.bincount(codes, labels - rate)
    if not is_text:
        sizes = np.append(sizes, np.cumsum(sizes))
        residuals = np.append(residuals, np.cumsum(residuals))
    information = rate * (1 - rate) * sizes * (rows - sizes) / rows
    return float((residuals * residuals / (information + 1)).max() / 2)
