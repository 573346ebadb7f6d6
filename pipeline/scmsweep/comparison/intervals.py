"""Means over random splits of a table, with intervals that allow for the splits' overlap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.special import stdtrit

CONFIDENCE = 0.95


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class OverSplits:
    """One figure on each split of one data set."""

    values: FloatArray
    variance: float  # of their mean; NaN if these splits cannot tell it

    @classmethod
    def of(
        cls,
        values: FloatArray,
        results: pd.DataFrame,
        counted_on: Literal["test_rows", "train_rows"] = "test_rows",
    ) -> Self:
        """`results` are the rows of results.parquet that the values come from."""
        # Repeats that share one test table say nothing of how another would have turned out.
        if len(values) < 2 or results["fixed_test"].any():
            return cls(values, math.nan)
        rows = results.filter(["test_rows", "train_rows", "unused_rows"]).mean()
        others = rows.sum() - rows[counted_on]
        return cls(values, corrected_variance(values, rows[counted_on], others))


def corrected_variance(values: FloatArray, counted_rows: float, other_rows: float) -> float:
    """(1/J + n₂/n₁)·S², the corrected resampled t-test's (Nadeau and Bengio, 2003)."""
    return float((1 / len(values) + counted_rows / other_rows) * values.var(ddof=1))


def interval(datasets: Sequence[OverSplits], least: float, most: float) -> Interval:
    """The mean over these independent data sets. The truth lies from `least` to `most`."""
    mean = float(np.mean([each.values.mean() for each in datasets]))
    variance = sum(each.variance for each in datasets)
    half_width = math.sqrt(variance) / len(datasets)
    if variance > 0:
        # Welch and Satterthwaite's degrees of freedom, which are J − 1 for one data set.
        freedom = 1 / sum((d.variance / variance) ** 2 / (len(d.values) - 1) for d in datasets)
        half_width *= float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
    return Interval(mean, *np.clip([mean - half_width, mean + half_width], least, most).tolist())
