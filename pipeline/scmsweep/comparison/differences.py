"""Paired differences between methods' test losses: their error rates, or those of a goal."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from scmsweep.comparison.intervals import OverSplits, interval
from scmsweep.comparison.measures import FEWEST_ERRORS, Aim, aim_of, measured
from scmsweep.comparison.methods import (
    ALL_DATASETS,
    BASELINE,
    method_name,
    overall_learner,
    size_column,
)
from scmsweep.configuration.checking import unknown
from scmsweep.errors import InputError

_COLUMNS = ["method", "baseline", "difference", "low", "high", "wins", "ties", "losses"]


def paired_differences(results: pd.DataFrame, baseline: str | None = None) -> pd.DataFrame:
    rows, aim = measured(results), aim_of(results)
    pairs = _usual_pairs(aim.rivals(rows)) if baseline is None else _against(baseline, rows)
    keys = ["dataset", *size_column(rows)]
    table, across = [], defaultdict(list)
    for (dataset, *size), its_rows in rows.groupby(keys, sort=False):
        losses = its_rows.pivot(index="repeat", columns="method", values=aim.loss)
        for pair in (pair for pair in pairs if set(pair) <= set(losses)):
            if len(differences := (losses[pair[0]] - losses[pair[1]]).dropna()):
                paired = OverSplits.of(differences.to_numpy(), its_rows)
                table.append((dataset, *size, *pair, *_estimate([paired], aim)))
                across[*size, *pair].append(paired)
    table += [
        (ALL_DATASETS, *key, *_estimate(each, aim))
        for key, each in across.items()
        if len(each) == rows["dataset"].nunique() > 1
    ]
    frame = pd.DataFrame(table, columns=[*keys, *_COLUMNS])
    return frame if aim == FEWEST_ERRORS else frame.assign(measure=aim.loss)


def _estimate(datasets: Sequence[OverSplits], aim: Aim) -> list[float]:
    """The mean difference and its interval, then the splits won, tied and lost."""
    signs = np.sign(np.concatenate([each.values for each in datasets]))
    counts = [int((signs == sign).sum()) for sign in (-1, 0, 1)]
    return [*interval(datasets, -aim.worst_loss, aim.worst_loss), *counts]


def _usual_pairs(rows: pd.DataFrame) -> list[tuple[str, str]]:
    """Each selector against CV (or else the first), and the overall winners against baselines."""
    swept = rows[rows["selector"] != BASELINE]
    learners, selectors = list(swept["learner"].unique()), list(swept["selector"].unique())
    reference = "cv" if "cv" in selectors else next(iter(selectors), "")
    pairs = [
        (method_name(learner, selector), method_name(learner, reference))
        for learner in learners
        for selector in selectors
        if selector != reference
    ]
    overall = overall_learner(rows)
    baselines = rows["method"][rows["selector"] == BASELINE].unique()
    return pairs + [(method_name(overall, s), name) for s in selectors for name in baselines]


def _against(baseline: str, rows: pd.DataFrame) -> list[tuple[str, str]]:
    methods = list(rows["method"].unique())
    if baseline not in methods:
        raise InputError(unknown("method", baseline, methods))
    return [(method, baseline) for method in methods if method != baseline]
