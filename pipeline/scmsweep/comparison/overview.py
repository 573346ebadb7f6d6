"""What the terminal shows of a comparison: a screen or two, however many data sets it has."""

from collections.abc import Iterator

import pandas as pd
from tabulate import tabulate

from scmsweep.comparison.exports import as_text, written_columns
from scmsweep.comparison.measures import FEWEST_ERRORS, MEASURES, Aim, aim_of, measured
from scmsweep.comparison.methods import (
    ALL_DATASETS,
    at_largest_size,
    of_own_selectors,
    of_single_learners,
    shown_name,
)
from scmsweep.comparison.results import RESULTS, Comparison
from scmsweep.text.escaping import for_terminal

SCORES = ["score", "score_gap", "score_exceeded"]
CLASS_ERRORS = ["false_negative_rate", "false_positive_rate"]


def overview(comparison: Comparison) -> list[str]:
    aim, summary = aim_of(comparison.results), comparison.summary()
    rivals = aim.rivals(measured(comparison.results))["method"]
    means = _overall(summary)
    single = of_single_learners(means["method"])
    paragraphs = [
        *([comparison.table(to="text")] if summary["dataset"].nunique() > 1 else []),
        _headed(f"Means over the splits{_scope(means)}", main_columns(means[~single], aim)),
        _scores(at_largest_size(means[~single])),
        _each_learner(at_largest_size(means[single & means["method"].isin(rivals)]), aim),
        _differences(at_largest_size(_overall(comparison.differences())), aim),
        *_caveats(comparison.results),
        f"{comparison.path} holds {RESULTS}, the table for a paper as table.tex and .md, and "
        "each data set's summary and differences as .csv, .md and .tex.",
    ]
    return [line for text in paragraphs if text for line in ("", *text.splitlines())]


def main_columns(means: pd.DataFrame, aim: Aim) -> pd.DataFrame:
    """The summary without the columns that have tables of their own, or say little of the aim."""
    beside_aim = [] if aim == FEWEST_ERRORS else ["error_sd", "regret_rate"]
    return means.drop(columns=[*SCORES, *CLASS_ERRORS, *beside_aim], errors="ignore")


def score_columns(means: pd.DataFrame) -> pd.DataFrame:
    """The user's selectors beside the built-in bounds. No rows, if there is none of the user's."""
    if not of_own_selectors(means["method"]).any():
        return means.iloc[:0]
    kept = ["dataset", "train_rows", "method", "error_rate", *SCORES]
    return means.dropna(subset="score_gap").filter(kept)


def _overall(table: pd.DataFrame) -> pd.DataFrame:
    """The rows for the mean over the data sets, if there are any."""
    overall = table["dataset"] == ALL_DATASETS
    return table[overall] if overall.any() else table


def _scope(table: pd.DataFrame) -> str:
    return " and the data sets" if (table["dataset"] == ALL_DATASETS).any() else ""


def _headed(heading: str, table: pd.DataFrame) -> str:
    if table["dataset"].nunique() == 1:
        table = table.drop(columns="dataset")
    return f"{heading}:\n{as_text(table)}" if len(table) else ""


def _scores(means: pd.DataFrame) -> str:
    return _headed("The winners' scores, taken as bounds on the error", score_columns(means))


def _each_learner(means: pd.DataFrame, aim: Aim) -> str:
    """Learners by selectors."""
    if means["dataset"].nunique() != 1:
        return ""
    columns = written_columns(means[[aim.measure, aim.promise]])
    promises = columns.get(MEASURES[aim.promise].heading, [""] * len(means))
    lines: dict[str, dict[str, str]] = {}
    for method, value, promise in zip(
        means["method"], columns[MEASURES[aim.measure].heading], promises, strict=True
    ):
        learner, _, selector = for_terminal(shown_name(method)).partition("/")
        line = lines.setdefault(learner, {"learner": learner})
        line[f"by {selector}"] = f"{value} ({promise})" if promise else value
    sides = ["left", *["right"] * len({key for line in lines.values() for key in line})]
    table = tabulate(list(lines.values()), "keys", disable_numparse=True, colalign=sides[:-1])
    size = f", with {means['train_rows'].iloc[0]:,} rows" if "train_rows" in means else ""
    words = [MEASURES[name].heading for name in (aim.measure, aim.promise)]
    return f"Each learner's {words[0]} (and {words[1]}){size}:\n{table}"


def _differences(differences: pd.DataFrame, aim: Aim) -> str:
    loss = MEASURES[aim.loss].heading
    interval = ", with a 95% interval"
    if differences["low"].isna().all():
        interval = ". An interval needs 2 or more random splits"
    heading = f"{loss[0].upper()}{loss[1:]} less the baseline's (below 0 is better){interval}"
    if differences.empty:
        return ""
    return _headed(heading, differences[~of_single_learners(differences["method"])])


def _caveats(results: pd.DataFrame) -> Iterator[str]:
    for_goal = results["pursues_goal"].eq(True)
    if for_goal.any():
        yield (
            "The selector goal and the baselines pursue the goal, so their overall error is not "
            "certified."
        )
    if (results["winner"].notna() & results["certificate"].isna() & ~for_goal).any():
        yield (
            'With scaling "train" or data.columns_from_rows, classifiers on all the rows are not '
            "certified."
        )
