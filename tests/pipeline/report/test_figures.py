"""What the figures draw, against the run's Parquet files read by pandas."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta

import scmsweep
from scmlearn.learners import LEARNERS
from tests.support import patients, read_classifiers, run_without_ray


@pytest.fixture(scope="module")
def figures(reported_run):
    return scmsweep.figures(reported_run)


@pytest.fixture(scope="module")
def table(reported_run):
    return read_classifiers(reported_run.path)


def test_a_learner_gets_the_figures_for_which_its_grid_has_axes(figures):
    assert set(figures) == {
        "certificate",
        *(f"{kind}-{name}" for kind in ("size", "error") for name in ("scm2", "ivm", "stumps")),
        "margin-scm2",
        "margin-stumps",
        "radius-scm2",
    }


def test_pyplot_holds_none_of_the_figures(figures):
    assert all(figure.canvas.manager is None for figure in figures.values())


@pytest.mark.parametrize(("learner", "bound"), [("scm2", "bound_exp"), ("ivm", "bound_stable")])
def test_curves_follow_the_winners_path(figures, table, reported_run, learner, bound):
    winner = reported_run.select().learners[learner]
    path = table[(table.learner == learner) & (table.path == winner["path"])]
    whole = path[path.fold == -1]
    *_, mark = lines = figures[f"size-{learner}"].axes[0].lines
    drawn = {line.get_label(): line.get_ydata() for line in lines}
    assert drawn["bound"] == pytest.approx(whole[bound].to_numpy())
    assert drawn["certificate"] == pytest.approx(whole.certificate.to_numpy())
    assert drawn["test"] == pytest.approx(whole.test_errors.to_numpy() / 60)
    cv_errors = path.groupby("v").valid_errors.sum().to_numpy()
    assert drawn["CV"] == pytest.approx(cv_errors / winner["m"])
    assert mark.get_xydata().tolist() == [[winner["v"], winner[bound]]]


@pytest.mark.parametrize(
    ("name", "rows", "columns"), [("margin", "l_star", "v"), ("radius", "p", "R")]
)
def test_maps_hold_the_lowest_bounds_in_order(figures, table, reported_run, name, rows, columns):
    winner = reported_run.select().learners["scm2"]
    cells = table[(table.learner == "scm2") & (table.fold == -1) & (table.kind == winner["kind"])]
    lowest = cells.pivot_table("bound_exp", rows, columns, aggfunc="min")
    axes = figures[f"{name}-scm2"].axes[0]
    np.testing.assert_array_equal(axes.images[0].get_array(), lowest)
    ticks = [float(tick.get_text().replace("∞", "inf")) for tick in axes.get_xticklabels()]
    assert ticks == pytest.approx(list(lowest.columns), rel=0.005)
    x, y = axes.lines[0].get_xydata()[0].astype(int)
    assert (lowest.index[y], lowest.columns[x]) == (winner[rows], winner[columns])


def test_every_classifier_has_a_dot_at_its_place(figures, table):
    cells = table[(table.learner == "scm2") & (table.fold == -1)]
    points = np.column_stack([cells.test_errors / 60, cells.bound_exp])
    dots = figures["error-scm2"].axes[0].collections[-1].get_offsets()
    apart = np.abs(points[:, None] - np.asarray(dots)).max(axis=2)
    assert apart.min(axis=0).max() == 0
    assert apart.min(axis=1).max() < 0.006


def test_parts_of_a_certificate_add_up_to_it(figures, reported_run):
    bars = figures["certificate"].axes[0].containers
    winners = reported_run.select().learners
    parts = {
        name: {part.get_label(): part[place].get_width() for part in bars}
        for place, name in enumerate(winners)
    }
    for name, winner in winners.items():
        assert sum(parts[name].values()) == pytest.approx(winner["certificate"])
    assert parts["stumps"]["compression set"] == 0
    assert parts["ivm"]["message"] == pytest.approx(0, abs=1e-8)

    m, d, k = (winners["scm2"][name] for name in "mdk")
    share = 0.05 / 5 / 3  # the halves take four fifths
    with_rows = share * 6 / (math.pi * (d + 1)) ** 2 / math.comb(m, d)
    steps = [k / m, beta.isf(share, k + 1, m - k), beta.isf(with_rows, k + 1, m - d - k)]
    assert np.cumsum(list(parts["scm2"].values()))[:3] == pytest.approx(steps)


def test_a_new_learner_is_drawn_with_no_change_to_the_report(monkeypatch, tmp_path):
    class Toy(LEARNERS["stumps"]):
        name = "toy-2"
        traits = replace(LEARNERS["stumps"].traits, term="twig")

    monkeypatch.setitem(LEARNERS, Toy.name, Toy)
    run = run_without_ray(patients(), tmp_path, {"sweep.learners": [Toy.name]})
    drawn = scmsweep.figures(run)
    assert list(drawn) == ["certificate", "size-toy-2", "margin-toy-2", "error-toy-2"]
    assert "twigs" in drawn["size-toy-2"].axes[0].get_xlabel()
    assert drawn["error-toy-2"].axes[0].get_xlabel() == "CV error"


def test_a_comparison_draws_each_interval(write_comparison):
    comparison = scmsweep.open_comparison(write_comparison())
    drawn = scmsweep.figures(comparison)
    assert set(drawn) == {f"differences-{name}" for name in ("first", "second", "(all)")}
    spans = [list(line.get_xdata()) for line in drawn["differences-first"].axes[0].lines]
    for pair in comparison.differences().query("dataset == 'first'").itertuples():
        assert [pair.low, pair.high] in spans


def test_a_path_in_place_of_a_run_is_refused(reported_run):
    with pytest.raises(scmsweep.InputError, match="open_run"):
        scmsweep.figures(reported_run.path)
