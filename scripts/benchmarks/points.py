"""Time a whole path of `points` beside one 10-item fit of FasterRisk, on the same rows.

Each file has two classes, in a column named `label`. Both train on a third of the rows, at most
1,333, and are tested on as many more.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.sections import Bench, Figure, needed, section
from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part
from scmlearn.learners.points import Points, PointsSettings
from scmlearn.search.problem import Examples, Protocol, prepare
from scmsweep.reading import ReadOptions, as_raw_rows, read_dataset

FASTERRISK = """
import json, sys, time
import numpy as np
from fasterrisk.fasterrisk import RiskScoreClassifier, RiskScoreOptimizer

x, y, m = (np.load(sys.argv[1])[name] for name in ("x", "y", "m"))
started = time.process_time()
optimizer = RiskScoreOptimizer(X=x[:m], y=y[:m], k=min(10, x.shape[1]))
optimizer.optimize()
seconds = time.process_time() - started
said = RiskScoreClassifier(*(each[0] for each in optimizer.get_models())).predict(x[m:])
print(json.dumps([seconds, float((said != y[m:]).mean())]))
"""


class Result(NamedTuple):
    seconds: float  # of CPU
    test_error: float


def whole_path(rows: RawRows, labels: IntArray, m: int) -> Result:
    """Every size from 1 to the default v, with its nats and errors. The error is the last one's."""
    learner, ids = Points(PointsSettings()), np.arange(len(rows))
    sample = prepare(Examples(rows, labels, ids >= m, ids), [learner], Protocol()).sample()
    learner.train(sample, learner.grid(sample.shape))  # so that the kernels are loaded
    started = time.process_time()
    errors = learner.train(sample, learner.grid(sample.shape)).errors
    return Result(time.process_time() - started, errors[-1, Part.TEST].sum() / (len(rows) - m))


def fasterrisk(python: str, rows: RawRows, labels: IntArray, m: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.npz"
        np.savez(path, x=decile_items(rows, m), y=2.0 * labels - 1, m=m)
        done = subprocess.run([python, "-c", FASTERRISK, path], check=True, stdout=subprocess.PIPE)
    return Result(*json.loads(done.stdout.splitlines()[-1]))


def decile_items(rows: RawRows, m: int) -> FloatArray:
    """items[row, item]: each category, and `x <= decile` with medians filled in."""
    preprocessing = Declarations().fit(rows.take(np.arange(m)))
    items = [
        vector <= cut
        for vector in preprocessing.vectors(preprocessing.scaled(rows))
        for cut in np.unique(np.quantile(vector[:m], np.arange(1, 10) / 10, method="lower"))
        if cut < vector[:m].max()
    ]
    return np.array(items, np.float64).T


@section("points")
def points(bench: Bench) -> Iterator[Figure]:
    """A path of `points` against --fasterrisk, on each table in --data."""
    python, totals = needed(bench.fasterrisk, "--fasterrisk"), np.zeros(2)
    for file in needed(bench.data, "--data"):
        dataset = read_dataset(file, ReadOptions(label="label"))
        labels = np.asarray(dataset.labels.codes)
        order, m = np.random.default_rng(0).permutation(len(labels)), min(len(labels) // 2, 2000)
        m = 2 * m // 3
        rows, labels = as_raw_rows(dataset.features).take(order[: 2 * m]), labels[order[: 2 * m]]
        ours, theirs = whole_path(rows, labels, m), fasterrisk(python, rows, labels, m)
        totals += ours.seconds, theirs.seconds
        errors = f"test errors of {ours.test_error:.1%} and {theirs.test_error:.1%}"
        yield f"{file.stem}, {m:,} rows", f"{_times(ours.seconds, theirs.seconds)}; {errors}"
    yield "All", _times(*totals)


def _times(ours: float, theirs: float) -> str:
    return f"{ours:.3f} s against FasterRisk's {theirs:.2f} s, or {theirs / ours:.0f}×"
