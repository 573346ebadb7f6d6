"""What is measured on each split, and which of those measures a comparison is about."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from scmsweep.comparison.goals import class_error_rates, goal_measures, goal_of
from scmsweep.comparison.methods import BASELINE, is_own_selector, with_methods

# The selectors whose score is a bound on the error rate. One of the user's is taken to be so.
_BOUNDING_SELECTORS = ("certificate", "bound", "first-rise")


@dataclass(frozen=True)
class Measure:
    heading: str
    form: str  # how a value is written, for `format`
    best: Literal["min", "max"] = "min"
    is_bound: bool = False  # if so, it is rounded away from the best, so that it stays one


MEASURES = {
    "error_rate": Measure("test error", ".2%"),
    "certificate": Measure("certificate", ".2%", is_bound=True),
    "size": Measure("size", ".1f"),
    "regret_rate": Measure("regret", ".2%"),
    "cpu_seconds": Measure("CPU s", ".2f"),
    "majority_error": Measure("majority's training error", ".2%"),
    "sensitivity": Measure("sensitivity", ".2%", "max"),
    "specificity": Measure("specificity", ".2%", "max"),
    "below_goal": Measure("splits below goal", ".0%"),
    "least_sensitivity": Measure("promised sensitivity", ".2%", "max", is_bound=True),
    "least_specificity": Measure("promised specificity", ".2%", "max", is_bound=True),
    "cost": Measure("cost", ".4f"),
    "cost_bound": Measure("promised cost", ".4f", is_bound=True),
    "test_auc": Measure("test AUC", ".4f", "max"),
    "auc_bound": Measure("certified AUC", ".4f", "max", is_bound=True),
    "skill": Measure("skill", ".4f", "max"),
    "ranking_error": Measure("1 − test AUC", ".4f"),
    "majority_test_error": Measure("majority's test error", ".2%"),
    "false_negative_rate": Measure("false-negative rate", ".2%"),
    "false_positive_rate": Measure("false-positive rate", ".2%"),
    "score": Measure("score", ".4f"),
    "score_gap": Measure("score less test error", "+.4f"),
    "score_exceeded": Measure("splits with test error above score", ".0%"),
}


def measured(results: pd.DataFrame) -> pd.DataFrame:
    """The results with `method`, and with each of the `MEASURES` that they have the counts for."""
    rows = with_methods(results)
    rows = pd.concat([rows, class_error_rates(rows), goal_measures(rows), _gaps(rows)], axis=1)
    if "regret" in rows:
        rows["regret_rate"] = rows["regret"] / rows["test_rows"]
    if "test_auc" in rows:
        rows["ranking_error"] = 1 - rows["test_auc"]
    return rows.astype(dict.fromkeys(measures_of(rows), float))


def measures_of(table: pd.DataFrame) -> list[str]:
    return [name for name in MEASURES if name in table]


def _gaps(rows: pd.DataFrame) -> pd.DataFrame:
    if "score" not in rows:
        return rows[[]]
    bounds = [
        is_own_selector(each) or each.partition(":")[0] in _BOUNDING_SELECTORS
        for each in rows["selector"]
    ]
    gap = (rows["score"].astype(float) - rows["error_rate"]).where(np.array(bounds, np.bool_))
    return pd.DataFrame({"score_gap": gap, "score_exceeded": (gap < 0).where(gap.notna())})


@dataclass(frozen=True)
class Aim:
    """What the methods compete for. The names are those of `MEASURES`."""

    measure: str  # on the test rows, as people quote it
    loss: str  # the same, such that lower is better
    promise: str  # the bound on it
    worst_loss: float = 1.0

    def rivals(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows of the methods that pursue this aim."""
        return rows if self == FEWEST_ERRORS else rows[rows["pursues_goal"].eq(True)]


FEWEST_ERRORS = Aim("error_rate", "error_rate", "certificate")
RANKING = Aim("test_auc", "ranking_error", "auc_bound")


def aim_of(results: pd.DataFrame) -> Aim:
    """The goal, if a selector pursues it. In results of format version 2 no baseline did."""
    swept = results[results["selector"] != BASELINE]
    if "pursues_goal" not in swept or not swept["pursues_goal"].any():
        return FEWEST_ERRORS
    goal = goal_of(results)
    if goal.risk:
        return RANKING
    if goal.false_negative_cost is not None:
        return Aim("cost", "cost", "cost_bound", max(goal.false_negative_cost, 1.0))
    if goal.min_sensitivity is not None:
        return Aim("specificity", "false_positive_rate", "least_specificity")
    return Aim("sensitivity", "false_negative_rate", "least_sensitivity")
