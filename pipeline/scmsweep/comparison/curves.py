"""Learning curves: each leading method's means at each number of training rows."""

import math
from collections import defaultdict

import pandas as pd

from scmsweep.comparison.intervals import Interval, OverSplits, interval
from scmsweep.comparison.measures import MEASURES, aim_of, measured, measures_of
from scmsweep.comparison.methods import ALL_DATASETS, of_single_learners

_COLUMNS = ["dataset", "method", "measure", "train_rows", *Interval._fields]


def learning_curves(results: pd.DataFrame) -> pd.DataFrame:
    """The overall winners and the baselines. `measure` is a column of the summary."""
    rows, aim = measured(results), aim_of(results)
    datasets = rows["dataset"].nunique()
    rows = rows[~of_single_learners(rows["method"])]
    table, across = [], defaultdict(list)
    for (dataset, method, size), splits in rows.groupby(
        ["dataset", "method", "train_rows"], sort=False
    ):
        for measure in measures_of(rows):
            on_training_rows = MEASURES[measure].is_bound or measure == "score"
            values = OverSplits.of(
                splits[measure].to_numpy(),
                splits,
                "train_rows" if on_training_rows else "test_rows",
            )
            table.append((dataset, method, measure, size, *interval([values], *_ends(measure))))
            across[method, measure, size].append(values)
    table += [
        (ALL_DATASETS, *point, *interval(each, *_ends(point[1])))
        for point, each in across.items()
        if len(each) == datasets > 1
    ]
    curves = pd.DataFrame(table, columns=_COLUMNS).dropna(subset="mean")
    pursued = curves["method"].isin(aim.rivals(rows)["method"])
    return curves[pursued | (curves["measure"] != aim.measure)]


def _ends(measure: str) -> tuple[float, float]:
    return (0, 1) if MEASURES[measure].form.endswith("%") else (-math.inf, math.inf)
