"""Recompute a classifier's errors and certificate from its training rows, with no search."""

import math
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.theorems import Evidence
from scmlearn.data.sample import Part, Sample
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import AnyLearner, Mismatch


@dataclass(frozen=True)
class Audit:
    figures: dict[str, float]  # by their names in the table
    errors: IntArray  # [part, class]


def audit(learner: AnyLearner, claimed: Classifier, sample: Sample, terms: Terms) -> Audit:
    """Raise Mismatch if the classifier is not the one that its compression set and message give."""
    share = Budget(terms).on_all_rows
    try:
        rebuilt, nats = learner.rebuild(claimed, sample)
    except LookupError as error:
        raise Mismatch(str(error)) from error
    require_same("classifier", claimed.model_dump(), rebuilt.model_dump())
    wrong = rebuilt.predict(sample.raw, sample.preprocessing) != sample.labels
    kept = np.zeros(len(wrong), np.bool_)
    kept[[sample.position(stored.row) for stored in rebuilt.compression]] = True
    m, d, k = (sample.count(rows)[Part.TRAIN] for rows in (slice(None), kept, wrong & ~kept))
    errors = sample.count(wrong)
    evidence = Evidence(sample.m, d.sum(), k.sum(), np.asarray(nats), errors[Part.TRAIN].sum())
    figures = {
        "size": rebuilt.size,
        **{name: int(count.sum()) for name, count in zip("mdk", (m, d, k), strict=True)},
        **{
            f"{name}_positives": int(count[1]) for name, count in zip("mdk", (m, d, k), strict=True)
        },
        "nats": nats,
        "certificate": learner.theorem(sample.positive_inferred).plain_certificate(evidence, share),
    }
    return Audit(figures, errors)


def require_same(place: str, claimed: object, found: object, tolerance: float = 0.0) -> None:
    """Raise Mismatch at the first difference between two nested values."""
    if isinstance(claimed, dict) and isinstance(found, dict):
        for key in claimed | found:
            require_same(f"{place}.{key}", claimed.get(key), found.get(key), tolerance)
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
