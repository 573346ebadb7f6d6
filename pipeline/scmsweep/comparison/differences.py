"""Paired differences between methods, with intervals that allow for overlapping splits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from scmlearn.basics.arrays import FloatArray
from scmsweep.comparison.methods import ALL_DATASETS, BASELINE, BEST, method_name, with_methods
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError

CONFIDENCE = 0.95
COLUMNS = ["dataset", "method", "baseline", "difference", "low", "high", "wins", "ties", "losses"]


@dataclass(frozen=True)
class _Paired:
    """One method's error rate less another's, on each split of one data set."""

    differences: FloatArray
    variance: float  # of their mean; NaN if these splits cannot tell it


def paired_differences(results: pd.DataFrame, baseline: str | None = None) -> pd.DataFrame:
    rows = with_methods(results)
    pairs = _usual_pairs(rows) if baseline is None else _against(baseline, rows)
    found: dict[tuple[str, str], list[_Paired]] = {pair: [] for pair in pairs}
    table = []
    for dataset, its_rows in rows.groupby("dataset", sort=False):
        rates = its_rows.pivot(index="repeat", columns="method", values="error_rate")
        for pair in (pair for pair in pairs if set(pair) <= set(rates)):
            differences = (rates[pair[0]] - rates[pair[1]]).dropna().to_numpy()
            found[pair].append(_Paired(differences, _variance(differences, its_rows)))
            table.append((dataset, *pair, *_estimate(found[pair][-1:])))
    if rows["dataset"].nunique() > 1:
        table += [(ALL_DATASETS, *pair, *_estimate(each)) for pair, each in found.items() if each]
    return pd.DataFrame(table, columns=COLUMNS)


def corrected_variance(differences: FloatArray, test_rows: float, train_rows: float) -> float:
    """(1/J + n₂/n₁)·S², the corrected resampled t-test's (Nadeau and Bengio, 2003)."""
    return float((1 / len(differences) + test_rows / train_rows) * differences.var(ddof=1))


def _variance(differences: FloatArray, rows: pd.DataFrame) -> float:
    # Repeats that share one test table say nothing of how another would have turned out.
    if len(differences) < 2 or rows["fixed_test"].any():
        return math.nan
    return corrected_variance(differences, rows["test_rows"].mean(), rows["train_rows"].mean())


def _estimate(datasets: Sequence[_Paired]) -> tuple[float, float, float, int, int, int]:
    """The mean over these data sets, which are independent, with its interval and its counts."""
    mean = float(np.mean([each.differences.mean() for each in datasets]))
    variance = sum(each.variance for each in datasets)
    half_width = math.sqrt(variance) / len(datasets)
    if variance > 0:
        # Welch and Satterthwaite's degrees of freedom, which are J − 1 for one data set.
        freedom = 1 / sum((d.variance / variance) ** 2 / (len(d.differences) - 1) for d in datasets)
        half_width *= float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
    signs = np.sign(np.concatenate([each.differences for each in datasets]))
    wins, ties, losses = (int((signs == sign).sum()) for sign in (-1, 0, 1))
    return mean, mean - half_width, mean + half_width, wins, ties, losses


def _usual_pairs(rows: pd.DataFrame) -> list[tuple[str, str]]:
    """Each selector against CV (or else the first), and the overall winners against baselines."""
    swept = rows[rows["selector"] != BASELINE]
    learners, selectors = list(swept["learner"].unique()), list(swept["selector"].unique())
    reference = "cv" if "cv" in selectors else selectors[0]
    pairs = [
        (method_name(learner, selector), method_name(learner, reference))
        for learner in learners
        for selector in selectors
        if selector != reference
    ]
    overall = BEST if BEST in learners else learners[0]
    baselines = rows["method"][rows["selector"] == BASELINE].unique()
    return pairs + [(method_name(overall, s), name) for s in selectors for name in baselines]


def _against(baseline: str, rows: pd.DataFrame) -> list[tuple[str, str]]:
    methods = list(rows["method"].unique())
    if baseline not in methods:
        raise InputError(unknown("method", baseline, methods))
    return [(method, baseline) for method in methods if method != baseline]
