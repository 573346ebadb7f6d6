"""Bounds on a classifier's error and on each class's error rate, which all hold together."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.budget import Budget, Share, Terms
from scmlearn.certificates.theorems import class_bounds
from scmlearn.data.splits import Role
from scmlearn.learners.protocol import Row
from scmlearn.search.fitted import Fitted
from scmlearn.search.problem import Problem

INPUTS_ON_ALL_ROWS = ("m", "d", "k", "m_positives", "d_positives", "k_positives", "nats")


def bounds_on_all_rows(column: Callable[[str], Any], terms: Terms) -> tuple[FloatArray, FloatArray]:
    """For two classes: bounds on the error, and on each class's, the negative one first."""
    n, n_positives = column("m") - column("d"), column("m_positives") - column("d_positives")
    k, k_positives = column("k"), column("k_positives")
    counts = np.array([[n - n_positives, n_positives], [k - k_positives, k_positives]])
    return class_bounds(counts[0], counts[1], column("nats"), Budget(terms).on_all_rows)


def two_class_certificates(winner: Row, terms: Terms) -> dict[str, float]:
    if winner["half"] is None:
        error, rates = bounds_on_all_rows(winner.__getitem__, terms)
    else:
        n = np.array([winner["valid_rows"] - winner["valid_positives"], winner["valid_positives"]])
        k = np.array([winner["valid_false_positives"], winner["valid_false_negatives"]])
        error, rates = class_bounds(n, k, 0.0, Budget(terms).of_weight(winner["weight"]))
    names = ("error", "false_positive_rate", "false_negative_rate")
    return dict(zip(names, map(float, (error, *rates)), strict=True))


def many_class_certificates(
    winner: Row, fitted: Fitted, problem: Problem, names: Sequence[str]
) -> dict[str, Any]:
    """The table has no counts for each class, so they are counted here."""
    budget = Budget(problem.terms)
    share: Share
    if winner["half"] is None:
        rows, share, nats = problem.split.rows(Role.TRAIN), budget.on_all_rows, winner["nats"]
    else:
        rows, share = problem.half(winner["half"]).held_out, budget.of_weight(winner["weight"])
        nats = 0.0
    labels = problem.labels[rows]
    wrong = fitted.predict(problem.raw.take(rows)) != labels
    n, k = (np.bincount(part, minlength=len(names)) for part in (labels, labels[wrong]))
    rates = class_bounds(n, k, nats, share)[1]
    kept = winner["d"] or 0  # the rows that name classes do not count towards the overall bound
    error = bounds.binomial(len(rows) - kept, k.sum(), nats + share.by_class(len(names))[0].nats)
    return {"error": float(error), "classes": dict(zip(names, rates.tolist(), strict=True))}
