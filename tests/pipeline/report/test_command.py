"""`scmsweep report` on unusual runs, and on mistakes."""

import json
import shutil
from pathlib import Path

import matplotlib.figure  # an old version warns as it loads, which must not count below
import numpy as np
import pandas as pd
import pytest

import scmsweep
from scmlearn.basics.wording import counted
from tests.support import cli, patients, run_without_ray

pytestmark = pytest.mark.filterwarnings("error")
BARE = {"sweep.learners": ["scm1"], "sweep.folds": 0, "sweep.halves": 0}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(folder):
    result = cli("report", folder, "--json")
    assert result.exit_code == 0, result.stderr
    written = json.loads(result.stdout)
    return written, Path(written["report"]).read_text(encoding="utf-8"), result.stderr


def test_page_is_named_after_the_folder_and_warns_of_the_rows_it_holds():
    model = run_without_ray(patients(), "runs/pima", BARE).select("certificate").model
    kept = counted(len(model._predictor.form.balls), "row")
    result = cli("report", "runs/pima/")
    assert result.stdout == "pima-report.html\n"
    assert f"It holds {kept} of your data" in result.stderr
    assert f"It holds {kept} of the data" in Path("pima-report.html").read_text("utf-8")


def test_page_is_the_same_from_a_uri_and_under_any_matplotlibrc(tmp_path):
    run_without_ray(patients(), "run", BARE)
    _, plain, _ = report("run")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        written, page, _ = report((tmp_path / "run").as_uri())
        assert matplotlib.rcParams["svg.fonttype"] == "path"
    assert (written["report"], written["bytes"]) == ("run-report.html", len(plain.encode()))
    assert page == plain
    assert str(tmp_path) not in page


def test_uncertified_run_with_no_folds_or_test_rows_shows_only_what_it_has():
    run = run_without_ray(patients(), "run", BARE | {"data.scaling": "train"})
    assert scmsweep.figures(run)["size-scm1"].get_suptitle() == "not certified"
    written, page, _ = report("run")
    assert written["figures"] == ["size-scm1"]
    assert "Not certified" in page
    for absent in ("confidence", "Test rows", "CV", "test error"):
        assert absent not in page.partition("<img")[0]


def test_constant_classifier_on_a_grid_of_one_cell_is_said_plainly():
    data = pd.DataFrame({"x": 1.0, "outcome": ["a", "b", "b"] * 30})
    one_cell = {"grid.v": 1, "grid.p": ["inf"], "grid.l_star": [0], "grid.kind": ["conjunction"]}
    run_without_ray(data, "run", {"sweep.learners": ["stumps"], **one_cell})
    written, page, notes = report("run")
    assert "no rule does enough better" in page
    assert "no better than the majority class" in page
    assert (written["data_rows"], notes) == (0, "")


@pytest.mark.parametrize("learner", ["scm1", "ivm"])  # one prints long, and the other wide
def test_model_on_5000_columns_is_cut_short(learner):
    values = np.random.default_rng(0).normal(size=(30, 5000)) + np.arange(30)[:, None] % 2
    data = pd.DataFrame(values).add_prefix("gene ").assign(outcome=["a", "b"] * 15)
    run_without_ray(data, "run", BARE | {"sweep.learners": [learner], "ivm.kernels": ["linear"]})
    written, page, _ = report("run")
    assert "This is cut short" in page
    assert written["bytes"] < 150_000


@pytest.mark.parametrize("shard", ["ivm-all-*", "stumps-fold1-*"])
def test_incomplete_run_exits_with_3_and_writes_nothing(reported_run, shard):
    shutil.copytree(reported_run.path, "run")
    next(Path("run/classifiers").glob(shard)).unlink()
    result = cli("report", "run")
    assert result.exit_code == 3
    assert "1 shard missing" in result.stderr
    assert not list(Path().glob("*.html"))


def test_incomplete_comparison_exits_with_3(write_comparison):
    folder = write_comparison()
    (folder / "results.parquet").unlink()
    assert cli("report", folder).exit_code == 3


def test_comparison_of_one_split_claims_no_interval(write_comparison):
    written, page, _ = report(write_comparison(["only"], repeats=1))
    assert written["figures"] == ["differences-only"]
    assert "An interval needs two or more splits" in page


def test_comparison_of_one_method_has_a_table_and_no_figure(write_comparison):
    written, page, _ = report(write_comparison(selectors=["cv"]))
    assert written["figures"] == []
    assert "10.00%" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere is not a run folder"),
        (["trial", "--out", "trial"], "trial cannot be written"),
        (["trial", "--out", "file:///page.html"], "must be a local file"),
    ],
)
def test_a_mistake_gets_one_message(write_comparison, arguments, message):
    write_comparison(selectors=["cv"])
    result = cli("report", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
