"""Learning curves: each leading method's means at each number of training rows."""

from collections import defaultdict

import pandas as pd

from scmsweep.comparison.intervals import Interval, OverSplits, interval
from scmsweep.comparison.methods import ALL_DATASETS, BASELINE, overall_learner, with_methods

_COLUMNS = ["dataset", "method", "measure", "train_rows", *Interval._fields]


def learning_curves(results: pd.DataFrame) -> pd.DataFrame:
    """The overall winners and the baselines. `measure` is a column of the summary."""
    rows = with_methods(results)
    datasets = rows["dataset"].nunique()
    rows = rows[(rows["learner"] == overall_learner(rows)) | (rows["selector"] == BASELINE)]
    table, across = [], defaultdict(list)
    for (dataset, method, size), splits in rows.groupby(
        ["dataset", "method", "train_rows"], sort=False
    ):
        measures = {
            "error_rate": OverSplits.of(splits["error_rate"].to_numpy(), splits),
            "certificate": OverSplits.of(
                splits["certificate"].to_numpy(float), splits, "train_rows"
            ),
        }
        measures["majority_error"] = OverSplits.of(splits["majority_error"].to_numpy(), splits)
        for measure, values in measures.items():
            table.append((dataset, method, measure, size, *interval([values])))
            across[method, measure, size].append(values)
    table += [
        (ALL_DATASETS, *point, *interval(each))
        for point, each in across.items()
        if len(each) == datasets > 1
    ]
    return pd.DataFrame(table, columns=_COLUMNS).dropna(subset="mean")
