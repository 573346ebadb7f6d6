"""Move a candidate's cut-off to where a goal wants it."""

import math

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.basics.logistic_curve import logistic_curve
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample
from scmlearn.forms.round_cuts import Ruler
from scmlearn.search.candidate import Candidate

STEPS_PER_DEVIATION = (
    100  # of the score. Cut-offs are rounded to a power of ten at least this fine.
)


def walked(
    candidate: Candidate, guarded_rows: RawRows, guarded: int, allowed: int
) -> Candidate | None:
    """The boldest round cut-off that errs on at most `allowed` of the guarded class's rows.

    That class's error rate only grows along the cut-offs, so the whole walk costs one test (Tong,
    Feng and Li, 2018). A classifier with no cut-off takes that test as it is. None if it fails.
    """
    scores = candidate.fitted.score(guarded_rows)
    if scores is not None and allowed >= 0:
        ordered = np.sort(scores)
        # The first row that must be right lies above the cut-off if positive, and else not above.
        last = float(ordered[allowed] if guarded else ordered[-1 - allowed])
        cutoffs = _ruler(scores).around(last)
        safe = [c for c in cutoffs if (c < last if guarded else c >= last)]
        candidate = candidate.with_cutoff((max if guarded else min)(safe)) if safe else candidate
    errors = np.count_nonzero(candidate.fitted.predict(guarded_rows) != guarded)
    return candidate if errors <= allowed else None


def priced(candidate: Candidate, training: Sample, cost: float) -> Candidate:
    """Cut where the two errors cost alike, by a logistic curve through the training scores."""
    scores = candidate.fitted.score(training.raw)
    if scores is None or not np.ptp(scores):
        return candidate
    mean, deviation = scores.mean(), scores.std()
    intercept, slope = logistic_curve((scores - mean) / deviation, training.y.astype(np.float64))
    if slope <= 0:
        return candidate
    cutoff = mean - deviation * (intercept + math.log(cost)) / slope
    return candidate.with_cutoff(_ruler(scores).around(cutoff)[1])


def _ruler(scores: FloatArray) -> Ruler:
    spread = float(scores.std()) or max(abs(float(scores[0])), 1.0)
    return Ruler.across(spread, STEPS_PER_DEVIATION)
