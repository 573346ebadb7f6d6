"""How a sweep is cut into tasks."""

import numpy as np
import pandas as pd
import pytest

from scmsweep.sweeping import planning
from scmsweep.sweeping.sweep import Sweep
from tests.support import SMALL_GRID, read_classifiers, run_without_ray


@pytest.fixture(scope="module")
def large_sweep():
    x = np.random.default_rng(0).random((100_000, 10))
    table = pd.DataFrame(x).add_prefix("x").assign(label=(x[:, 0] > 0.6).astype(int))
    return Sweep.from_settings({"data": {"label": "label"}}, table)


def test_each_fold_trains_each_cell_once_however_it_is_cut(large_sweep):
    tasks, shape = large_sweep.manifest.tasks, large_sweep.prepared.problem.shape
    assert len({task.name for task in tasks}) == len(tasks)
    for learner in large_sweep.config.learners:
        grid = learner.grid(shape)
        for fold in range(-1, 5):
            own = [task for task in tasks if (task.learner, task.fold) == (learner.name, fold)]
            cells = np.concatenate([grid.cells(task.cuts) for task in own])
            assert np.array_equal(np.sort(cells), np.arange(grid.size))


def test_a_large_sweep_has_two_tasks_for_each_of_250_cores_and_ends_on_short_ones(large_sweep):
    tasks = large_sweep.manifest.tasks
    assert len(tasks) > 500
    assert max(task.seconds for task in tasks) < sum(task.seconds for task in tasks) / 250
    first, last = (
        [task.seconds for task in tasks if (task.learner, task.fold) == ("scm2", fold)]
        for fold in (0, 4)
    )
    assert max(last) < np.median(first)


def test_tasks_cut_shorter_give_the_same_table(patients_csv, tmp_path, monkeypatch):
    settings = SMALL_GRID | {"sweep.learners": ["scm2", "scm1"], "sweep.folds": 2}
    run_without_ray(patients_csv, tmp_path / "whole", settings)
    monkeypatch.setattr(planning, "LONG_SECONDS_IN_LATE_FOLDS", 0)
    monkeypatch.setattr(planning, "MOST_LEFT_BY_A_CUT", 1)
    run_without_ray(patients_csv, tmp_path / "cut", settings)
    shards = [len(list(tmp_path.glob(f"cut/classifiers/scm?-fold{fold}-*"))) for fold in (0, 1)]
    assert shards[1] >= 4 * shards[0]
    assert read_classifiers(tmp_path / "cut").equals(read_classifiers(tmp_path / "whole"))
