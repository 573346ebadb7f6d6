"""Where a certificate comes from, found by charging for one thing after another."""

from itertools import pairwise

import numpy as np

from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.priors import subset_nats
from scmlearn.certificates.theorems import Evidence
from scmlearn.learners.protocol import AnyLearner
from scmsweep.results.collector import TableRow

PARTS = ("errors", "chance", "compression set", "message")


def certificate_parts(learner: AnyLearner, row: TableRow, terms: Terms) -> dict[str, float]:
    """They sum to the certificate. "chance" is what a classifier fixed beforehand would pay."""
    m, d, k = row["m"], row["d"], row["k"]
    theorem = learner.theorem(terms.positive_inferred)

    def certificate(kept: int, nats: float) -> float:
        inputs = map(np.asarray, (kept, k, nats, row["train_errors"]))
        return theorem.plain_certificate(Evidence(m, *inputs), Budget(terms).on_all_rows)

    row_nats = min(float(subset_nats(m, d)), row["nats"]) if d else 0.0
    steps = [0.0, k / m, certificate(0, 0.0), certificate(d, row_nats), row["certificate"]]
    # The plain and the compiled bound may differ in their last digits.
    rising = np.minimum(np.maximum.accumulate(steps), row["certificate"])
    return {part: float(b - a) for part, (a, b) in zip(PARTS, pairwise(rising), strict=True)}
