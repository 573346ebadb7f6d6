"""A sweep does its likeliest winners first, and one that is stopped says how to use them."""

import json
import os
import shlex
from functools import partial

import numpy as np
import pytest

from scmlearn.basics.wording import percent_above
from scmlearn.claims.auc import auc_below
from scmsweep.configuration.settings import nested
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.sweeping.planning import in_sending_order
from scmsweep.sweeping.sweep import Sweep
from scmsweep.text.console import Console, Progress
from tests.support import SMALL_GRID, cli, patients

SETTINGS = SMALL_GRID | {"data.label": "outcome", "data.positive": "diabetic"}


def test_the_likeliest_halves_come_first_and_the_rest_longest_first(patients_csv):
    manifest = Sweep.from_settings(nested(SETTINGS), patients_csv).manifest
    order = in_sending_order(manifest.tasks, manifest.terms)
    assert sorted(task.name for task in order) == sorted(task.name for task in manifest.tasks)
    assert {task.name for task in order[:3]} == {"points-half0", "scorecard-half0", "tree-half0"}
    assert [task.half for task in order[3:8]] == [1, 1, 1, 2, 3]
    rest = [task.seconds for task in order[8:]]
    assert rest == sorted(rest, reverse=True)


@pytest.fixture
def one_more_task(tmp_path, monkeypatch):
    """Run a sweep in "my run", interrupt it after one task, and return its last two lines."""

    def interrupt(*_):
        raise KeyboardInterrupt

    def run(sweep):
        said, console = [], Console(quiet=True)
        monkeypatch.setattr(console, "say", lambda line, **_: said.append(line))
        with pytest.raises(KeyboardInterrupt):
            sweep.run(sweep.folder("my run"), Placement(cpus=1), console)
        return said[-2:]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Progress, "advance", interrupt)
    return run


@pytest.mark.parametrize("goal", [{}, {"goal.min_sensitivity": 0.7}])
def test_the_advice_of_an_interrupted_run_saves_a_model_that_verifies(
    goal, patients_csv, one_more_task
):
    sweep = Sweep.from_settings(nested(SETTINGS | goal), patients_csv)
    one_more_task(sweep)
    promise, command = one_more_task(sweep)  # which also counts what the first has stored
    best = json.loads(cli(*shlex.split(command)[1:], "--json").stdout)["best"]
    assert f" {percent_above(best['goal_bound' if goal else 'certificate'])}" in promise
    assert f"by {best['learner']}." in promise
    assert cli("verify", "model.json", patients_csv).exit_code == 0
    assert f"`{command.strip()}`" in cli("predict", "my run", patients_csv).stderr


def test_with_a_rare_outcome_the_advice_is_the_risk_score_once_there_is_one(one_more_task):
    table = patients(600)
    measure = table["glucose"] + 5 * patients(600, seed=1)["bmi"]
    table["outcome"] = np.where(measure > measure.quantile(0.9), "diabetic", "healthy")
    sweep = Sweep.from_settings(nested(SETTINGS | {"sweep.halves": 1}), table)
    assert "no better than the majority class" in one_more_task(sweep)[0]
    promise, command = [one_more_task(sweep) for _ in range(3)][-1]
    chosen = cli(*shlex.split(command)[1:], "--json")
    assert json.loads(chosen.stdout)["by"] == "risk"
    assert f"AUC at least {auc_below(json.loads(chosen.stdout)['best']['auc_bound'])}" in promise
    assert "left out" not in cli("select", "my run", "--partial", "--by", "certificate").stderr


def test_a_partial_choice_with_nothing_to_choose_does_not_advise_itself(patients_csv, tmp_path):
    sweep = Sweep.from_settings(nested(SETTINGS), patients_csv)
    sweep.open(sweep.folder(tmp_path))
    for by in ("bound", "certificate"):
        refused = cli("select", tmp_path, "--partial", "--by", by)
        assert refused.exit_code == 3
        assert f"No finished task has a classifier to choose by {by}." in refused.stderr
        assert ("--partial --by certificate" in refused.stderr) == (by == "bound")


@pytest.mark.ray
def test_the_urgent_jobs_are_done_here_while_ray_starts(monkeypatch):
    monkeypatch.setattr("scmsweep.execution.driver.RAY_SECONDS", 60)
    done = {}
    jobs = [
        Job(
            "job", lambda _: b"%d" % os.getpid(), 0, seconds, 1, partial(done.__setitem__, n), print
        )
        for n, seconds in enumerate([0.1, 0.1, 100, 0.1])
    ]
    console = Console(quiet=True)
    execute(jobs, Placement(cpus=2), console, urgent=3)
    assert [int(done[n]) == os.getpid() for n in range(4)] == [True, True, False, False]
    assert console.said[-1].startswith("4 of 4 tasks")
