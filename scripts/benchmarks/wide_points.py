"""Tables of points on packed columns, against the same tables unpacked."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.metrics import roc_auc_score

from benchmarks.sections import Bench, Figure, section
from scmlearn.basics.arrays import BoolArray
from scmlearn.estimators import PointsTable, RiskScore

TRAINING, TEST, COLUMNS, SEEDS = 600, 2000, 1000, range(100, 108)
Source = Callable[[np.random.Generator, BoolArray], BoolArray]  # it may change x, and gives y


def either(rng: np.random.Generator, x: BoolArray) -> BoolArray:
    """Any of three causes, with 2% of the labels flipped."""
    x[:, :3] = rng.random((len(x), 3)) < [0.25, 0.15, 0.05]
    return np.asarray(x[:, :3].any(axis=1) ^ (rng.random(len(x)) < 0.02))


def many(rng: np.random.Generator, x: BoolArray) -> BoolArray:
    """Twelve causes that add to the log odds."""
    x[:, :12] = rng.random((len(x), 12)) < 0.3
    total = x[:, :12] @ np.linspace(2.2, 0.5, 12)
    return np.asarray(total + rng.logistic(size=len(x)) > total.mean() + 0.5)


def lineages(rng: np.random.Generator, x: BoolArray) -> BoolArray:
    """As `either`, among the marks of 20 lineages and 250 near copies of the first cause."""
    marks = (rng.random((20, COLUMNS)) < 0.3)[rng.integers(20, size=len(x))]
    x[:] = marks ^ (rng.random(x.shape) < 0.03)
    y = either(rng, x)
    x[:, 10:260] = x[:, [0]] ^ (rng.random((len(x), 250)) < 0.02)
    return y


def figures(source: Source, seed: int, form: Callable[[BoolArray], Any]) -> list[float]:
    """In percent, on the test rows. The estimators pack a matrix if it is sparse."""
    rng = np.random.default_rng(seed)
    x = rng.random((TRAINING + TEST, COLUMNS)) < 0.01 * 50 ** rng.random(COLUMNS)
    y = source(rng, x)
    training, new, truth = (form(x[:TRAINING]), y[:TRAINING]), form(x[TRAINING:]), y[TRAINING:]
    plain = PointsTable().fit(*training)
    guarded = PointsTable(min_sensitivity=0.85).fit(*training)
    score = RiskScore().fit(*training)
    return [
        100 * np.mean(plain.predict(new) != truth),
        100 * np.mean(guarded.predict(new)[~truth]),
        100 * roc_auc_score(truth, score.decision_function(new)),
    ]


@section("wide-points")
def points(_: Bench) -> Iterator[Figure]:
    """Test error, false alarms under a goal, and AUC of points on 600 × 1,000, packed or not."""
    for source in (either, many, lineages):
        packed, unpacked = (
            np.array([figures(source, seed, form) for seed in SEEDS])
            for form in (scipy.sparse.csr_array, np.asarray)
        )
        noise = (packed - unpacked).std(axis=0, ddof=1) / np.sqrt(len(SEEDS))
        names = ("error", "false alarms at a sensitivity of 85%", "AUC of the risk score")
        for name, ours, theirs, error in zip(
            names, packed.mean(axis=0), unpacked.mean(axis=0), noise, strict=True
        ):
            result = f"{ours:.1f}% packed, {theirs:.1f}% unpacked (difference ± {error:.1f})"
            yield f"{source.__name__}: {name}", result
