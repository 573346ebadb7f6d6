"""A model's figures in each slice of the rows, and the slice in which it is weakest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.claims.auc import LeastAuc
from scmlearn.claims.claim import Answers
from scmlearn.claims.findings import Verdict
from scmlearn.claims.least_rate import LeastRate
from scmlearn.claims.promise import Promise
from scmlearn.forms import Form, RiskCard
from scmlearn.measures.intervals import TAIL, Estimate, margin
from scmsweep.models.validation.metrics import Metrics, metrics_of
from scmsweep.models.validation.slicing import Slicing
from scmsweep.models.validation.verdicts import LEVEL, ClaimVerdict, verdicts_of

SIZEABLE = 30  # rows. Chance often makes a smaller slice the highest or the lowest.


@dataclass(frozen=True)
class Slice:
    column: str
    value: str
    rows: int
    positives: int | None  # None with more than two classes
    metrics: Metrics
    flagged_ratio: float | None  # to the largest share flagged among its column's slices
    claims: list[ClaimVerdict]  # as if the slice were the whole source, which no claim promises


@dataclass(frozen=True)
class Weakest:
    column: str
    value: str
    metric: str
    clear: bool  # whether it is worse than all the rows by more than chance
    _estimate: Estimate


def slices_of(
    slicing: Slicing, answers: Answers, promise: Promise, withheld: Sequence[Verdict]
) -> list[Slice]:
    """The column's slices share the verdicts' level."""
    classes, slices = len(promise.words.classes.names), []
    for value, rows in slicing:
        own = answers.take(rows)
        slices.append(
            Slice(
                column=slicing.column,
                value=value,
                rows=len(rows),
                positives=int(np.count_nonzero(own.labels == 1)) if classes == 2 else None,
                metrics=metrics_of(own, classes),
                flagged_ratio=None,
                claims=verdicts_of(promise, own, withheld, LEVEL / len(slicing.values)),
            )
        )
    sizeable = _sizeable([each for each in slices if "flagged" in each.metrics])
    largest = max((each.metrics["flagged"].value for each in sizeable), default=0.0)
    return [
        replace(each, flagged_ratio=each.metrics["flagged"].value / largest)
        if largest and each.rows
        else each
        for each in slices
    ]


def watched_metrics(form: Form, promise: Promise) -> list[str]:
    """What the model aims at, and with two classes the sensitivity too."""
    if len(promise.words.classes.names) > 2:
        return ["error"]
    first = promise.claims[0] if promise.claims else None
    if isinstance(first, LeastRate):
        return [("specificity", "sensitivity")[first.guarded]]
    ranks = isinstance(first, LeastAuc) or isinstance(form, RiskCard)
    return ["auc" if ranks else "error", "sensitivity"]


def weakest_of(
    slices: Sequence[Slice], metrics: Sequence[str], overall: Metrics
) -> Iterator[Weakest]:
    """The worst figure: of the slices that are clearly weaker, or else of the sizeable ones."""
    for metric in metrics:
        rated = [each for each in slices if metric in each.metrics]
        if len({each.metrics[metric].value for each in rated}) > 1:
            clear = [each for each in rated if _is_weaker(metric, each, overall, len(rated))]
            worst = (max if metric == "error" else min)(
                clear or _sizeable(rated), key=lambda each: each.metrics[metric].value
            )
            yield Weakest(worst.column, worst.value, metric, bool(clear), worst.metrics[metric])


def _is_weaker(metric: str, own: Slice, overall: Metrics, slices: int) -> bool:
    """The interval is stretched as a normal one would be to allow for so many (Bonferroni)."""
    estimate, whole = own.metrics[metric], overall[metric].value
    best = estimate.low if metric == "error" else estimate.high
    assert best is not None
    best = estimate.value + (best - estimate.value) * margin(1, TAIL / slices) / margin(1)
    return best > whole if metric == "error" else best < whole


def _sizeable(slices: Sequence[Slice]) -> Sequence[Slice]:
    return [each for each in slices if each.rows >= SIZEABLE] or slices
