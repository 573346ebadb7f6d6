"""`run --quick`: the halves of three learners, in threads, stored as any other run."""

import json

import pytest

import scmsweep
from scmsweep.configuration.config import Config
from tests.support import cli, patients, run_without_ray


@pytest.fixture(scope="module")
def quick(patients_csv, tmp_path_factory):
    """It runs on two cores. Ray is not allowed here, so they must be threads."""
    out = tmp_path_factory.mktemp("quick") / "run"
    flags = ["--data", patients_csv, "--label", "outcome", "--set", "sweep.halves=2", "--out", out]
    done = cli("run", *flags, "--quick", "--cpus", 2, "--json")
    assert done.exit_code == 0, done.stderr
    return out, flags, json.loads(done.stdout)


def test_its_winners_are_those_of_a_full_sweeps_halves(quick, patients_csv, tmp_path):
    out, _, shown = quick
    assert not (out / "classifiers").exists()
    assert set(shown["selections"]) == {"certificate"}
    settings = {"sweep.learners": ["scorecard", "points", "tree"], "sweep.folds": 0}
    settings |= {"grid.v": 3, "sweep.halves": 2}
    full = run_without_ray(patients_csv, tmp_path, settings)
    for by, selection in shown["selections"].items():
        theirs = full.select(by).best
        assert all(selection["best"][key] == theirs[key] for key in ("classifier", "score"))


def test_every_command_takes_it_and_it_resumes(quick, patients_csv, tmp_path):
    out, flags, shown = quick
    saved = cli("select", out, "--model", tmp_path / "model.json", "--json")
    assert json.loads(saved.stdout)["best"] == shown["selections"][shown["shown"]]["best"]
    assert cli("verify", tmp_path / "model.json", patients_csv).exit_code == 0
    assert cli("report", out, "--out", tmp_path / "page.html").exit_code == 0
    assert "This was a quick run" in (tmp_path / "page.html").read_text()
    assert scmsweep.open_run(out).table().empty
    for by in ("bound", "cv"):
        assert "without --quick" in cli("select", out, "--by", by).stderr
    next(out.glob("halves/tree-*")).unlink()
    assert json.loads(cli("status", out, "--json").stdout)["left"] == 1
    assert json.loads(cli("run", *flags, "--quick", "--json").stdout) == shown


@pytest.mark.parametrize(("noise", "shown"), [(0, "certificate"), (5, "risk")])
def test_it_makes_a_risk_score_only_if_that_may_be_shown(noise, shown, tmp_path):
    table = patients(600)
    measure = table["glucose"] + noise * patients(600, seed=1)["bmi"]
    table["outcome"] = measure > measure.quantile(0.9 if noise else 0.5)
    table.to_csv(tmp_path / "data.csv", index=False)
    flags = ["--data", tmp_path / "data.csv", "--label", "outcome", "--out", tmp_path / "run"]
    done = cli("run", *flags, "--quick", "--set", "sweep.halves=1", "--json")
    assert json.loads(done.stdout)["shown"] == shown
    assert "5 tasks, 2 of them for a risk score if one is needed" in done.stderr
    assert ("so a risk score is made too" in done.stderr) == (noise > 0)
    assert json.loads(cli("status", tmp_path / "run", "--json").stdout)["left"] == 0
    score = cli("select", tmp_path / "run", "--by", "risk")
    assert (score.exit_code == 0, "Ask with --risk" in score.stderr) == (noise > 0, noise == 0)
    assert cli("report", tmp_path / "run", "--out", tmp_path / "page.html").exit_code == 0


def test_it_pursues_a_goal_and_takes_many_classes(tmp_path):
    table, given = patients(), {"label": "outcome", "quick": True, "quiet": True}
    settings = {"sweep.halves": 1, "goal.false_negative_cost": 3, "sweep.learners": "scorecard"}
    run = scmsweep.run(
        data=table, positive="diabetic", settings=settings, out=tmp_path / "goal", **given
    )
    assert run.select("goal").best["goal_bound"] > 0
    table.loc[table["glucose"] < 90, "outcome"] = "low"
    run = scmsweep.run(data=table, settings={"sweep.halves": 1}, out=tmp_path / "three", **given)
    assert set(run.select("certificate").learners) == {"points", "tree"}


@pytest.mark.parametrize(("rows", "halves"), [(4999, 8), (5000, 4), (10_000, 2)])
def test_more_rows_get_fewer_halves(rows, halves):
    config = Config.from_settings({"sweep": {"quick": True}}).for_rows(rows)
    assert (config.sweep.halves, config.sweep.folds) == (halves, 0)


@pytest.mark.parametrize("setting", ["sweep.folds=3", "sweep.halves=0"])
def test_a_setting_that_contradicts_it_is_refused(setting):
    done = cli("run", "--quick", "--set", setting, "--dry-run")
    assert done.exit_code == 2 and "a quick run trains only on halves" in done.stderr
