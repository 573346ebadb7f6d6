"""How a comparison names the things that it compares."""

import pandas as pd

from scmlearn.learners import LEARNERS
from scmlearn.search.selectors import named_selector
from scmsweep.errors import InputError

BEST = "best"  # the `learner` of the winner among all learners
BASELINE = "baseline"  # the `selector` of a baseline, whose name is its `learner`
MAJORITY = "majority"  # the baseline that always gives one class
ALL_DATASETS = "(all)"  # the `dataset` of a mean over the data sets


def method_name(learner: str, selector: str) -> str:
    return learner if selector == BASELINE else f"{learner}/{selector}"


def shown_name(method: str) -> str:
    """A function of a script or a notebook needs no module's name in a table for people."""
    return method.replace("/__main__:", "/")


def require_usable_name(kind: str, name: object) -> None:
    if not isinstance(name, str) or not 0 < len(name) <= 100 or "/" in name:
        raise InputError(f"a {kind}'s name is 1 to 100 characters with no /, and not {name!r}.")


def is_own_selector(selector: str) -> bool:
    try:
        return selector != BASELINE and named_selector(selector) is None
    except ValueError:  # a built-in one, with a bound that this version lacks
        return False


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
    return str(next((each for each in rows["learner"] if each == BEST), rows["learner"].iloc[0]))


def of_single_learners(methods: "pd.Series[str]") -> "pd.Series[bool]":
    """Which methods are one learner's winners, where there are overall winners to lead with."""
    overall = methods.str.startswith(f"{BEST}/")
    return methods.str.contains("/") & ~overall & bool(overall.any())


def of_own_selectors(methods: "pd.Series[str]") -> "pd.Series[bool]":
    selectors = (method.partition("/")[2] or BASELINE for method in methods)
    return pd.Series(list(map(is_own_selector, selectors)), methods.index, bool)


def authors_word(results: pd.DataFrame) -> list[str]:
    """A sentence to go with these results' bounds, if an outside learner has won any of them."""
    winners = results["winner"].dropna().unique() if "winner" in results else ()
    outside = " or ".join(name for name in winners if name not in LEARNERS)
    return [f"Where {outside} wins, the bound rests on its author's word."] if outside else []


def size_column(results: pd.DataFrame) -> list[str]:
    """["train_rows"] if some data set has several sizes, which tables must then keep apart."""
    return ["train_rows"] if results.groupby("dataset")["train_rows"].nunique().max() > 1 else []


def at_largest_size(table: pd.DataFrame) -> pd.DataFrame:
    """Each data set's rows at the end of its learning curve, or all of them if it has none."""
    if "train_rows" not in table:
        return table
    return table[table["train_rows"] == table.groupby("dataset")["train_rows"].transform("max")]
