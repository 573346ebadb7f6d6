"""Work a classifier's errors and certificate out again from the data, on the plain path."""

import math
from typing import Any

import numpy as np

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.theorems import Evidence
from scmlearn.data.sample import Part, Sample
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Mismatch
from scmlearn.search.fitted import Fitted
from scmlearn.search.halves import certified_candidates
from scmlearn.search.problem import Problem
from scmlearn.search.table import error_counts, paid_in_full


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
    learner: AnyLearner, cell: int | None, claimed: Classifier, sample: Sample
) -> dict[str, Any]:
    """The cell's parameters. Those that the classifier holds too, such as its kind, must agree."""
    grid = learner.grid(sample.shape)
    if cell is None or cell not in range(grid.size):
        raise Mismatch(f"the grid has no cell {cell}")
    places = zip(grid.axes, np.unravel_index(cell, grid.shape), strict=True)
    parameters = learner.shown({axis: grid[axis][place] for axis, place in places}, sample)
    for axis, value in parameters.items():
        held = getattr(claimed, axis, value)
        require_same(f"classifier.{axis}", getattr(held, "name", held), value)
    return parameters | {"cell": cell}


def audit_half(
    learner: AnyLearner, problem: Problem, half: int, rank: int
) -> tuple[Fitted, dict[str, Any]]:
    """A half's candidate and its row, trained again to show that held-out rows shaped neither."""
    if half not in problem.terms.halves_of(learner.name):
        raise Mismatch(f"{learner.name} has no half {half} in this run")
    for fitted, row in certified_candidates(learner, problem, half):
        if row["rank"] == rank:
            return fitted, row
    raise Mismatch(f"{learner.name} has no candidate {rank} on half {half}")


def require_same(place: str, claimed: object, found: object, tolerance: float = 0.0) -> None:
    """Raise Mismatch at the first difference between two nested values."""
    if isinstance(claimed, dict) and isinstance(found, dict):
        for key in claimed | found:
            require_same(f"{place}.{key}".lstrip("."), claimed.get(key), found.get(key), tolerance)
    elif isinstance(claimed, tuple | list) and isinstance(found, tuple | list):
        require_same(f"the length of {place}", len(claimed), len(found))
        for i, pair in enumerate(zip(claimed, found, strict=True)):
            require_same(f"{place}[{i}]", pair[0], pair[1], tolerance)
    elif claimed != found and not (
        isinstance(claimed, float)
        and isinstance(found, float)
        and math.isclose(claimed, found, rel_tol=tolerance, abs_tol=tolerance)
    ):
        raise Mismatch(f"{place} is {claimed!r} in the model, but the data gives {found!r}")
