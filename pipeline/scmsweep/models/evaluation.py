"""Count a model's errors on new labelled rows."""

import math
from dataclasses import dataclass

import numpy as np

from scmlearn.certificates.plain_bounds import plain_binomial
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.reading import ReadOptions, Source
from scmsweep.reading.raw_rows import RowHash


@dataclass(frozen=True)
class Evaluation:
    """The fields are the keys of `evaluate --json`."""

    rows: int
    errors: int
    error_rate: float
    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int
    majority_errors: int
    delta: float
    test_bound: float | None  # Laviolette et al., Eq. 1; None for the training file itself
    certificate: float | None
    notices: list[str]


def evaluate(model: Predictor, data: Source, options: ReadOptions | None = None) -> Evaluation:
    training = model.training
    counts = np.zeros(4, np.int64)
    notices: list[str] = []
    # A model of a packed table reads few of its columns, and knows it again by its labels.
    by_labels = training.fingerprint.labels_sha256
    hashed = () if by_labels else tuple(training.input.features)
    seen = RowHash(hashed)
    for batch, raw in model.read(data, options, labelled=True):
        assert batch.labels is not None
        truth = training.classes.codes(batch.labels)
        counts += np.bincount(2 * truth + model.predict(raw), minlength=4)
        seen.add(raw.only(hashed), truth)
        notices += batch.notices
    true_negatives, false_positives, false_negatives, true_positives = counts.tolist()
    rows, errors = int(counts.sum()), false_positives + false_negatives
    if not rows:
        raise InputError("the table has no labelled rows to evaluate on.")
    fresh = seen.hexdigest() != (by_labels or training.fingerprint.sha256)
    if not fresh:
        notices.append("This is the table that the model was trained on, so it gives no bound.")
    certificate, nats = model.file.certificate.bound, -math.log(training.terms.delta)
    if certificate is not None and 1 - plain_binomial(rows, rows - errors, nats) > certificate:
        notices.append(
            "The errors are well above the certificate, so these rows probably come from another "
            "source than the training rows, or are coded differently."
        )
    return Evaluation(
        rows=rows,
        errors=errors,
        error_rate=errors / rows,
        true_positives=true_positives,
        false_positives=false_positives,
        true_negatives=true_negatives,
        false_negatives=false_negatives,
        majority_errors=int(counts.reshape(2, 2)[1 - training.majority].sum()),
        delta=training.terms.delta,
        test_bound=plain_binomial(rows, errors, nats) if fresh else None,
        certificate=certificate,
        notices=notices,
    )
