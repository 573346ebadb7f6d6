"""What `run` and `select` say must not leave a user with a false belief."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import scmsweep
from scmsweep.text.console import wrapped
from tests.support import SMALL_GRID, cli, patients, set_flags


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(frame, *flags, learners="points", **settings):
    frame.to_csv("data.csv", index=False)
    settings = SMALL_GRID | {"sweep.folds": 2, "points.v": 4} | settings
    usual = "--data", "data.csv", "--label", "outcome", "--out", "run", "--cpus", 1
    result = cli("run", *usual, "--learners", learners, *set_flags(settings), *flags)
    assert result.exit_code == 0, result.stderr
    return result


def rare(rows=1200, seed=0, slope=1.5):
    rng = np.random.default_rng(seed)
    x, other = rng.normal(size=(2, rows)).round(2)
    ill = rng.random(rows) < 0.4 * expit(slope * x - 1.5)
    return pd.DataFrame({"x": x, "other": other, "outcome": np.where(ill, "yes", "no")})


def test_run_prints_the_model_whole_in_plain_words_and_the_next_command():
    shown = run(patients(400), learners="points,tree").stdout
    model = scmsweep.load_model("run")
    assert all(line in shown for line in str(model).split("\n"))
    assert re.findall(r"^  (certificate|risk|bound|cv) ", shown, re.M) == [
        *("certificate", "risk", "bound", "cv")
    ]
    assert not re.search("δ|nats|fold|half|halves|held|training-set|at once", shown)
    assert re.search(r"Of those unseen rows, it misses \d+ of \d+ diabetic", shown)
    assert re.search("δ, and pays .* nats", cli("select", "run").stdout)


@pytest.mark.parametrize("flags", [[], ["--risk"]], ids=["plain", "risk"])
def test_every_command_that_run_suggests_works(flags):
    shown = run(rare(600, slope=4), *flags, **{"data.test_fraction": 0.2}).stdout
    suggested = re.findall(r"^  \S*scmsweep (.*?) +#", shown.replace("FILE", "data.csv"), re.M)
    assert [cli(*line.split()).exit_code for line in suggested] == [0] * 5
    assert shown.count("(above)") == 1


def test_sentences_are_wrapped_on_a_terminal_and_tables_are_not(monkeypatch):
    lines = ["one two three", "", "  a table's long line"]
    monkeypatch.setenv("COLUMNS", "8")
    assert wrapped(lines) == lines
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert wrapped(lines) == ["one two", "three", *lines[1:]]


def test_the_test_rows_are_blind_to_a_column_that_was_simulated_with_the_runs_seed():
    x = np.random.default_rng(0).uniform(size=400)
    run(pd.DataFrame({"x": x, "outcome": (x > 0.5) * 1}), **{"data.test_fraction": 0.25})
    rows = pd.read_parquet("run/data/rows.parquet")
    assert 0.4 < x[rows.row[rows.role == "test"]].mean() < 0.6


def test_the_promise_says_that_it_covers_only_rows_with_a_label():
    frame = patients(300)
    frame.loc[frame.glucose > 160, "outcome"] = None
    shown = run(frame).stdout
    for text in (shown, cli("verify", "run", "data.csv").stdout):
        assert "of new rows from the same source that have a label" in text
        assert f"had {frame.outcome.isna().sum()} rows with no label" in text


def test_a_goal_leads_and_select_ends_by_saying_that_its_default_is_another_model():
    shown = run(rare(), "--min-sensitivity", 0.9).stdout
    assert shown.index("finds at least 90%") < shown.index("error at most")
    last = cli("select", "run", "--model", "m.json").stdout.splitlines()[-1]
    assert re.match("This is not the goal's model.* select run --by goal --model m.json$", last)
    result = cli("select", "run", "--by", "goal", "--per-class")
    assert (result.exit_code, "Leave --per-class out" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("test", "warning"),
    [
        (rare(seed=1, slope=-1.5), "the test rows break this model's promise"),
        (rare(slope=5), "the test table repeats training rows"),
        (rare(seed=1, slope=5), None),
    ],
    ids=["weak", "same", "fresh"],
)
def test_run_and_the_page_flag_a_test_table_that_misleads(test, warning):
    test.to_csv("test.csv", index=False)
    shown = run(rare(slope=5), "--min-sensitivity", 0.9, "--test", "test.csv").stdout
    cli("report", "run", "--out", "page.html")
    for text in (shown, Path("page.html").read_text("utf-8").replace("&#39;", "'")):
        assert re.findall("Warning: (the test [^,]*)", text)[:1] == ([warning] if warning else [])
        named = "The sensitivity was promised to be at least 90" in " ".join(text.split())
        assert named == ("break" in (warning or ""))
    assert ('class="verdict uncertified"' in text) == named


def test_each_of_several_classes_has_its_share_of_misses():
    frame = patients(400)
    frame.loc[:15, "outcome"] = "urgent"
    shown = run(frame, learners="tree", **{"data.scaling": "train"}).stdout
    assert re.search(r"unseen rows, it misses .*(\d+) of \1 urgent \(100.0%\)", shown)


def test_a_rare_outcome_gets_a_risk_score_and_balanced_gets_no_constant():
    assert "A risk score for outcome = yes, since no model" in run(rare()).stdout
    selection = scmsweep.open_run("run").select("balanced")
    rates = selection.best["class_certificates"]
    assert rates["false_positive_rate"] + rates["false_negative_rate"] == pytest.approx(
        selection.best["score"]
    )
    assert len(set(selection.model.predict(rare()))) == 2
    cli("report", "run", "--by", "balanced", "--out", "page.html")
    for text in (cli("select", "run", "--per-class").stdout, Path("page.html").read_text("utf-8")):
        assert "not together with a certificate" in text


def test_a_direction_binds_the_model_that_is_shown():
    settings = {"points.decreasing": ["glucose"], "data.positive": "diabetic"}
    found = json.loads(run(patients(300), "--json", learners="points,tree", **settings).stdout)
    by_certificate = found["selections"]["certificate"]
    assert by_certificate["learners"]["tree"]["certificate"] < by_certificate["best"]["certificate"]
    assert {each["best"]["learner"] for each in found["selections"].values()} == {"points"}


def test_turning_the_folds_off_says_that_the_halves_go_too():
    flags = "--learners", "tree", "--set", "sweep.folds=0", "--dry-run"
    assert "also turns off the halves" in cli("run", *flags).stderr
    assert "turns off" not in cli("run", *flags, "--set", "sweep.halves=0").stderr


@pytest.mark.parametrize("command", ["run", "compare"])
def test_settings_that_come_from_the_folder_are_named_and_a_plain_resumption_has_none(command):
    patients(120).to_csv("data.csv", index=False)
    usual = [command, "--data", "data.csv", "--label", "outcome", "--out", "out", "--cpus", 1]
    usual += set_flags({"points.v": 2, "sweep.folds": 0, "sweep.halves": 1})
    if command == "compare":
        usual += ["--repeats", 1, *set_flags({"compare.baselines": []})]
    flags = ["--learners", "points", "--drop", "bmi", "--risk"]
    for _ in range(2):
        assert "earlier settings" not in cli(*usual, *flags).stderr
    inherited = 'data.drop = ["bmi"], sweep.learners = ["points"], goal.risk = true.'
    assert f"earlier settings still apply: {inherited}" in cli(*usual).stderr


def test_what_the_table_decided_is_not_named_as_a_setting_of_the_folder():
    patients(120).to_csv("data.csv", index=False)
    command = ["run", "--data", "data.csv", "--label", "smoker", "--quick", "--cpus", 1]
    command += ["--out", "out", *set_flags({"points.v": 2, "tree.v": 2, "sweep.halves": 1})]
    assert "Left out" in cli(*command).stderr
    assert "earlier settings" not in cli(*command).stderr


def test_pythons_default_choice_warns_where_the_run_showed_a_risk_score(recwarn):
    settings = {"points.v": 2, "sweep.folds": 0, "sweep.halves": 1}
    arguments = {"data": rare(), "label": "outcome", "learners": ["points"], "cpus": 1}
    whole = scmsweep.run(**arguments, settings=settings, risk=True)
    assert whole.select("bound").by == "bound"
    assert scmsweep.run(**arguments, settings=settings, risk=True, quick=True).select().by == "goal"
    assert not [each for each in recwarn if "select(" in str(each.message)]
    with pytest.warns(UserWarning, match=r'call select\("goal"\)'):
        assert whole.select().by == "bound"
