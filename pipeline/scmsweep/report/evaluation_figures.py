"""An evaluation's ROC curve, calibration, decision curve and slices."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scmlearn.basics.arrays import FloatArray
from scmlearn.claims.claim import Answers
from scmlearn.measures.calibration import decision_curve, net_benefit
from scmlearn.measures.counts import ByScore
from scmlearn.measures.intervals import Estimate, rate
from scmlearn.measures.roc import roc_curve
from scmsweep.models.shares import round_quantiles
from scmsweep.models.validation.evaluation import Evaluation
from scmsweep.models.validation.evaluation_words import by_column
from scmsweep.models.validation.metrics import RATES, TITLES, Metrics
from scmsweep.models.validation.slices import Slice
from scmsweep.report import drawing
from scmsweep.report.drawing import BLUE, FAINT, GREY, INK, ORANGE, RED, SKY

_MOST_POINTS = 500  # of a curve
_HEIGHT = 3.9  # inches, with the legend
_PANELS = ("auc", "sensitivity", "specificity", "flagged")


def evaluation_figures(found: Evaluation) -> dict[str, Figure]:
    figures = {}
    if "sensitivity" in found.metrics and "specificity" in found.metrics:
        figures["roc"] = _roc(found)
        if points := list(_calibration_points(found)):
            figures["calibration"] = _calibration(found, points)
        figures["decision"] = _decision(found)
    for number, (column, slices) in enumerate(by_column(found), 1):
        for metric in _PANELS if len(found.classes) == 2 else ["error"]:
            if metric in found.metrics:
                figures[f"slices{number}-{metric}"] = _forest(found, column, slices, metric)
    return figures


def _contenders(found: Evaluation) -> Iterator[tuple[str, Answers, Metrics, str]]:
    yield "this model", found._answers, found.metrics, BLUE
    if (against := found.against) is not None:
        # A legend hides a name that starts with _, and reads one with $ as a formula.
        name = " " + drawing.label(against.name, 18).replace("$", r"\$")
        yield name, against._rival.answers, against.metrics, ORANGE


def _square(title: str, across: str, up: str) -> tuple[Figure, Axes]:
    figure, axes = drawing.panel(title, height=_HEIGHT)
    axes.set(xlabel=across, ylabel=up)
    axes.grid(color=FAINT)
    drawing.as_percent(axes.xaxis)
    drawing.as_percent(axes.yaxis)
    return figure, axes


def _roc(found: Evaluation) -> Figure:
    figure, axes = _square("ROC curve", "1 − specificity", "sensitivity")
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="chance")
    for name, answers, metrics, colour in _contenders(found):
        if "auc" in metrics:
            x, y = roc_curve(answers.by_score)
            # Each step along the curve is drawn to within a pixel.
            shown = np.unique(np.searchsorted(x + y, np.linspace(0, 2, _MOST_POINTS)))
            shown = shown if len(x) > _MOST_POINTS else np.arange(len(x))
            axes.plot(x[shown], y[shown], color=colour, label=f"{name}: {metrics['auc'].value:.3f}")
        if "sensitivity" in metrics and "specificity" in metrics:
            place = 1 - metrics["specificity"].value, metrics["sensitivity"].value
            label = "at its cut-off" if "auc" in metrics else name
            axes.plot(*place, "o", color=colour, mec="white", ms=7, label=label, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1.01))
    drawing.legend_below(figure, 2)
    return figure


def _calibration_points(found: Evaluation) -> Iterator[tuple[float, Estimate]]:
    """The mean estimate and the risk that was seen: in each tier, or else in each tenth."""
    if len(found.tiers) > 1:
        yield from ((t.expected, t.risk) for t in found.tiers if t.risk and t.expected is not None)
    elif (risks := found._answers.risks) is not None:
        for low, high in pairwise([-np.inf, *round_quantiles(risks, 10), np.inf]):
            own = (low < risks) & (risks <= high)
            if seen := rate(int(own.sum()), int(found._answers.labels[own].sum())):
                yield float(risks[own].mean()), seen


def _calibration(found: Evaluation, points: Sequence[tuple[float, Estimate]]) -> Figure:
    figure, axes = _square("Calibration", "estimated risk", "risk that was seen")
    x, (value, low, high) = [each for each, _ in points], _ends([each for _, each in points])
    promised = [(t.expected, *t.promised) for t in found.tiers if t.promised and t.expected]
    if promised:
        axes.vlines(*np.array(promised).T, color=SKY, alpha=0.4, lw=9, label="promised range")
    top = min(1.0, 1.05 * max(*x, *high, *(each[2] for each in promised)))
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="as estimated")
    axes.vlines(x, low, high, color=BLUE, lw=1.3)
    axes.plot(x, value, "o", color=BLUE, ms=4, label="seen, with its interval", clip_on=False)
    axes.set(xlim=(0, top), ylim=(0, top))
    drawing.legend_below(figure, 2)
    return figure


def _decision(found: Evaluation) -> Figure:
    figure, axes = _square(
        "Decision curve", "risk at which one would act", "net benefit, of all rows"
    )
    share = float(found._answers.labels.mean())
    thresholds = np.linspace(0, min(0.9, max(0.05, 4 * share)), 101)[1:]
    axes.plot(thresholds, net_benefit(share, 1 - share, thresholds), color=GREY, label="act on all")
    axes.plot(thresholds, 0 * thresholds, color=INK, lw=1, label="act on none")
    for name, answers, metrics, colour in _contenders(found):
        if answers.risks is not None:
            curve = decision_curve(ByScore.of(answers.risks, answers.labels), thresholds)
            axes.plot(thresholds, curve, color=colour, label=f"{name}, by risk")
        if "flagged" in metrics:
            hits, alarms = (((answers.said == 1) & (answers.labels == c)).mean() for c in (1, 0))
            curve = net_benefit(hits, alarms, thresholds)
            axes.plot(thresholds, curve, "--", color=colour, lw=1.2, label=f"{name}, by cut-off")
    axes.set(xlim=(0, thresholds[-1]), ylim=(-0.15 * share, 1.05 * share))
    drawing.legend_below(figure, 2)
    return figure


def _forest(found: Evaluation, column: str, slices: Sequence[Slice], metric: str) -> Figure:
    title = f"{TITLES[metric][0].upper()}{TITLES[metric][1:]} by {drawing.label(column, 14)}"
    figure, axes = drawing.panel(title, height=0.75 + min(0.24 * len(slices), 8.0))
    weakest = {
        each.value for each in found.weakest if (each.column, each.metric) == (column, metric)
    }
    if places := [i for i, each in enumerate(slices) if metric in each.metrics]:
        value, low, high = _ends([slices[i].metrics[metric] for i in places])
        colours = [RED if slices[i].value in weakest else BLUE for i in places]
        axes.hlines(places, low, high, colors=colours, lw=1.3)
        axes.scatter(value, places, s=16, c=colours, clip_on=False, zorder=3)
    axes.axvline(found.metrics[metric].value, color=GREY, linestyle=":")
    named = range(0, len(slices), 1 + len(slices) // 50)
    axes.set_yticks(named, [drawing.label(slices[i].value, 22) for i in named], parse_math=False)
    axes.set_ylim(len(slices) - 0.5, -0.5)
    axes.set_xlim(np.clip(axes.get_xlim(), 0, 1).tolist())
    axes.grid(axis="x", color=FAINT)
    if metric in RATES:
        drawing.as_percent(axes.xaxis)
    return figure


def _ends(estimates: Sequence[Estimate]) -> FloatArray:
    return np.array([(each.value, each.low, each.high) for each in estimates], np.float64).T
