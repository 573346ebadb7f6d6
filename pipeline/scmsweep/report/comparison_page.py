"""What the page of a comparison says."""

from dataclasses import dataclass

import pandas as pd

from scmsweep.comparison.exports import written_columns
from scmsweep.comparison.goals import goal_of
from scmsweep.comparison.intervals import CONFIDENCE
from scmsweep.comparison.methods import ALL_DATASETS, of_single_learners, size_column
from scmsweep.comparison.results import Comparison
from scmsweep.comparison.summary import no_better_than_majority
from scmsweep.report.comparison_figures import at_largest_size, comparison_figures, figure_name
from scmsweep.report.page import Page, render

_Rows = list[dict[str, str]]


@dataclass(frozen=True)
class _Section:
    heading: str
    figure: str
    means: _Rows
    differences: _Rows


@dataclass(frozen=True)
class _Lowest:
    """The methods that share the lowest mean, as it is printed."""

    methods: list[str]
    value: float
    rivals: int  # the other methods that have such a mean
    no_better: bool  # whether a certificate fails to beat the majority class


def comparison_page(comparison: Comparison, name: str) -> Page:
    means, differences = comparison.summary(), comparison.differences()
    datasets = sorted(means["dataset"].unique(), key=lambda dataset: dataset != ALL_DATASETS)
    means = means.assign(single=of_single_learners(means["method"]))
    means = means.sort_values([*size_column(comparison.results), "single"], kind="stable")
    means = means.drop(columns="single")
    largest = at_largest_size(means)
    # A single learner's winner may be the overall one again, and would tie with it.
    headline = largest[(largest["dataset"] == datasets[0]) & ~of_single_learners(largest["method"])]
    overall = at_largest_size(differences[differences["dataset"] == datasets[0]])
    figures = comparison_figures(comparison)
    sized = bool(size_column(comparison.results))
    html = render(
        "comparison.html",
        figures=figures,
        name=name,
        methods=means["method"].nunique(),
        datasets=comparison.results["dataset"].nunique(),
        repeats=comparison.results["repeat"].nunique(),
        confidence=f"{CONFIDENCE:.0%}",
        scope=None if datasets[0] == ALL_DATASETS or len(datasets) == 1 else datasets[0],
        only_overall=of_single_learners(means["method"]).any(),
        goal=goal_of(comparison.results),
        for_goal=next(
            (row for row in headline.to_dict("records") if row["method"].endswith("/goal")), None
        ),
        size=int(headline["train_rows"].iloc[0]) if sized else None,
        least_error=_lowest(headline, "error_rate"),
        least_certificate=_lowest(headline, "certificate"),
        intervals=int(overall["low"].notna().sum()),
        clear=int(((overall["high"] < 0) | (overall["low"] > 0)).sum()),
        error_rates=_error_rates(largest, datasets),
        sections=[
            _Section(
                "Mean over the data sets" if dataset == ALL_DATASETS else dataset,
                figure_name(dataset),
                _rows(means, dataset),
                _rows(differences, dataset),
            )
            for dataset in datasets
        ],
    )
    return Page(html, list(figures), data_rows=0)


def _lowest(means: pd.DataFrame, measure: str) -> _Lowest | None:
    values = means.set_index("method")[measure].dropna()
    tied = list(values.index[values == values.min()])
    no_better = measure == "certificate" and bool(
        no_better_than_majority(means)[means["method"].isin(tied)].any()
    )
    return _Lowest(tied, values.min(), len(values) - len(tied), no_better) if tied else None


def _error_rates(means: pd.DataFrame, datasets: list[str]) -> _Rows:
    (written,) = written_columns(means[["error_rate"]]).values()
    rates = means.assign(written=written).pivot(index="method", columns="dataset", values="written")
    rates = rates.fillna("")
    # The heading of the first column is empty, which no data set's name can be.
    return [
        {"": method, **{dataset: rates[dataset][method] for dataset in datasets}}
        for method in means["method"].unique()
    ]


def _rows(table: pd.DataFrame, dataset: str) -> _Rows:
    columns = written_columns(table[table["dataset"] == dataset].drop(columns="dataset"))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
