"""What the terminal shows of a comparison: a screen or two, however many data sets it has."""

from collections.abc import Iterator

import pandas as pd
from tabulate import tabulate

from scmsweep.comparison.exports import as_text, written_columns
from scmsweep.comparison.measures import FEWEST_ERRORS, MEASURES, RANKING, Aim, aim_of, measured
from scmsweep.comparison.methods import (
    ALL_DATASETS,
    MAJORITY,
    at_largest_size,
    authors_word,
    of_own_selectors,
    of_single_learners,
    shown_name,
)
from scmsweep.comparison.results import RESULTS, Comparison
from scmsweep.text.escaping import for_terminal

_KEYS = ["dataset", "train_rows", "method"]
_GOAL_RATES = ["sensitivity", "specificity", "below_goal"]
RANKS = ["test_auc", "auc_bound", "skill"]
SCORES = ["score", "score_gap", "score_exceeded"]
CLASS_ERRORS = ["false_negative_rate", "false_positive_rate"]


def overview(comparison: Comparison, by_class: bool = False) -> list[str]:
    """`by_class` adds each data set's two error rates."""
    aim, summary = aim_of(comparison.results), comparison.summary()
    rivals = aim.rivals(measured(comparison.results))["method"]
    means = _overall(summary)
    single = of_single_learners(means["method"])
    by_dataset = [aim.measure, aim.promise] if aim == RANKING else [aim.measure]
    by_dataset = by_dataset if summary["dataset"].nunique() > 1 else []
    brief = means.drop(columns=CLASS_ERRORS, errors="ignore")
    paragraphs = [
        *(comparison.table(each, to="text") for each in by_dataset),
        _class_errors(at_largest_size(summary)) if by_class else "",
        _headed(f"Means over the splits{_scope(means)}", main_columns(brief[~single], aim)),
        _headed("How they rank the rows", rank_columns(at_largest_size(means[~single]), aim)),
        _scores(at_largest_size(means[~single])),
        _each_learner(at_largest_size(means[single & means["method"].isin(rivals)]), aim),
        _differences(at_largest_size(_overall(comparison.differences())), aim),
        *_caveats(comparison.results, aim),
        f"{comparison.path} holds {RESULTS}, the table for a paper as table.tex and .md, and "
        "each data set's summary and differences as .csv, .md and .tex.",
    ]
    return [line for text in paragraphs if text for line in ("", *text.splitlines())]


def main_columns(means: pd.DataFrame, aim: Aim) -> pd.DataFrame:
    """The summary without the columns that have tables of their own, or say little of the aim."""
    if aim == FEWEST_ERRORS:
        return means.drop(columns=[*SCORES, *RANKS], errors="ignore")
    own = RANKS if aim == RANKING else [*_GOAL_RATES, "cost", aim.promise, "error_rate"]
    return means.filter([*_KEYS, *own, "size", "cpu_seconds", "splits"])


def rank_columns(means: pd.DataFrame, aim: Aim) -> pd.DataFrame:
    """A risk score beside the baselines, if there is one and the comparison has another aim."""
    if aim == RANKING or not means["method"].str.endswith("/risk").any():
        return means.iloc[:0]
    return means.dropna(subset="test_auc").filter([*_KEYS, *RANKS])


def score_columns(means: pd.DataFrame) -> pd.DataFrame:
    """The user's selectors beside the built-in bounds. No rows, if there is none of the user's."""
    if not of_own_selectors(means["method"]).any():
        return means.iloc[:0]
    return means.dropna(subset="score_gap").filter([*_KEYS, "error_rate", *SCORES])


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


def _class_errors(summary: pd.DataFrame) -> str:
    leading = summary[~of_single_learners(summary["method"]) & (summary["method"] != MAJORITY)]
    table = leading[leading["dataset"] != ALL_DATASETS].dropna(subset=CLASS_ERRORS, how="all")
    table = table.filter([*_KEYS, *CLASS_ERRORS])
    heading = "Each label's share of positives missed, and of false alarms"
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


def _caveats(results: pd.DataFrame, aim: Aim) -> Iterator[str]:
    yield from authors_word(results)
    if aim not in (FEWEST_ERRORS, RANKING):
        yield (
            "The selector goal and the baselines pursue the goal, so their overall error is not "
            "certified."
        )
    bounded = results[["certificate", "goal_bound"]].notna().any(axis=1)
    if (results["winner"].notna() & ~bounded).any():
        yield (
            'With scaling "train" or data.columns_from_rows, classifiers on all the rows are not '
            "certified."
        )
