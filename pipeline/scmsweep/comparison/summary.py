"""Each method's means over the splits."""

import numpy as np
import pandas as pd

from scmsweep.comparison.methods import ALL_DATASETS, size_column, with_methods

_DECIMALS = {
    "error_rate": 4,
    "error_sd": 4,
    "size": 1,
    "regret_rate": 4,
    "cpu_seconds": 2,
    "majority_error": 4,
}


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    rows = with_methods(results)
    rows["regret_rate"] = rows["regret"] / rows["test_rows"]
    measures = ["error_rate", "certificate", "size", "regret_rate", "cpu_seconds"]
    measures += list(rows.columns.intersection(["majority_error"]))  # format version 1 lacks it
    rows[measures] = rows[measures].astype(float)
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
    table["certificate"] = np.ceil((table["certificate"] * 1e4).round(6)) / 1e4
    return table.round(_DECIMALS).reset_index(drop=True)


def no_better_than_majority(summary: pd.DataFrame) -> "pd.Series[bool]":
    """Where a certificate does not beat always guessing the training rows' commonest class."""
    figures = summary.reindex(columns=["certificate", "majority_error"])
    return figures["certificate"] >= figures["majority_error"]


def _mean_of_all(values: "pd.Series[float]") -> float:
    return values.mean(skipna=False)
