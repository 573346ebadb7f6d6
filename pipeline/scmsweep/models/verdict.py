"""What a certificate means, in one plain sentence."""

from scmlearn.basics.wording import percent_above
from scmsweep.storage.provenance import Provenance


def confidence(delta: float) -> str:
    return f"{100 * (1 - delta):.10g}%" if delta >= 1e-9 else f"1 − {delta:g}"


def verdict(certificate: float | None, training: Provenance) -> str:
    if certificate is None:
        return "Not certified: the scaling was fitted on the training rows, which no bound covers."
    majority = training.majority_errors("train") / training.counts["train"].total
    always = f"always saying {training.class_names.of(training.majority_is_positive)}"
    promise = (
        f"With {confidence(training.terms.delta)} confidence, this model errs on at most "
        f"{percent_above(certificate)} of new rows from the same source"
    )
    if certificate < majority:
        return f"{promise}; {always} errs on {majority:.1%} of the training rows."
    return (
        f"{promise}, which is no better than the majority class: {always} errs on {majority:.1%} "
        "of the training rows."
    )
