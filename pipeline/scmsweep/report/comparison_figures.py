"""A comparison's figures: learning curves and paired differences, with their intervals."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scmsweep.comparison.measures import MEASURES, Measure, aim_of
from scmsweep.comparison.methods import (
    ALL_DATASETS,
    MAJORITY,
    at_largest_size,
    shown_name,
    size_column,
)
from scmsweep.comparison.results import Comparison
from scmsweep.report import drawing
from scmsweep.report.curve_figures import curve_figures
from scmsweep.report.drawing import BLUE, FAINT, GREY, INK, RED, TEXT_SIZE


def comparison_figures(comparison: Comparison) -> dict[str, Figure]:
    curves = curve_figures(comparison.results) if size_column(comparison.results) else {}
    differences = at_largest_size(comparison.differences())
    loss = MEASURES[aim_of(comparison.results).loss]
    return curves | {
        figure_name(str(dataset)): _intervals(str(dataset), pairs, loss)
        for dataset, pairs in differences.groupby("dataset", sort=False)
    }


def figure_name(dataset: str) -> str:
    return f"differences-{dataset}"


def _intervals(dataset: str, pairs: pd.DataFrame, loss: Measure) -> Figure:
    title = "all data sets" if dataset == ALL_DATASETS else dataset
    if "train_rows" in pairs:
        title = f"{drawing.label(title, 22)}, {pairs['train_rows'].iloc[0]:,} rows"
    figure, axes = drawing.panel(title, width=4.0, height=1.0 + 0.36 * len(pairs))
    reach = _reach(pairs)
    axes.axvline(0, color=FAINT, linewidth=1.5, zorder=0)
    for place, pair in enumerate(pairs.to_dict("records")):
        _interval(axes, place, pair["difference"], pair["low"], pair["high"], reach)
        name = " − ".join(
            drawing.label(shown_name(pair[side]), 22) for side in ("method", "baseline")
        )
        mean = format(pair["difference"], f"+{loss.form}").replace("-", "−")
        for x, side, words in ((0, "left", name), (1, "right", mean)):
            axes.text(
                x,
                place - 0.25,
                words,
                transform=axes.get_yaxis_transform(),
                ha=side,
                size=TEXT_SIZE,
                color=INK,
                parse_math=False,
                in_layout=False,
            )
    axes.set(xlim=(-reach, reach), ylim=(len(pairs) - 0.6, -0.7), yticks=[])
    axes.set_xlabel(f"{loss.heading}\n← the first is better | the other is better →")
    axes.spines["left"].set_visible(False)
    if loss.form.endswith("%"):
        drawing.as_percent(axes.xaxis)
    return figure


def _reach(pairs: pd.DataFrame) -> float:
    """Half the axis. A hopeless baseline runs off it, so that close calls stay readable."""
    if (contested := pairs["baseline"] != MAJORITY).any():
        pairs = pairs[contested]
    ends = pairs[["difference", "low", "high"]].abs().max(axis=1).to_numpy()
    return float(1.08 * max(ends[ends <= max(3 * np.median(ends), 0.05)].max(), 0.01))


def _interval(axes: Axes, place: int, mean: float, low: float, high: float, reach: float) -> None:
    colour = BLUE if high < 0 else RED if low > 0 else GREY
    axes.axhline(place, color=FAINT, linewidth=0.6, zorder=0)
    axes.plot([low, high], [place, place], color=colour, linewidth=2.2)
    if abs(mean) <= reach:
        axes.plot(mean, place, "o", color=colour, markersize=5.5)
    else:
        axes.plot(math.copysign(0.97 * reach, mean), place, "<" if mean < 0 else ">", color=colour)
