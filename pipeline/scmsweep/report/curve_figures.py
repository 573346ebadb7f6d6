"""Learning curves: test error and certificate against the number of training rows."""

import itertools
import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from scmsweep.comparison.curves import learning_curves
from scmsweep.comparison.methods import ALL_DATASETS
from scmsweep.report import drawing
from scmsweep.report.drawing import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PINK, RED, SKY

_MEASURES = {"error_rate": ("errors", "test error"), "certificate": ("certificates", "certificate")}
_COLOURS = (BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, GREY)
_MARKERS = "os^Dv"


def curve_figures(results: pd.DataFrame) -> dict[str, Figure]:
    curves = learning_curves(results)
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    styles = {
        # Only the sweep's own methods have a selector in their name.
        method: {"color": colour, "marker": marker, "linestyle": "-" if "/" in method else "--"}
        for method, (colour, marker) in zip(curves["method"].unique(), looks, strict=False)
    }
    curves = curves.sort_values("dataset", key=lambda names: names != ALL_DATASETS, kind="stable")
    figures = {}
    for dataset, its_curves in curves.groupby("dataset", sort=False):
        by_measure = dict(list(its_curves.groupby("measure")))
        for measure in (each for each in _MEASURES if each in by_measure):
            name, words = _MEASURES[measure]
            figure = _panel(str(dataset), words, by_measure[measure], styles)
            if measure == "certificate":
                guess = by_measure["majority_error"].groupby("train_rows")["mean"].mean()
                figure.axes[0].plot(guess, ":", color=GREY, label=" the commonest class's error")
            figure.axes[0].set_ylim(0, None)
            drawing.legend_below(figure, 2)
            figures[f"curve-{name}-{dataset}"] = figure
    return figures


def _panel(
    dataset: str, measure: str, points: pd.DataFrame, styles: dict[str, dict[str, Any]]
) -> Figure:
    name = "all data sets" if dataset == ALL_DATASETS else drawing.label(dataset, 21)
    lines = list(points.groupby("method", sort=False))
    height = 2.8 + 0.18 * math.ceil(len(lines) / 2)
    figure, axes = drawing.panel(f"{name}: {measure}", width=4.2, height=height)
    sizes = sorted(points["train_rows"].unique())
    # The methods stand a little apart at each size, so that their bars do not hide one another.
    step = (sizes[-1] / sizes[0]) ** min(0.014, 0.3 / len(lines) / len(sizes))
    for place, (method, line) in enumerate(lines):
        x, style = line["train_rows"] * step ** (place - (len(lines) - 1) / 2), styles[str(method)]
        axes.plot(x, line["mean"], markersize=4, linewidth=1.4, label=_named(str(method)), **style)
        ends = line[["low", "high"]].clip(0, 1)
        axes.vlines(x, ends["low"], ends["high"], color=style["color"], linewidth=1, alpha=0.55)
    axes.set(xscale="log", xlabel="training rows")
    axes.minorticks_off()
    shown = sizes[:: math.ceil(len(sizes) / 7)]
    axes.set_xticks(shown, [f"{size:,}" for size in shown])
    axes.grid(axis="y", color=FAINT)
    drawing.as_percent(axes.yaxis)
    return figure


def _named(method: str) -> str:
    """A legend hides a name that starts with _, and reads one with $ as a formula."""
    return " " + drawing.label(method, 26).replace("$", r"\$")
