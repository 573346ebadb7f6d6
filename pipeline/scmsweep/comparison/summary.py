"""Each method's means over the splits."""

import numpy as np
import pandas as pd

from scmsweep.comparison.goals import goal_measures
from scmsweep.comparison.methods import ALL_DATASETS, size_column, with_methods

_DECIMALS = {"size": 1, "cpu_seconds": 2}  # other columns have 4
# A bound is rounded so that it stays one.
_ROUNDED_SAFELY = {
    **dict.fromkeys(["certificate", "cost_bound"], np.ceil),
    **dict.fromkeys(["least_sensitivity", "least_specificity"], np.floor),
}


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    rows = with_methods(results)
    rows["regret_rate"] = rows["regret"] / rows["test_rows"]
    measures = ["error_rate", "certificate", "size", "regret_rate", "cpu_seconds"]
    measures += list(rows.columns.intersection(["majority_error"]))  # format version 1 lacks it
    rows[measures] = rows[measures].astype(float)
    for_goal = goal_measures(rows)
    rows[for_goal.columns] = for_goal
    measures += list(for_goal.columns)
    keys = [*size_column(rows), "method"]
    splits = rows.groupby(["dataset", *keys], sort=False)
    table = splits[measures].mean()
    table.insert(1, "error_sd", splits["error_rate"].std())
    table = table.reset_index()
    if (datasets := rows["dataset"].nunique()) > 1:
        # A mean that left out some data sets could flatter a method, or its certificate.
        everywhere = table[table.groupby(keys)["dataset"].transform("size") == datasets]
        means = everywhere.groupby(keys, sort=False)[measures].agg(_mean_of_all)
        table = pd.concat([table, means.reset_index().assign(dataset=ALL_DATASETS)])
    for name in table.columns.intersection(list(_ROUNDED_SAFELY)):
        table[name] = _ROUNDED_SAFELY[name]((table[name] * 1e4).round(6)) / 1e4
    return table.round(dict.fromkeys(table.columns, 4) | _DECIMALS).reset_index(drop=True)


def no_better_than_majority(summary: pd.DataFrame) -> "pd.Series[bool]":
    """Where a certificate does not beat always guessing the training rows' commonest class."""
    figures = summary.reindex(columns=["certificate", "majority_error"])
    return figures["certificate"] >= figures["majority_error"]


def _mean_of_all(values: "pd.Series[float]") -> float:
    return values.mean(skipna=False)
