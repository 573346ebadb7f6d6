"""How a comparison names the things that it compares."""

import pandas as pd

BEST = "best"  # the `learner` of the winner among all learners
BASELINE = "baseline"  # the `selector` of a baseline, whose name is its `learner`
ALL_DATASETS = "(all)"  # the `dataset` of a mean over the data sets


def method_name(learner: str, selector: str) -> str:
    return learner if selector == BASELINE else f"{learner}/{selector}"


def with_methods(results: pd.DataFrame) -> pd.DataFrame:
    """With `method` and `error_rate`. The best of a single learner only repeats it, and goes."""
    if results["learner"][results["selector"] != BASELINE].nunique() == 2:
        results = results[results["learner"] != BEST]
    return results.assign(
        method=list(map(method_name, results["learner"], results["selector"])),
        error_rate=results["test_errors"] / results["test_rows"],
    )


def overall_learner(rows: pd.DataFrame) -> str:
    """The `learner` that stands for the whole sweep, among rows from `with_methods`."""
    learners = list(rows["learner"][rows["selector"] != BASELINE].unique())
    return BEST if BEST in learners else str(learners[0])


def size_column(results: pd.DataFrame) -> list[str]:
    """["train_rows"] if some data set has several sizes, which tables must then keep apart."""
    return ["train_rows"] if results.groupby("dataset")["train_rows"].nunique().max() > 1 else []


def of_single_learners(methods: "pd.Series[str]") -> "pd.Series[bool]":
    """Which methods are one learner's winners, where there are overall winners to lead with."""
    overall = methods.str.startswith(f"{BEST}/")
    return methods.str.contains("/") & ~overall & bool(overall.any())
