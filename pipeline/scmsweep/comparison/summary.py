"""Each method's means over the splits."""

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import FloatArray
from scmsweep.comparison.measures import MEASURES, Measure, measured, measures_of
from scmsweep.comparison.methods import ALL_DATASETS, size_column

_DECIMALS = {"size": 1, "cpu_seconds": 2}  # other columns have 4


def summarise(results: pd.DataFrame) -> pd.DataFrame:
    table = means(measured(results)).drop(columns="ranking_error", errors="ignore")
    for name in measures_of(table):
        table[name] = rounded(table[name].to_numpy(), MEASURES[name], _DECIMALS.get(name, 4))
    return table.round({"error_sd": 4})


def means(rows: pd.DataFrame) -> pd.DataFrame:
    """Of rows from `measured`. `splits` counts them, if a data set's methods differ in that."""
    measures, keys = measures_of(rows), [*size_column(rows), "method"]
    splits = rows.groupby(["dataset", *keys], sort=False)
    table = splits[measures].mean()
    table.insert(1, "error_sd", splits["error_rate"].std())
    if (splits.size().groupby("dataset").nunique() > 1).any():
        table["splits"] = splits.size().astype("Int64")
    table = table.reset_index()
    if (datasets := rows["dataset"].nunique()) > 1:
        # A mean that left out some data sets could flatter a method, or its certificate.
        everywhere = table[table.groupby(keys)["dataset"].transform("size") == datasets]
        overall = everywhere.groupby(keys, sort=False)[measures].agg(_mean_of_all)
        table = pd.concat([table, overall.reset_index().assign(dataset=ALL_DATASETS)])
    return table.reset_index(drop=True)


def rounded(values: FloatArray, measure: Measure, decimals: int) -> FloatArray:
    if not measure.is_bound:
        return values.round(decimals)
    outwards = np.ceil if measure.best == "min" else np.floor
    return np.asarray(outwards((values * 10**decimals).round(6)) / 10**decimals)


def majority_column(table: pd.DataFrame) -> str:
    """The error that a certificate must beat. Format version 2 has only the training error."""
    tested = "majority_test_error" in table and table["majority_test_error"].notna().all()
    return "majority_test_error" if tested else "majority_error"


def no_better_than_majority(summary: pd.DataFrame) -> "pd.Series[bool]":
    """Where a certificate does not beat always guessing the training rows' commonest class."""
    figures = summary.reindex(columns=["certificate", majority_column(summary)])
    return figures["certificate"] >= figures[majority_column(summary)]


def _mean_of_all(values: "pd.Series[float]") -> float:
    return values.mean(skipna=False)
