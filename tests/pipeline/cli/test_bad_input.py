"""A user's mistake gets one message and exit status 2, before Ray starts or anything is written."""

import sys

import pytest

from tests.support import cli, patients, run_without_ray


@pytest.fixture(autouse=True)
def in_an_empty_folder_without_ray(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "scmsweep.execution.cluster", None)
    patients(60).to_csv("data.csv", index=False)


def refusal(*arguments):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("error: ") == 1
    return result.stderr.partition("error: ")[2]


@pytest.mark.parametrize(
    ("content", "label", "words"),
    [
        (None, "y", "no such file"),
        ("", "y", "empty"),
        ("a,y\n1,0\n2,1\n", "z", '"z"'),
        ("a,y\n1,u\n2,u\n5,u\n", "y", "u (3)"),
        ("a,y\n1,u\n2,v\n5,u\n", "y", "too few for 5 folds"),
    ],
)
def test_a_bad_table(content, label, words, tmp_path):
    if content is not None:
        (tmp_path / "bad.csv").write_text(content)
    assert words in refusal("run", "--data", "bad.csv", "--label", label)
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("grid.vv=3", 'no key "grid.vv". Did you mean "v"?'),
        ("grd.v=3", 'Did you mean "grid"?'),
        ("folds=2", "sweep.folds"),
        ("grid.v=0", "grid.v cannot be 0"),
        ("grid.v=true", "grid.v cannot be True"),
        ("grid.v=2.5", "grid.v cannot be 2.5"),
        ("grid.p=[1,-1]", "grid.p cannot be -1"),
        ("grid.p=[nan]", "grid.p cannot be nan"),
        ("grid.p=[]", "at least one value"),
        ("grid.p=[1,1]", "twice"),
        ("grid.p=[1,", "not TOML"),
        ("grid.l_star=40", "grid.l_star cannot be 40"),
        ("grid.metric=cosine", "'l2', 'l1' or 'linf'"),
        ("grid=3", "table of keys"),
        ("grid.v", "KEY=VALUE"),
        ("ivm.kernels=poly", "is no kernel"),
        ("sweep.delta=1", "sweep.delta cannot be 1"),
        ("sweep.folds=1", "2 or more"),
        ("sweep.learners=scm3", 'no learner "scm3". Did you mean "scm2"?\n'),
        ("data.test_fraction=1.5", "data.test_fraction cannot be 1.5"),
        ("data.test_rows=60", "holds out 60 rows of 60"),
        ("data.reference_rows=100", "0 rows are left to train on"),
        ("data.scaling=none", "radius_max"),
        ("data.scaling=declared", "a range for glucose, bmi"),
        ("data.ranges.bmi=[5,1]", "[lowest, highest]"),
        ("data.ranges.smoker=[0,1]", "not a numeric feature"),
        ('data.categories.bmi=["a"]', "not a categorical feature"),
    ],
)
def test_a_bad_setting(setting, words):
    assert words in refusal("run", "--data", "data.csv", "--label", "outcome", "--set", setting)


def test_a_grid_past_the_limit():
    huge = ["--set", "grid.v=1000", "--set", "grid.radius_steps=100000"]
    assert "the limit is" in refusal("run", "--data", "data.csv", "--label", "outcome", *huge)


def test_a_sweep_that_cannot_fit_in_memory_names_the_setting_to_lower(monkeypatch):
    monkeypatch.setattr("scmsweep.execution.resources.memory_limit", lambda: 2 * 2**30)
    patients(30_000).to_csv("data.csv", index=False)
    wide = ["--learners", "scm1", "--set", "grid.max_centers=30000"]
    message = refusal("run", "--data", "data.csv", "--label", "outcome", *wide)
    assert "Lower grid.max_centers" in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"[grid\n", "line 1"),
        (b"\xff\xfea\x00=", "not TOML"),
        (b"a = " + b"[" * 5000, "not TOML"),
        (b"#" * 5_000_000, "at most 4 MiB"),
        (b"[[datasets]]\npath = 'a'", "scmsweep compare"),
    ],
    ids=range(5),
)
def test_a_bad_sweep_file(content, words, tmp_path):
    (tmp_path / "sweep.toml").write_bytes(content)
    assert words in refusal("run", "sweep.toml")


def test_a_table_in_the_sweep_files_place_points_to_the_flag():
    assert "--data" in refusal("run", "data.csv")
    assert "--data" in refusal("run", "--label", "outcome")


def test_a_folder_that_is_not_this_run_is_left_as_it_was(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/chapter1.tex").write_text("mine")
    run_without_ray("data.csv", "other", {"sweep.learners": "stumps"})
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    command = ["run", "--data", "data.csv", "--label", "outcome", "--learners", "scm1"]
    for out, words in [("thesis", "left alone"), ("other", "another run"), ("data.csv", "a file")]:
        assert words in refusal(*command, "--out", out)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--by", "best"], "no selector"),
        (["--by", "bound:tight"], "no bound"),
        (["--by", "bound:stable"], "nothing qualifies"),
        (["--by", "cv"], "needs folds"),
        (["--by", "nowhere:score"], "cannot be imported"),
        (["--learner", "ivm"], "no learner in this run"),
        (["--model", "data.csv/model.json"], "cannot be written"),
    ],
)
def test_a_bad_selection(arguments, words):
    run_without_ray("data.csv", "run", {"sweep.learners": "stumps", "sweep.folds": 0})
    assert words in refusal("select", "run", *arguments)


def test_a_folder_that_is_no_run():
    assert "not a run folder" in refusal("select", "nowhere")
