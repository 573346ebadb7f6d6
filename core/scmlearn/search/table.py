"""From a block of a learner's grid to rows of the table, for Ray tasks and estimators alike."""

from collections.abc import Iterable

import numpy as np

from scmlearn.basics.arrays import Column, IntArray, Words
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.theorems import Evidence
from scmlearn.data.draws import ALL_ROWS
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.grid import Cuts
from scmlearn.learners.protocol import AnyLearner, Trained
from scmlearn.search.problem import Problem

ERROR_COLUMNS = ("errors", "false_positives", "false_negatives")
BOUNDS = ("binomial", "exp", "linear", "hoeffding", "stable")
COMMON_COLUMNS: dict[str, type] = {
    "learner": str,
    **dict.fromkeys(["cell", "fold", "path"], int),
    **dict.fromkeys(["kind", "metric", "kernel"], str),
    "p": float,
    "v": int,
    "l_star": int,
    "R": float,
    **dict.fromkeys(["size", "m", "d", "k", "m_positives", "d_positives", "k_positives"], int),
    "nats": float,
    **{f"{part.name.lower()}_{count}": int for part in Part for count in ERROR_COLUMNS},
    **{f"bound_{name}": float for name in BOUNDS},
    "certificate": float,
}


def table_columns(learners: Iterable[AnyLearner]) -> dict[str, type]:
    return COMMON_COLUMNS | {
        name: kind for learner in learners for name, kind in learner.columns.items()
    }


def parameter_columns(learner: AnyLearner) -> list[str]:
    """The axes of its grid, which are the same whatever the data."""
    return list(learner.grid(Shape(m=1, rows=1, columns=1, coordinates=1)).axes)


def train_block(learner: AnyLearner, problem: Problem, fold: int, cuts: Cuts) -> dict[str, Column]:
    """One row for each of the block's cells. A column that would be all null is left out."""
    sample, grid = problem.sample(fold), learner.grid(problem.shape)
    block, cells = grid.within(cuts), grid.cells(cuts)
    trained = learner.train(sample, block)
    return {
        "learner": Words(np.zeros(len(cells), np.int32), (learner.name,)),
        "cell": cells,
        "fold": np.full(len(cells), fold),
        "path": cells // len(grid["v"]),
        **block.columns(),
        "size": trained.size,
        **_error_columns(trained, sample),
        **bound_columns(learner, trained, sample, problem.terms, fold),
        **trained.columns,
    }


def error_counts(part: Part, by_y: IntArray, classes: int) -> dict[str, IntArray]:
    """A part's columns, from its errors by_y[…, y]. Only two classes have false positives."""
    counts = [by_y[..., 0] + by_y[..., 1], by_y[..., 0], by_y[..., 1]]
    named = ERROR_COLUMNS if classes == 2 else ERROR_COLUMNS[:1]
    return {f"{part.name.lower()}_{n}": count for n, count in zip(named, counts, strict=False)}


def paid_in_full(evidence: Evidence, sample: Sample) -> Evidence:
    """Learners take the list of classes as given. A list of more than two is paid for here."""
    two = sample.shape.classes == 2
    return evidence if two else evidence.with_classes_named(sample.unlisted_classes)


def _error_columns(trained: Trained, sample: Sample) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for part in Part:
        if sample.count()[part].any():
            columns.update(error_counts(part, trained.errors[:, part], sample.shape.classes))
    return columns


def bound_columns(
    learner: AnyLearner, trained: Trained, sample: Sample, terms: Terms, fold: int
) -> dict[str, Column]:
    theorem, budget = learner.theorem(terms.positive_inferred), Budget(terms)
    errors = trained.errors[:, Part.TRAIN]
    kept = np.zeros_like(errors) if trained.compression is None else trained.compression
    outside = errors if trained.compression_errors is None else errors - trained.compression_errors
    d, k, train_errors = (np.add(a[:, 0], a[:, 1]) for a in (kept, outside, errors))
    evidence = paid_in_full(Evidence(sample.m, d, k, trained.nats, train_errors), sample)
    columns: dict[str, Column] = {
        "m": np.full(len(d), sample.m),
        "d": evidence.d,
        "k": evidence.k,
        "nats": evidence.nats,
        **{f"bound_{n}": v for n, v in theorem.nominal_bounds(evidence, budget.whole).items()},
    }
    if terms.classes == 2:
        columns["m_positives"] = np.full(len(d), sample.count()[Part.TRAIN, 1])
        columns["d_positives"], columns["k_positives"] = kept[:, 1], outside[:, 1]
    if terms.certified and fold == ALL_ROWS:
        columns["certificate"] = theorem.certificate(evidence, budget.on_all_rows)
    return columns
