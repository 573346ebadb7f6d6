"""Warn of a column from which the label can all but be read off."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmsweep.reading.columns.features import Values
from scmsweep.reading.labels.classes import class_key
from scmsweep.reading.survey import Survey
from scmsweep.text.phrases import listed, quoted, setting

Codes = NDArray[np.intp]

_MOST_COPY_VALUES = 10
# A leak errs on at most this share of the rows that are outside the commonest class.
_TOLERANCE = 0.02
_GLANCE_ROWS = 300  # of each class
_FALSE_ALARMS = 0.01  # the chance that some column of pure noise is split so well


@dataclass(frozen=True)
class _Rule:
    errors: int
    thresholds: tuple[float, ...] = ()


def label_leaks(found: Survey) -> Iterator[str]:
    """Columns whose few values, or whose bands between thresholds, each hold one class."""
    features, labels, positives = found.features.values, found.labels, found.options.positives
    if labels is None:
        return
    classes = labels.codes.astype(np.intp)
    if positives:
        chosen = [class_key(name) in map(class_key, positives) for name in labels.categories]
        classes = np.array(chosen, np.intp)[classes]
    counts, rows = np.bincount(classes), len(classes)
    allowed = int(_TOLERANCE * (rows - counts.max()))
    most_values = min(max(_MOST_COPY_VALUES, 2 * len(labels.categories)), max(2, rows // 10))
    # A few rows of each class dismiss nearly every column, so that few are sorted whole.
    glance = np.concatenate([_spread(np.flatnonzero(classes == c)) for c in range(len(counts))])
    allowed_in_glance = min(allowed, len(glance) // 8)
    for name, values in features.items():
        if _best_rule(values[glance], classes[glance], most_values).errors > allowed_in_glance:
            continue
        rule = _best_rule(values, classes, most_values)
        if rule.errors <= allowed and not _may_be_chance(rule, counts, len(features)):
            cuts = listed([f"{threshold:.8g}" for threshold in rule.thresholds])
            split = f", when it is cut at {cuts}" if cuts else ""
            yield (
                f"The column {quoted(name)} gives away the label in {rows - rule.errors:,} of "
                f"{rows:,} rows{split}. If it is not known before the outcome is, the model "
                f"will be useless: leave it out with {setting('drop', [name])}."
            )


def _spread(rows: Codes) -> Codes:
    return rows[:: math.ceil(len(rows) / _GLANCE_ROWS)]


def _best_rule(values: Values, classes: Codes, most_values: int) -> _Rule:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    if len(distinct) <= most_values:
        return _Rule(_errors_of_majorities(codes, classes))
    if isinstance(values, pd.Categorical):
        # One value, or a gap, may mark one class, whatever the other class has.
        rarer = np.argsort(-np.bincount(codes), kind="stable")[most_values - 1 :]
        pooled = np.isin(codes, rarer) & np.asarray(values != "")
        return _Rule(_errors_of_majorities(np.where(pooled, len(distinct), codes), classes))
    # One threshold between each two classes that are neighbours in the order of their medians.
    absent = np.isnan(values)
    by_class = [np.sort(values[~absent & (classes == c)]) for c in range(classes.max() + 1)]
    ordered = sorted(filter(len, by_class), key=lambda ascending: ascending[len(ascending) // 2])
    thresholds = sorted(_best_threshold(low, high) for low, high in pairwise(ordered))
    bands = np.where(absent, len(thresholds) + 1, np.searchsorted(thresholds, values))
    return _Rule(_errors_of_majorities(bands, classes), tuple(thresholds))


def _best_threshold(low: NDArray[np.float64], high: NDArray[np.float64]) -> float:
    """The value of `low` that best keeps it at or below, and `high` above. Both are sorted."""
    right = np.searchsorted(low, low, "right") - np.searchsorted(high, low, "right")
    return float(low[np.argmax(right)])


def _errors_of_majorities(groups: Codes, classes: Codes) -> int:
    width = int(classes.max()) + 1
    joint = np.bincount(groups * width + classes, minlength=(groups.max() + 1) * width)
    return len(classes) - int(joint.reshape(-1, width).max(axis=1).sum())


def _may_be_chance(rule: _Rule, counts: Codes, columns: int) -> bool:
    """Whether noise would fall into bands as well: in a few rows, or in one of many columns."""
    if not rule.thresholds:
        return False
    rows, classes = int(counts.sum()), len(counts)
    log_orders = math.lgamma(rows + 1) - sum(math.lgamma(count + 1) for count in counts)
    log_fitting = math.lgamma(classes + 1) + rule.errors * math.log(rows * classes)
    return log_fitting - log_orders > math.log(_FALSE_ALARMS / columns)
