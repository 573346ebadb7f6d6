"""A sweep does its likeliest winners first, and one that is stopped says how to use them."""

import json
import os
import shlex
from functools import partial

import pytest

from scmlearn.basics.wording import percent_above
from scmsweep.configuration.settings import nested
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.sweeping.planning import in_sending_order
from scmsweep.sweeping.sweep import Sweep
from scmsweep.text.console import Console, Progress
from tests.support import SMALL_GRID, cli

SETTINGS = SMALL_GRID | {"data.label": "outcome", "data.positive": "diabetic"}


def test_the_likeliest_halves_come_first_and_the_rest_longest_first(patients_csv):
    manifest = Sweep.from_settings(nested(SETTINGS), patients_csv).manifest
    order = in_sending_order(manifest.tasks, manifest.terms)
    assert sorted(task.name for task in order) == sorted(task.name for task in manifest.tasks)
    assert {task.name for task in order[:3]} == {"points-half0", "scorecard-half0", "tree-half0"}
    assert [task.half for task in order[3:8]] == [1, 1, 1, 2, 3]
    rest = [task.seconds for task in order[8:]]
    assert rest == sorted(rest, reverse=True)


@pytest.mark.parametrize("goal", [{}, {"goal.min_sensitivity": 0.7}])
def test_the_advice_of_an_interrupted_run_saves_a_model_that_verifies(
    goal, patients_csv, tmp_path, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Progress, "advance", interrupt)
    sweep = Sweep.from_settings(nested(SETTINGS | goal), patients_csv)
    for _ in range(2):  # the second also counts what the first has stored
        said, console = [], Console(quiet=True)
        monkeypatch.setattr(console, "say", lambda line, said=said, **_: said.append(line))
        with pytest.raises(KeyboardInterrupt):
            sweep.run(sweep.folder("my run"), Placement(cpus=1), console)
    *_, promise, command = said
    best = json.loads(cli(*shlex.split(command)[1:], "--json").stdout)["best"]
    assert f" {percent_above(best['goal_bound' if goal else 'certificate'])}" in promise
    assert f"by {best['learner']}." in promise
    assert cli("verify", "model.json", patients_csv).exit_code == 0
    assert f"`{command.strip()}`" in cli("predict", "my run", patients_csv).stderr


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
