"""Training speed on one core, with no Ray, against two other programs."""

import json
import runpy
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.measuring import SCMSWEEP, median_seconds, noisy_table, settings_flags
from benchmarks.sections import Bench, Figure, section
from scmlearn.basics.arrays import Array
from scmlearn.data.draws import Role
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


@section("scm2", usual=True)
def scm2(bench: Bench) -> Iterator[Figure]:
    """Training `scm2` on one core, against --yardstick."""
    for rows, repeats in ((400, 15), (2000, 3)):
        yield from _scm2(rows, repeats, bench.yardstick, bench.folder / str(rows))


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
        plain, scales = _plain_sweep(yardstick, x, y)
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


@section("command", usual=True)
def command(bench: Bench) -> Iterator[Figure]:
    """A whole command of `scm2`, less one whose grid has a single cell."""
    folder, yardstick = bench.folder, bench.yardstick
    rows, largest, table = 2000, 8**0.5, noisy_table(2500, 8)
    table[:rows].to_csv(folder / "train.csv", index=False)
    table[rows:].to_csv(folder / "test.csv", index=False)
    settings = {"data.test": folder / "test.csv", "data.scaling": "none", "sweep.folds": 0}
    run = [*SCMSWEEP, "run", "--data", folder / "train.csv", "--label", "label", "--cpus", 1]
    run += ["--learners", "scm2", *settings_flags(settings | {"grid.radius_max": largest})]
    cell = {"radius_steps": 1, "l_star": 0, "p": 1, "v": 1, "kind": "conjunction"}
    near_empty = [*run, *settings_flags({f"grid.{key}": value for key, value in cell.items()})]
    x, y = np.ascontiguousarray(table.iloc[:, :-1]), table["label"].to_numpy() == 1
    ours, slow = [], []
    for turn in range(2):
        whole, empty = median_seconds(
            [*run, "--out", folder / f"whole-{turn}-{{turn}}"],
            [*near_empty, "--out", folder / f"empty-{turn}-{{turn}}"],
            repeats=3,
        )
        ours.append(whole - empty)
        if yardstick is not None:
            plain, scales = _plain_sweep(yardstick, x, y)
            started = time.perf_counter()
            plain(x[:rows], y[:rows], x[rows:], y[rows:], scales)
            slow.append(time.perf_counter() - started)
    yield "`scm2` on 2,000 rows: the command, less a near-empty one", f"{np.median(ours):.2f} s"
    if slow:
        ratios = ", ".join(f"{ratio:.1f}×" for ratio in np.divide(slow, ours))
        yield f"… against the yardstick's {np.median(slow):.0f} s, in two turns", ratios


def _plain_sweep(yardstick: Path, x: Array, y: Array) -> tuple[Callable[..., Array], Array]:
    """The yardstick, compiled, and the values of R that it should take."""
    plain, scales = runpy.run_path(str(yardstick))["sweep"], 8**0.5 * np.arange(1, 31) / 30
    plain(x[:20], y[:20], x[20:25], y[20:25], scales)
    return plain, scales


@section("stumps", usual=True)
def stumps(bench: Bench) -> Iterator[Figure]:
    """Training `stumps` on one core, against --pyscm."""
    folder, python = bench.folder, bench.pyscm
    for rows, columns in ((400, 8), (5000, 30)):
        settings = {"data": {"label": "label"}, "sweep": {"learners": "stumps", "halves": 0}}
        sweep = Sweep.from_settings(settings, noisy_table(rows, columns))
        (ours,) = cpu_seconds(all_tasks(sweep, folder / str(rows)), repeats=5)
        yield f"`stumps` on {rows:,} × {columns}, 5 folds, with bounds and Parquet", f"{ours:.3f} s"
        if python is not None:
            problem, saved = sweep.prepared.problem, folder / "rows.npz"
            train = problem.roles.rows(Role.TRAIN)
            x, y = problem.raw.values[train], problem.positive[train].astype(int)
            np.savez(saved, x=x, y=y, fold=problem.roles.fold[train])
            grid = json.dumps(sweep.manifest.config["grid"])
            theirs = float(subprocess.check_output([python, "-c", _PYSCM, saved, grid]))
            yield "… against `GridSearchCV` over pyscm", f"{theirs / ours:.0f}×"
