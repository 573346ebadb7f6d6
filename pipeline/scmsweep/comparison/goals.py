"""What a comparison measures on the test rows for each class, and for its runs' goal."""

import pandas as pd

from scmlearn.certificates.goals import Goal


def goal_of(results: pd.DataFrame) -> Goal:
    given = results.filter(list(Goal.model_fields)).tail(1).dropna(axis="columns")
    return Goal.model_validate(next(iter(given.to_dict("records")), {}))


def class_error_rates(results: pd.DataFrame) -> pd.DataFrame:
    """Columns for the summary. They are NaN with more than two classes."""
    if "test_positives" not in results:  # format version 1
        return results[[]]
    negatives = results["test_rows"] - results["test_positives"]
    return pd.DataFrame(
        {
            "false_negative_rate": results["test_false_negatives"] / results["test_positives"],
            "false_positive_rate": results["test_false_positives"] / negatives,
        }
    )


def goal_measures(results: pd.DataFrame) -> pd.DataFrame:
    """Columns for the summary, with a value for each row of the results. None but for a cut-off."""
    if not (goal := goal_of(results)) or goal.risk:
        return results[[]]
    misses, alarms = results["test_false_negatives"], results["test_false_positives"]
    positives, rows = results["test_positives"], results["test_rows"]
    # Dividing the counts that are right keeps 9 of 10 exactly equal to 0.9.
    rates = {
        "sensitivity": (positives - misses) / positives,
        "specificity": (rows - positives - alarms) / (rows - positives),
    }
    if (cost := goal.false_negative_cost) is not None:
        own = {"cost": (alarms + cost * misses) / rows, "cost_bound": results["goal_bound"]}
    else:
        guarded, free = reversed(rates) if goal.min_specificity else rates
        own = {
            "below_goal": (rates[guarded] < goal.least_rate).where(rates[guarded].notna()),
            f"least_{free}": 1 - results["goal_bound"],
        }
    return pd.DataFrame(rates | own).astype(float)
