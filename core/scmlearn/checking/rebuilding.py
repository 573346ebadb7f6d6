"""Rebuild a classifier of all m rows from its message, and work out its nats and certificate."""

from typing import Any

import numpy as np

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.theorems import Evidence
from scmlearn.checking.differences import require_same
from scmlearn.data.sample import Part, Sample
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Mismatch
from scmlearn.search.problem import Problem
from scmlearn.search.table import error_counts, paid_in_full
from scmlearn.search.winners import CellWinner, Decoded


def rebuild(
    learner: AnyLearner, claimed: Classifier, cell: int, problem: Problem
) -> tuple[Decoded, dict[str, Any]]:
    """The model and its row of the table. No search is run."""
    sample = problem.sample()
    row = audit(learner, claimed, sample, problem.terms)
    row |= parameters_of_cell(learner, cell, claimed, sample)
    if not problem.terms.certified:
        row["certificate"] = None
    return CellWinner(row).with_classifier(claimed, learner, problem), row


def audit(learner: AnyLearner, claimed: Classifier, sample: Sample, terms: Terms) -> dict[str, Any]:
    """The figures of a classifier on all m rows, by their names in the table. No search is run.

    Raise Mismatch if the classifier is not the one that its compression set and message give.
    """
    try:
        rebuilt, nats = learner.rebuild(claimed, sample)
    except LookupError as error:
        raise Mismatch(str(error)) from error
    require_same("classifier", claimed.model_dump(), rebuilt.model_dump())
    preprocessing = learner.preprocessing_of(rebuilt, sample.preprocessing)
    wrong = rebuilt.form(preprocessing).predict(sample.raw) != sample.labels
    kept = np.zeros(len(wrong), np.bool_)
    kept[[sample.position(stored.row) for stored in rebuilt.compression]] = True
    m, d, k = (sample.count(rows)[Part.TRAIN] for rows in (slice(None), kept, wrong & ~kept))
    errors = sample.count(wrong)
    evidence = Evidence(sample.m, d.sum(), k.sum(), np.asarray(nats), errors[Part.TRAIN].sum())
    evidence, theorem = paid_in_full(evidence, sample), learner.theorem(terms.positive_inferred)
    counts = {"size": rebuilt.size, "m": sample.m, "d": evidence.d, "k": evidence.k}
    if terms.classes == 2:
        counts |= {"m_positives": m[1], "d_positives": d[1], "k_positives": k[1]}
    for part in Part:
        if sample.count()[part].any():
            counts |= error_counts(part, errors[part], terms.classes)
    return {name: int(count) for name, count in counts.items()} | {
        "nats": float(evidence.nats),
        "certificate": theorem.plain_certificate(evidence, Budget(terms).on_all_rows),
    }


def parameters_of_cell(
    learner: AnyLearner, cell: int, claimed: Classifier, sample: Sample
) -> dict[str, Any]:
    """The cell's parameters. Those that the classifier holds too, such as its kind, must agree."""
    grid = learner.grid(sample.shape)
    if cell not in range(grid.size):
        raise Mismatch(f"the grid has no cell {cell}")
    places = zip(grid.axes, np.unravel_index(cell, grid.shape), strict=True)
    parameters = learner.shown({axis: grid[axis][place] for axis, place in places}, sample)
    for axis, value in parameters.items():
        held = getattr(claimed, axis, value)
        require_same(f"classifier.{axis}", getattr(held, "name", held), value)
    return parameters | {"cell": cell}
