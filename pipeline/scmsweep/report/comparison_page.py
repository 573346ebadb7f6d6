"""What the page of a comparison says."""

from dataclasses import dataclass

import pandas as pd

from scmsweep.comparison.exports import written_columns
from scmsweep.comparison.goals import goal_of
from scmsweep.comparison.intervals import CONFIDENCE
from scmsweep.comparison.measures import FEWEST_ERRORS, MEASURES, aim_of, measured
from scmsweep.comparison.methods import (
    ALL_DATASETS,
    at_largest_size,
    of_single_learners,
    size_column,
)
from scmsweep.comparison.overview import main_columns, rank_columns, score_columns
from scmsweep.comparison.paper_table import PaperTable
from scmsweep.comparison.results import Comparison, Warnings
from scmsweep.report.comparison_figures import comparison_figures, figure_name
from scmsweep.report.comparison_headline import best_of
from scmsweep.report.page import Page, render

_Rows = list[dict[str, str]]


@dataclass(frozen=True)
class _Section:
    heading: str
    figure: str
    means: _Rows
    others: list[_Rows]  # further tables of means, which may be empty
    differences: _Rows


def comparison_page(comparison: Comparison, name: str) -> Page:
    results, aim = comparison.results, aim_of(comparison.results)
    means, differences = comparison.summary(), at_largest_size(comparison.differences())
    datasets = sorted(means["dataset"].unique(), key=lambda dataset: dataset != ALL_DATASETS)
    single = of_single_learners(means["method"])
    means = means.assign(single=single)
    means = means.sort_values([*size_column(results), "single"], kind="stable")
    # A single learner's winner may be the overall one again, and would tie with it.
    headline = at_largest_size(means[(means["dataset"] == datasets[0]) & ~means["single"]])
    rivals = headline[headline["method"].isin(aim.rivals(measured(results))["method"])]
    overall = differences[differences["dataset"] == datasets[0]]
    figures = comparison_figures(comparison)
    # The smaller sizes are there for the leading methods' curves.
    shown = means[~means["single"] | means.index.isin(at_largest_size(means).index)]
    html = render(
        "comparison.html",
        figures=figures,
        curves_in_a_row=3 if any(each.startswith("curve-scores") for each in figures) else 2,
        name=name,
        methods=means["method"].nunique(),
        datasets=results["dataset"].nunique(),
        repeats=results["repeat"].nunique(),
        confidence=f"{CONFIDENCE:.0%}",
        scope=None if datasets[0] == ALL_DATASETS or len(datasets) == 1 else datasets[0],
        only_overall=single.any(),
        goal=goal_of(results),
        about_goal=aim != FEWEST_ERRORS,
        for_goal=next(
            (row for row in headline.to_dict("records") if row["method"].endswith("/goal")), None
        ),
        loss=MEASURES[aim.loss].heading,
        size=int(headline["train_rows"].iloc[0]) if size_column(results) else None,
        bests=[
            best
            for measure in (aim.measure, aim.promise)
            if (best := best_of(rivals, measure, comparison))
        ],
        intervals=int(overall["low"].notna().sum()),
        clear=int(((overall["high"] < 0) | (overall["low"] > 0)).sum()),
        warnings=_by_text(comparison.warnings),
        table=PaperTable.of(results),
        sections=[
            _Section(
                "Mean over the data sets" if dataset == ALL_DATASETS else dataset,
                figure_name(dataset),
                _rows(main_columns(shown, aim), dataset),
                [_rows(each, dataset) for each in (rank_columns(shown, aim), score_columns(shown))],
                _rows(differences, dataset),
            )
            for dataset in datasets
        ],
    )
    return Page(html, list(figures), data_rows=0)


def _by_text(warnings: Warnings) -> dict[str, list[str]]:
    """Each warning once, with the data sets that it is about."""
    datasets: dict[str, list[str]] = {}
    for dataset, lines in warnings.items():
        for line in lines:
            datasets.setdefault(line, []).append(dataset)
    return datasets


def _rows(table: pd.DataFrame, dataset: str) -> _Rows:
    columns = written_columns(table[table["dataset"] == dataset].drop(columns="dataset"))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
