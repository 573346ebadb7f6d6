"""The two experiments of Lawrence and Herbrich's IVM paper, over many draws of the data.

The paper gives its Bayes errors but not its Gaussians. Here the two classes are equally likely,
with unit variances, one correlation, and opposite means on the first axis that give those errors.
"""

import json
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from scipy.special import ndtr, ndtri
from tabulate import tabulate
from tqdm import tqdm

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.forms.gaussian_process.posterior import Posterior
from scmlearn.learners.ivm import Ivm, IvmSettings
from scmlearn.search.in_memory import numbers, train_grid
from scmlearn.search.problem import Examples, Protocol, prepare
from scmlearn.search.selectors import FirstRise

M = 200
BLUE, ORANGE = "#0072b2", "#d55e00"
MEASURES = [
    "lowest bound (Eq. 2)",
    "its d",
    "its generalisation error",
    "lowest generalisation error",
    "d at that",
    "d by the stopping criterion",
    "its generalisation error ",
    "lowest stable bound",
]


@dataclass(frozen=True)
class Experiment:
    name: str
    bayes_error: float
    paper: tuple[float, ...]  # the first of the measures, from its Table 1 and Section 3
    last_panel: int  # how many points the paper's rightmost plot shows
    correlation: float = 0.0

    @property
    def root(self) -> FloatArray:
        """L, for the shared covariance C = L·Lᵀ."""
        return np.array([[1, 0], [self.correlation, np.sqrt(1 - self.correlation**2)]])

    @property
    def mean(self) -> FloatArray:
        """μ, the positive class's. The Bayes error is Φ(−√(μᵀC⁻¹μ))."""
        return np.array([-ndtri(self.bayes_error) * self.root[1, 1], 0])

    @property
    def optimal_weights(self) -> FloatArray:
        return np.asarray(np.linalg.solve(self.root @ self.root.T, self.mean), np.float64)

    def generalisation_error(self, weights: FloatArray) -> FloatArray:
        """For each w of weights[step, coordinate]. It is exact, since y·wᵀx is N(wᵀμ, wᵀCw)."""
        deviation = np.linalg.norm(weights @ self.root, axis=1)
        return np.asarray(ndtr(-weights @ self.mean / deviation))


# The table says "d = 2" for the separable data, but its text and its bound both mean 3.
EXPERIMENTS = [
    Experiment("separable", 2.8208e-6, (0.272195, 3, 7.3660e-4, 2.9229e-5, 11), last_panel=20),
    Experiment("overlapping", 0.0786, (0.442134, 9, 0.093625, 0.0793, 13), last_panel=50),
]


@dataclass(frozen=True)
class Trial:
    """One draw. After x and y, the arrays have one entry for each d from 1 to m."""

    x: FloatArray
    y: BoolArray
    order: IntArray
    weights: FloatArray
    hoeffding: FloatArray
    stable: FloatArray
    stopped_at: int

    @property
    def selected(self) -> int:
        return int(self.hoeffding.argmin()) + 1


def run_trial(experiment: Experiment, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    y = rng.random(M) < 0.5
    x = rng.standard_normal((M, 2)) @ experiment.root.T
    x += np.where(y, 1, -1)[:, None] * experiment.mean
    learner = Ivm(IvmSettings(kernels=("linear",), v=M))
    raw = RawRows.from_columns({"x1": x[:, 0], "x2": x[:, 1]})
    examples = Examples(raw, y * 1, np.zeros(M, np.bool_), np.arange(M))
    problem = prepare(examples, [learner], Protocol(Declarations(scaling="none")))
    (table,) = train_grid(learner, problem)
    column = partial(numbers, table)
    stopping = FirstRise().scores(column("bound_hoeffding"), column)
    order = column("vector")
    return Trial(
        x=x,
        y=y,
        order=order,
        weights=weights_along(x[order], y[order]),
        hoeffding=column("bound_hoeffding"),
        stable=column("bound_stable"),
        stopped_at=int(stopping.argmin()) + 1,
    )


def weights_along(x: FloatArray, y: BoolArray) -> FloatArray:
    """w after each of these rows is taken. Its coordinates are the means at the unit vectors."""
    posterior = Posterior(Kernel.parse("linear"), np.hstack([x.T, np.eye(2)]), y, len(x))
    weights = np.empty_like(x)
    for row in range(len(x)):
        posterior.take(row)
        weights[row] = posterior.mean[-2:]
    return weights


def measures(experiment: Experiment, trial: Trial) -> list[float]:
    errors = experiment.generalisation_error(trial.weights)
    return [
        trial.hoeffding.min(),
        trial.selected,
        errors[trial.selected - 1],
        errors.min(),
        int(errors.argmin()) + 1,
        trial.stopped_at,
        errors[trial.stopped_at - 1],
        trial.stable.min(),
    ]


def spread(experiment: Experiment, trials: list[Trial]) -> str:
    found = pd.DataFrame([measures(experiment, trial) for trial in trials], columns=MEASURES)
    paper = dict(zip(MEASURES, experiment.paper, strict=False))
    rows = [["Bayes error", f"{experiment.bayes_error:.5g}"]]
    for name in MEASURES:
        quantiles = found[name].quantile([0.5, 0.05, 0.95], interpolation="nearest")
        row = [name.strip(), "", *(f"{value:.3g}" for value in quantiles), ""]
        if name in paper:
            # The paper's bounds are rounded to six places.
            row[1] = f"{paper[name]:.6g}"
            row[-1] = f"{(found[name] <= paper[name] * (1 + 2e-6)).mean():.0%}"
        rows.append(row)
    headings = [experiment.name.capitalize(), "paper", "median", "5%", "95%", "draws ≤ paper"]
    return tabulate(
        [row + [""] * (len(headings) - len(row)) for row in rows],
        headings,
        "pipe",
        disable_numparse=True,
        colalign=["left", *["right"] * 5],
    )


def three_panels(experiment: Experiment, trial: Trial) -> Figure:
    figure = Figure(figsize=(9.6, 3.9), layout="constrained")
    left, middle, right = figure.subplots(1, 3, sharex=True, sharey=True)
    for axes, d in ((left, M), (middle, trial.selected), (right, experiment.last_panel)):
        _panel(axes, experiment, trial, d)
    for step, row in enumerate(trial.order[: trial.selected], 1):
        middle.annotate(str(step), trial.x[row], xytext=(4, 4), textcoords="offset points")
    handles = [
        Line2D([], [], color=BLUE, marker="o", fillstyle="none", label="y = +1"),
        Line2D([], [], color=ORANGE, marker="x", linestyle="--", label="y = −1"),
        Line2D([], [], color="0.6", linewidth=4, label="learnt w"),
        Line2D([], [], color="black", linewidth=1, label="optimal w"),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    return figure


def drawn_numbers(experiment: Experiment, trial: Trial) -> dict[str, object]:
    """What the figure shows. The points are in the order taken, with w and its error after each."""
    arrays = {
        "mean": experiment.mean,
        "covariance": experiment.root @ experiment.root.T,
        "optimal_weights": experiment.optimal_weights,
        "x": trial.x[trial.order],
        "y": np.where(trial.y[trial.order], 1, -1),
        "weights": trial.weights,
        "errors": experiment.generalisation_error(trial.weights),
    }
    return {name: values.tolist() for name, values in arrays.items()}


def _panel(axes: Axes, experiment: Experiment, trial: Trial, d: int) -> None:
    x, y = trial.x[trial.order[:d]], trial.y[trial.order[:d]]
    axes.plot(*x[y].T, "o", color=BLUE, fillstyle="none", markersize=4)
    axes.plot(*x[~y].T, "x", color=ORANGE, markersize=4)
    angles = np.linspace(0, 2 * np.pi, 60)
    ellipse = np.column_stack([np.cos(angles), np.sin(angles)]) @ experiment.root.T
    for sign, colour, line in ((1, BLUE, "-"), (-1, ORANGE, "--")):
        outline = sign * experiment.mean + ellipse
        axes.add_patch(Polygon(outline, fill=False, color=colour, linestyle=line))
    reach = 1.2 * np.abs(trial.x).max()
    # Only a weight vector's direction matters, so both are drawn at one length.
    arrows = (trial.weights[d - 1], "0.6", 4), (experiment.optimal_weights, "black", 1)
    for weights, colour, width in arrows:
        arrow = {"arrowstyle": "->", "color": colour, "linewidth": width, "shrinkA": 0}
        tip = 0.45 * reach * weights / np.linalg.norm(weights)
        axes.annotate("", tuple(tip), xytext=(0, 0), arrowprops=arrow)
    error = experiment.generalisation_error(trial.weights)[d - 1]
    title = f"all {M} points" if d == M else f"the {d} most informative"
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set_title(f"{title}: error {error:.3g}", fontsize=10)


@click.command(help=__doc__)
@click.option("--draws", default=200, show_default=True, type=click.IntRange(1))
@click.option(
    "--correlation",
    default=0.7,
    show_default=True,
    type=click.FloatRange(-0.99, 0.99),
    help="The paper draws ellipses. With 0 they are circles.",
)
@click.option(
    "--out",
    default="comparisons/ivm-paper",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the two figures, which show the first draw, and their numbers.",
)
def main(draws: int, correlation: float, out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.UsageError(f"{out} cannot be made: {error.strerror}.") from error
    click.echo(f"m = {M}, δ = 0.05 and correlation {correlation}, over {draws} draws.")
    for experiment in (replace(each, correlation=correlation) for each in EXPERIMENTS):
        seeds = tqdm(range(draws), experiment.name, leave=False, disable=None)
        trials = [run_trial(experiment, seed) for seed in seeds]
        file = out / f"ivm-{experiment.name}.png"
        three_panels(experiment, trials[0]).savefig(file, dpi=90, bbox_inches="tight")
        file.with_suffix(".json").write_text(json.dumps(drawn_numbers(experiment, trials[0])))
        click.echo(f"\n{spread(experiment, trials)}")
        click.echo(f"Wrote {file}", err=True)


if __name__ == "__main__":
    main()
