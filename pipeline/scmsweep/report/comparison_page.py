"""What the page of a comparison says."""

from dataclasses import dataclass

import pandas as pd

from scmsweep.comparison.differences import CONFIDENCE
from scmsweep.comparison.exports import written_columns
from scmsweep.comparison.methods import ALL_DATASETS
from scmsweep.comparison.results import Comparison
from scmsweep.report.comparison_figures import comparison_figures, figure_name
from scmsweep.report.page import Page, render

_Rows = list[dict[str, str]]


@dataclass(frozen=True)
class _Section:
    heading: str
    figure: str
    means: _Rows
    differences: _Rows


def comparison_page(comparison: Comparison, name: str) -> Page:
    means, differences = comparison.summary(), comparison.differences()
    datasets = sorted(means["dataset"].unique(), key=lambda dataset: dataset != ALL_DATASETS)
    overall = differences[differences["dataset"] == datasets[0]]
    figures = comparison_figures(differences)
    html = render(
        "comparison.html",
        figures,
        name=name,
        methods=means["method"].nunique(),
        datasets=comparison.results["dataset"].nunique(),
        repeats=comparison.results["repeat"].nunique(),
        confidence=f"{CONFIDENCE:.0%}",
        leader=means[means["dataset"] == datasets[0]].nsmallest(1, "error_rate").iloc[0],
        intervals=int(overall["low"].notna().sum()),
        clear=int(((overall["high"] < 0) | (overall["low"] > 0)).sum()),
        error_rates=_error_rates(means, datasets),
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


def _error_rates(means: pd.DataFrame, datasets: list[str]) -> _Rows:
    (written,) = written_columns(means[["error_rate"]]).values()
    rates = means.assign(written=written).pivot(index="method", columns="dataset", values="written")
    # The heading of the first column is empty, which no data set's name can be.
    return [
        {"": method, **{dataset: rates[dataset][method] for dataset in datasets}}
        for method in means["method"].unique()
    ]


def _rows(table: pd.DataFrame, dataset: str) -> _Rows:
    columns = written_columns(table[table["dataset"] == dataset].drop(columns="dataset"))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
