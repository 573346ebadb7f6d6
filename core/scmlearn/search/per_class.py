"""Bounds on a classifier's error and on each class's error rate, which all hold together."""

from collections.abc import Callable
from typing import Any

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import FloatArray
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.theorems import class_bounds
from scmlearn.claims.class_errors import ClassErrors
from scmlearn.learners.protocol import Row
from scmlearn.search.problem import Problem
from scmlearn.search.winners import Decoded, Winner

INPUTS_ON_ALL_ROWS = ("m", "d", "k", "m_positives", "d_positives", "k_positives", "nats")


def bounds_on_all_rows(column: Callable[[str], Any], terms: Terms) -> tuple[FloatArray, FloatArray]:
    """For two classes: bounds on the error, and on each class's, the negative one first."""
    n, n_positives = column("m") - column("d"), column("m_positives") - column("d_positives")
    k, k_positives = column("k"), column("k_positives")
    counts = np.array([[n - n_positives, n_positives], [k - k_positives, k_positives]])
    return class_bounds(counts[0], counts[1], column("nats"), Budget(terms).on_all_rows)


def bounds_on_half(row: Row, terms: Terms) -> tuple[FloatArray, FloatArray]:
    """The same for a candidate on a label-blind half."""
    n = np.array([row["valid_rows"] - row["valid_positives"], row["valid_positives"]])
    k = np.array([row["valid_false_positives"], row["valid_false_negatives"]])
    return class_bounds(n, k, 0.0, Budget(terms).of_weight(row["weight"]))


def class_errors(winner: Winner, decoded: Decoded, problem: Problem) -> ClassErrors:
    """For a certified winner whose split is blind to labels. They take the place of its claims."""
    rows, share = problem.parts(decoded.certified.split).certifying, winner.share(problem.terms)
    compression = [stored.row for stored in decoded.candidate.classifier.compression]
    # The rows that name classes are not listed, but do not count towards the overall bound.
    outside_d, nats = len(rows) - (winner.row["d"] or 0), winner.row["nats"] or 0.0
    rows = rows[~np.isin(problem.ids[rows], compression)]
    labels, classes = problem.labels[rows], problem.terms.classes
    wrong = decoded.certified.fitted.predict(problem.raw.take(rows)) != labels
    n, k = (np.bincount(part, minlength=classes) for part in (labels, labels[wrong]))
    error = bounds.binomial(outside_d, k.sum(), nats + share.by_class(classes)[0].nats)
    rates = class_bounds(n, k, nats, share)[1]
    return ClassErrors(share=float(share.fraction), error=float(error), rates=rates.tolist())
