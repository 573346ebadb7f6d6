"""The page of a comparison. The tests of the report open it in a browser too."""

import re

import pandas as pd
import pytest

import scmsweep
from tests.pipeline.comparison.studies import compare_without_ray
from tests.support import cli, patients


@pytest.fixture(scope="module")
def curves(tmp_path_factory):
    """The data set `copied` draws a warning, and is too small for the larger size."""
    settings = {
        "sweep": {"learners": ["stumps"], "folds": 0, "halves": 0},
        "compare.selectors": ["bound", {"mine": lambda table: table["k"] / table["m"]}],
        "compare.baselines": ["majority"],
        "compare.train_rows": [50, 150],
    }
    data = {"large": patients(400), "copied": pd.concat([patients(100)] * 2)}
    return compare_without_ray(data, tmp_path_factory.mktemp("curves"), settings)


@pytest.fixture(scope="module")
def page(curves, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "page.html"
    assert cli("report", curves.path, "--out", file).exit_code == 0
    return file.read_text("utf-8")


def words(page, section):
    html = re.search(f'<section id="{section}".*?</section>', page, re.S)[0]
    return " ".join(re.sub("<[^>]*>", "", html).split())


def test_the_table_of_the_data_sets_is_at_one_size_and_names_it(curves, page):
    errors = curves.summary().set_index(["dataset", "train_rows", "method"])["error_rate"]
    assert "with 50 training rows" in words(page, "errors")
    shown = float(re.search("large (.*?) ±", words(page, "errors"))[1])
    assert shown == pytest.approx(100 * errors["large", 50, "stumps/bound"], abs=0.051)


def test_the_datas_warnings_are_on_the_page(page):
    assert re.search("copied: .*repeat", words(page, "warnings"))
    assert "copied: left out at 150 rows" in words(page, "warnings")


def test_the_headline_gives_the_runner_up_and_the_margin(curves, page):
    means = curves.summary().query("dataset == '(all)'").sort_values("error_rate")
    first, second = means.iloc[0], means[means["error_rate"] > means["error_rate"].min()].iloc[0]
    margin = 100 * (second["error_rate"] - first["error_rate"])
    assert (
        f"The runner-up is {second['method']}, with {second['error_rate']:.2%}: a margin of "
        f"{margin:.2f} points (95% interval: "
    ) in words(page, "verdict")


def test_a_users_score_has_a_curve_beside_its_test_error(curves):
    score, error, _ = scmsweep.figures(curves)["curve-scores-large"].axes[0].lines
    rows = curves.results.query("dataset == 'large' and selector == 'mine' and learner == 'best'")
    rows = rows.assign(error=rows["test_errors"] / rows["test_rows"])
    means = rows.groupby("train_rows")[["score", "error"]].mean()
    assert list(score.get_ydata()) == pytest.approx(list(means["score"]))
    assert list(error.get_ydata()) == pytest.approx(list(means["error"]))
    assert f"exceeded on {(rows['error'] > rows['score']).mean():.0%}" in score.get_label()


def test_the_majority_does_not_set_the_scale_of_the_differences(curves):
    rows = curves.results.query("dataset == 'large' and train_rows == 150")
    errors = {"bound": 20, "mine": 22, "baseline": 100}
    rows = rows.assign(test_errors=rows["selector"].map(errors))
    figure = scmsweep.figures(scmsweep.Comparison("somewhere", rows))["differences-large"]
    assert figure.axes[0].get_xlim()[1] < 0.02
