"""The usual figures of a model's answers, and their paired differences from another's."""

from collections.abc import Iterator, Mapping

import numpy as np

from scmlearn.basics.arrays import BoolArray
from scmlearn.claims.claim import Answers
from scmlearn.measures import calibration, paired, roc
from scmlearn.measures.counts import ByScore
from scmlearn.measures.intervals import Estimate, rate

Metrics = dict[str, Estimate]
_Found = Iterator[tuple[str, Estimate | None]]

TITLES = {
    "auc": "AUC",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "flagged": "share flagged",
    "error": "error",
    "brier": "Brier score",
    "calibration_slope": "calibration slope",
    "observed_over_expected": "observed / expected",
}
RATES = ("sensitivity", "specificity", "ppv", "npv", "flagged", "error")

_POSITIVE, _SAID = np.array([False, False, True, True]), np.array([False, True, False, True])


def metrics_of(answers: Answers, classes: int = 2) -> Metrics:
    """Those that these rows define. With more than two classes that is the error alone."""
    if classes > 2:
        return _defined(iter([("error", rate(len(answers.labels), answers.errors))]))
    return _defined(_of_two_classes(answers))


def differences(ours: Answers, theirs: Answers, classes: int = 2) -> Metrics:
    """Ours less theirs, on the same rows, for each figure that both have."""
    if classes > 2:
        wrong = (each.said != each.labels for each in (ours, theirs))
        rows = paired.kinds_of_row(np.zeros(len(ours.labels), np.bool_), *wrong)
        real = ~paired.POSITIVE
        error = paired.rate_difference(rows, (real, paired.OURS), (real, paired.THEIRS))
        return _defined(iter([("error", error)]))
    return _defined(_paired(ours, theirs))


def _defined(found: _Found) -> Metrics:
    return {name: estimate for name, estimate in found if estimate is not None}


def _rates(positive: BoolArray, said: BoolArray) -> Mapping[str, tuple[BoolArray, BoolArray]]:
    """Over kinds of row: those that each rate is a share of, and those that it counts."""
    every = np.ones(len(said), np.bool_)
    return {
        "sensitivity": (positive, said),
        "specificity": (~positive, ~said),
        "ppv": (said, positive),
        "npv": (~said, ~positive),
        "flagged": (every, said),
        "error": (every, said != positive),
    }


def _of_two_classes(answers: Answers) -> _Found:
    if answers.scores is not None:
        yield "auc", roc.auc(answers.by_score)
    rows = np.bincount(2 * answers.labels + answers.said, minlength=4)
    for name, (among, counted) in _rates(_POSITIVE, _SAID).items():
        yield name, rate(int(rows[among].sum()), int(rows[among & counted].sum()))
    if answers.risks is not None:
        risks = ByScore.of(answers.risks, answers.labels)
        yield "brier", calibration.brier(risks)
        yield "calibration_slope", calibration.calibration_slope(risks)
        yield "observed_over_expected", calibration.observed_over_expected(risks)


def _paired(ours: Answers, theirs: Answers) -> _Found:
    labels = ours.labels
    if ours.scores is not None and theirs.scores is not None and 0 < labels.sum() < len(labels):
        first, second = (paired.auc_influence(s, labels) for s in (ours.scores, theirs.scores))
        yield "auc", paired.difference(first, second, labels, "DeLong, paired")
    rows = paired.kinds_of_row(labels == 1, ours.said == 1, theirs.said == 1)
    our_rates, their_rates = (_rates(paired.POSITIVE, s) for s in (paired.OURS, paired.THEIRS))
    for name in RATES:
        yield name, paired.rate_difference(rows, our_rates[name], their_rates[name])
    if ours.risks is None or theirs.risks is None or not len(labels):
        return
    y, both = labels.astype(np.float64), (ours.risks, theirs.risks)
    influences: dict[str, list[paired.Influenced | None]] = {
        "brier": [paired.ratio_influence((p - y) ** 2, np.ones(len(y))) for p in both],
        "calibration_slope": [paired.slope_influence(p, labels) for p in both],
        "observed_over_expected": [paired.ratio_influence(y, p) if p.any() else None for p in both],
    }
    for name, (one, other) in influences.items():
        if one is not None and other is not None:
            yield name, paired.difference(one, other, labels, "delta method, paired")
