"""Learning curves: test error, promise and score against the number of training rows."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scmsweep.comparison.curves import learning_curves
from scmsweep.comparison.measures import FEWEST_ERRORS, MEASURES, Measure, aim_of
from scmsweep.comparison.methods import ALL_DATASETS, of_own_selectors, shown_name
from scmsweep.comparison.summary import majority_column
from scmsweep.report import drawing
from scmsweep.report.drawing import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PINK, RED, SKY

_COLOURS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, GREY)
_MARKERS = "os^Dv"


_Styles = dict[str, dict[str, Any]]


def curve_figures(results: pd.DataFrame) -> dict[str, Figure]:
    curves, aim = learning_curves(results), aim_of(results)
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    styles = {
        # Only the sweep's own methods have a selector in their name.
        method: {"color": colour, "marker": marker, "linestyle": "-" if "/" in method else "--"}
        for method, (colour, marker) in zip(curves["method"].unique(), looks, strict=False)
    }
    panels = {} if aim == FEWEST_ERRORS else {"goal": aim.measure, "promises": aim.promise}
    panels |= {"errors": "error_rate", "certificates": "certificate", "scores": "score"}
    curves = curves.sort_values("dataset", key=lambda names: names != ALL_DATASETS, kind="stable")
    figures = {}
    for dataset, its_curves in curves.groupby("dataset", sort=False):
        by_measure = {str(name): points for name, points in its_curves.groupby("measure")}
        for name, measure in panels.items():
            points = by_measure.get(measure, curves.iloc[:0])
            if measure == "score":
                points = points[of_own_selectors(points["method"])]
            if points.empty:
                continue
            figure = _panel(str(dataset), MEASURES[measure], points, styles)
            if measure == "certificate":
                _draw_majority(figure.axes[0], by_measure[majority_column(results)])
            if measure == "score":
                _draw_test_errors(figure.axes[0], its_curves, points["method"].unique(), styles)
            if MEASURES[measure].best == "min" and points["mean"].min() >= 0:
                figure.axes[0].set_ylim(0, None)
            drawing.legend_below(figure, 1 if measure == "score" else 2)
            figures[f"curve-{name}-{dataset}"] = figure
    return figures


def _draw_majority(axes: Axes, points: pd.DataFrame) -> None:
    guess = points.groupby("train_rows")["mean"].mean()
    axes.plot(guess, ":", color=GREY, label=" the commonest class's error")


def _draw_test_errors(
    axes: Axes, curves: pd.DataFrame, methods: Iterable[str], styles: _Styles
) -> None:
    """Each score's test error, with the gap shaded. The legend says how often it was passed."""
    for method, line in zip(methods, list(axes.lines), strict=True):
        its_points = curves[curves["method"] == method]
        means = its_points.pivot(index="train_rows", columns="measure", values="mean")
        colour, sizes = styles[method]["color"], means.index
        axes.plot(sizes, means["error_rate"], ":", color=colour, marker=".")
        axes.fill_between(sizes, means["error_rate"], means["score"], color=colour, alpha=0.07)
        exceeded = means["score_exceeded"].mean()
        line.set_label(f"{line.get_label()}: exceeded on {exceeded:.0%} of splits")
    axes.plot([], [], ":", color=GREY, marker=".", label=" the same winners' test error")


def _panel(dataset: str, measure: Measure, points: pd.DataFrame, styles: _Styles) -> Figure:
    name = "all data sets" if dataset == ALL_DATASETS else drawing.label(dataset, 21)
    lines = list(points.groupby("method", sort=False))
    height = 2.8 + 0.18 * math.ceil(len(lines) / 2)
    figure, axes = drawing.panel(f"{name}: {measure.heading}", width=4.2, height=height)
    sizes = sorted(points["train_rows"].unique())
    # The methods stand a little apart at each size, so that their bars do not hide one another.
    step = (sizes[-1] / sizes[0]) ** min(0.014, 0.3 / len(lines) / len(sizes))
    for place, (method, line) in enumerate(lines):
        x, style = line["train_rows"] * step ** (place - (len(lines) - 1) / 2), styles[str(method)]
        axes.plot(x, line["mean"], markersize=4, linewidth=1.4, label=_named(str(method)), **style)
        axes.vlines(x, line["low"], line["high"], color=style["color"], linewidth=1, alpha=0.55)
    axes.set(xscale="log", xlabel="training rows")
    axes.minorticks_off()
    shown = sizes[:: math.ceil(len(sizes) / 7)]
    axes.set_xticks(shown, [f"{size:,}" for size in shown])
    axes.grid(axis="y", color=FAINT)
    if measure.form.endswith("%"):
        drawing.as_percent(axes.yaxis)
    return figure


def _named(method: str) -> str:
    """A legend hides a name that starts with _, and reads one with $ as a formula."""
    return " " + drawing.label(shown_name(method), 26).replace("$", r"\$")
