"""A run's figures. A learner gets each one for which its grid has the axes."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import counted, percent_above
from scmsweep.report import drawing
from scmsweep.report.breakdown import PARTS, certificate_parts
from scmsweep.report.drawing import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, SKY, TEXT_SIZE
from scmsweep.report.landscape import Landscape
from scmsweep.results.run import Run, Selection

# Each map's name, and the axes of its rows and columns.
_MAPS = {"margin": ("l_star", "v"), "radius": ("p", "R")}
_AXIS_NAMES = {
    "v": "v, the largest size allowed",
    "l_star": "l*, the most bits",
    "p": "p, the penalty",
    "R": "R, the scale of the radii",
}
_ERROR_COLOURS = {"CV": ORANGE, "test": GREEN}
_LOW_IS_DARK = LinearSegmentedColormap.from_list("bound", ["#08306b", BLUE, SKY, "#f1f7fb"])
_DOT_GRID = 200  # classifiers that fall in one of 200 × 200 squares share a dot
_MOST_TICKS = 9


def run_figures(run: Run, by_bound: Selection) -> dict[str, Figure]:
    figures = {"certificate": _certificates(run, by_bound)} if by_bound.certified else {}
    learners = [run._store.config.learner(name) for name in by_bound.learners]
    # One scale for all learners, which the first few sizes of a path must not stretch.
    highest = max(by_bound.learners[e.name][f"bound_{e.traits.selection_bound}"] for e in learners)
    top = min(2 * highest, 1.02)
    # Without an outside learner's code, its grid is not known.
    for learner in (each for each in learners if each.name not in run._store.config.outside):
        landscape = Landscape(run, learner, by_bound.learners[learner.name])
        figures[f"size-{learner.name}"] = _against_size(landscape, top)
        for name, axes in _MAPS.items():
            if set(axes) <= set(landscape.grid.axes):
                figures[f"{name}-{learner.name}"] = _bound_map(landscape, *axes)
        if landscape.errors:
            figures[f"error-{learner.name}"] = _against_error(landscape)
    if not by_bound.certified:  # a figure may be shown apart from the page that says so
        for figure in figures.values():
            figure.suptitle("not certified", x=0.98, ha="right", size=TEXT_SIZE, color=RED)
    return figures


def _certificates(run: Run, by_bound: Selection) -> Figure:
    store, winners = run._store, by_bound.learners
    parts = [
        certificate_parts(store.config.learner(name), row, store.manifest.terms)
        for name, row in winners.items()
    ]
    figure, axes = drawing.panel("Each winner's certificate", height=1.25 + 0.35 * len(winners))
    places, left = np.arange(len(winners)), np.zeros(len(winners))
    for part, colour in zip(PARTS, (RED, "#b8c0c9", BLUE, SKY), strict=True):
        widths = [each[part] for each in parts]
        bars = axes.barh(places, widths, 0.62, left=left, color=colour, label=part)
        left = left + widths
    totals = [percent_above(row["certificate"]) for row in winners.values()]
    axes.bar_label(bars, totals, padding=3, size=TEXT_SIZE, color=INK)
    axes.set_yticks(places, list(winners))
    guess = store.manifest.wording.guess.error
    axes.axvline(guess, color=INK, linewidth=1, linestyle=":")
    axes.set(xlim=(0, max(1.22 * left.max(), 1.03 * guess)), ylim=(len(winners) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    drawing.as_percent(axes.xaxis)
    drawing.legend_below(figure, columns=2)
    return figure


def _against_size(landscape: Landscape, top: float) -> Figure:
    learner, sizes = landscape.learner, landscape.grid["v"]
    figure, axes = drawing.panel(learner.name)

    def curve(values: FloatArray, name: str, colour: str, style: str = "-") -> FloatArray:
        along = landscape.through_winner(values, "v")
        marker = "." if len(sizes) <= 3 else ""
        axes.plot(sizes, along, style, marker=marker, color=colour, linewidth=1.6, label=name)
        return along

    bound = curve(landscape.bound, "bound", BLUE)
    if landscape.winner["certificate"] is not None:
        curve(landscape.column("certificate"), "certificate", SKY, "--")
    for name, rates in landscape.errors.items():
        curve(rates, name, _ERROR_COLOURS[name])
    at = landscape.winner_place["v"]
    axes.axvline(sizes[at], color=GREY, linewidth=0.7, linestyle=":", zorder=1)
    _mark_winner(axes, sizes[at], bound[at])
    axes.set(xlabel=f"v, the most {learner.traits.term}s allowed", ylim=(0, top))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.grid(axis="y", color=FAINT)
    drawing.as_percent(axes.yaxis)
    drawing.legend_below(figure, columns=4)
    return figure


def _bound_map(landscape: Landscape, rows: str, columns: str) -> Figure:
    fixed = [landscape.winner[axis] for axis in landscape.text_axes]
    figure, axes = drawing.panel(", ".join([landscape.learner.name, *fixed]))
    # The table has the values in use, which the grid may only count off, and in any order.
    values = {a: landscape.through_winner(landscape.column(a), a) for a in (rows, columns)}
    order = {axis: np.argsort(found) for axis, found in values.items()}
    bound = landscape.lowest_bound(rows, columns)[np.ix_(order[rows], order[columns])]
    # Colour is spent on the cells that come near the winner.
    low = bound.min()
    high = np.clip(bound.max(), 1.01 * low, 1.6 * low)
    image = axes.imshow(
        bound,
        _LOW_IS_DARK,
        vmin=low,
        vmax=high,
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    bar = figure.colorbar(image, extend="max" if bound.max() > high else "neither", pad=0.03)
    bar.ax.set_title("bound", size=TEXT_SIZE, color=INK, loc="left")
    bar.ax.tick_params(labelsize=TEXT_SIZE, colors=GREY, labelcolor=INK, length=2)
    bar.ax.spines[:].set_visible(False)
    drawing.as_percent(bar.ax.yaxis)
    for axis, name in ((axes.yaxis, rows), (axes.xaxis, columns)):
        _tick_cells(axis, values[name][order[name]])
        axis.set_label_text(_AXIS_NAMES[name])
    at = landscape.winner_place
    _mark_winner(axes, *(order[axis].tolist().index(at[axis]) for axis in (columns, rows)))
    return figure


def _against_error(landscape: Landscape) -> Figure:
    name = "test" if "test" in landscape.errors else "CV"
    errors, bound = landscape.errors[name].ravel(), landscape.bound.ravel()
    figure, axes = drawing.panel(f"{landscape.learner.name}, {counted(len(bound), 'classifier')}")
    top = 1.05 * max(bound.max(), errors.max())
    axes.fill_between([0, top], [0, top], color=FAINT, alpha=0.7, linewidth=0)
    axes.text(
        0.97 * top, 0.04 * top, f"{name} error above the bound", ha="right", size=7.5, color=GREY
    )
    shown = _one_for_each_dot(errors / top, bound / top)
    many = len(shown) > 300
    axes.scatter(
        errors[shown],
        bound[shown],
        5 if many else 12,
        BLUE,
        alpha=0.5,
        linewidths=0,
        rasterized=many,
    )
    cell: int = landscape.winner["cell"]
    _mark_winner(axes, errors[cell], bound[cell])
    axes.set(xlabel=f"{name} error", ylabel="bound", xlim=(-0.02 * top, top), ylim=(0, top))
    drawing.as_percent(axes.xaxis)
    drawing.as_percent(axes.yaxis)
    return figure


def _one_for_each_dot(x: FloatArray, y: FloatArray) -> IntArray:
    """Positions of enough points of the unit square to look like all of them."""
    point = np.full((_DOT_GRID, _DOT_GRID), -1)
    point[(x * _DOT_GRID).astype(np.int16), (y * _DOT_GRID).astype(np.int16)] = np.arange(len(x))
    return point[point >= 0]


def _tick_cells(axis: Axis, values: FloatArray) -> None:
    words = ["∞" if np.isinf(value) else f"{value:.3g}" for value in values]
    wide = axis.axes.xaxis is axis and max(map(len, words)) > 2
    places = range(0, len(values), math.ceil(len(values) / (5 if wide else _MOST_TICKS)))
    axis.set_ticks(places, [words[place] for place in places])


def _mark_winner(axes: Axes, x: float, y: float) -> None:
    axes.plot(
        x,
        y,
        "o",
        color="white",
        markeredgecolor=INK,
        markeredgewidth=1.4,
        markersize=6,
        clip_on=False,
    )
