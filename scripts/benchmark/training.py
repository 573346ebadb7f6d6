"""Training speed on one core, with no Ray, against two other programs."""

import json
import runpy
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from measuring import Figure, noisy_table

from scmlearn.data.splits import Role
from scmsweep.results.run import open_run
from scmsweep.sweeping.sweep import Sweep

# pyscm has no p = ∞, so a penalty that no gain can outweigh stands in for it.
_PYSCM = """
import json, sys, time
import numpy as np
from pyscm import SetCoveringMachineClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
rows, grid = np.load(sys.argv[1]), json.loads(sys.argv[2])
grid = {
    "p": [1e6 if p == "inf" else p for p in grid["p"]],
    "max_rules": list(range(1, grid["v"] + 1)),
    "model_type": grid["kind"],
}
search = GridSearchCV(
    SetCoveringMachineClassifier(), grid, cv=PredefinedSplit(rows["fold"]), error_score="raise"
)
started = time.process_time()
search.fit(rows["x"], rows["y"])
print(time.process_time() - started)
"""


def cpu_seconds(*works: Callable[[], object], repeats: int) -> list[float]:
    """Medians. The works take turns, so that a machine whose speed drifts treats them alike."""

    def once(work: Callable[[], object]) -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return list(np.median([[once(work) for work in works] for _ in range(repeats)], axis=0))


def all_tasks(sweep: Sweep, folder: Path) -> Callable[[], None]:
    """Train, bound, encode and write every shard, as workers and their driver would."""
    store = sweep.open(sweep.folder(folder))
    jobs = sweep.jobs(store, sweep.manifest.tasks)

    def work() -> None:
        for job in jobs:
            job.store(job.work(job.shared))

    jobs[-1].work(jobs[-1].shared)
    return work


def scm2(yardstick: Path | None, folder: Path) -> Iterator[Figure]:
    for rows, repeats in ((400, 15), (2000, 3)):
        yield from _scm2(rows, repeats, yardstick, folder / str(rows))


def _scm2(rows: int, repeats: int, yardstick: Path | None, folder: Path) -> Iterator[Figure]:
    table = noisy_table(rows + rows // 4, 8)
    settings = {
        "data": {"label": "label", "scaling": "none"},
        "sweep": {"learners": "scm2", "folds": 0},
        "grid": {"radius_max": 8**0.5},
    }
    sweep = Sweep.from_settings(settings, table[:rows], table[rows:])
    (learner,), problem = sweep.config.learners, sweep.prepared.problem
    grid, sample = learner.grid(problem.shape), problem.sample()
    blocks = [grid.within(task.cuts) for task in sweep.manifest.tasks]
    works: list[Callable[[], object]] = [
        lambda: [learner.train(sample, block) for block in blocks],
        all_tasks(sweep, folder),
    ]
    x, y, results = sample.x, sample.y, []
    if yardstick is not None:
        plain, scales = runpy.run_path(str(yardstick))["sweep"], 8**0.5 * np.arange(1, 31) / 30
        plain(x[:20], y[:20], x[20:25], y[20:25], scales)
        works.append(lambda: results.append(plain(x[:rows], y[:rows], x[rows:], y[rows:], scales)))
    trained, stored, *slow = cpu_seconds(*works, repeats=repeats)
    yield f"`scm2` on {rows:,} rows: classifiers per CPU second", f"{grid.size / trained:,.0f}"
    if yardstick is None:
        return
    ours = open_run(folder).table(["center", "bits", "train_errors", "k", "test_errors"]).fillna(-1)
    same = np.array_equal(ours, results[0].reshape(-1, 5))
    yield "… the same rules and errors as the yardstick", "yes" if same else "NO"
    yield "… training, against the yardstick", f"{slow[0] / trained:.1f}×"
    yield "… with bounds and Parquet, against the yardstick", f"{slow[0] / stored:.1f}×"


def stumps(python: str | None, folder: Path) -> Iterator[Figure]:
    for rows, columns in ((400, 8), (5000, 30)):
        settings = {"data": {"label": "label"}, "sweep": {"learners": "stumps"}}
        sweep = Sweep.from_settings(settings, noisy_table(rows, columns))
        (ours,) = cpu_seconds(all_tasks(sweep, folder / str(rows)), repeats=5)
        yield f"`stumps` on {rows:,} × {columns}, 5 folds, with bounds and Parquet", f"{ours:.3f} s"
        if python is not None:
            problem, saved = sweep.prepared.problem, folder / "rows.npz"
            train = problem.split.rows(Role.TRAIN)
            x, y = problem.raw.values[train], problem.positive[train].astype(int)
            np.savez(saved, x=x, y=y, fold=problem.split.fold[train])
            grid = json.dumps(sweep.manifest.config["grid"])
            theirs = float(subprocess.check_output([python, "-c", _PYSCM, saved, grid]))
            yield "… against `GridSearchCV` over pyscm", f"{theirs / ours:.0f}×"
