"""Scores by which classifiers are chosen. The lowest wins; NaN means that there is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.data.sample import Terms
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.table import BOUNDS

# Gives a column of some whole paths of one learner, in grid order, with NaN for null.
Columns = Callable[[str], Array]
CLASS_INPUTS = ("m", "d", "k", "m_positives", "d_positives", "k_positives", "nats")


@dataclass(frozen=True)
class ClassCertificates:
    """Three bounds that hold together, since each is given a third of δ."""

    error: FloatArray
    false_positive_rate: FloatArray
    false_negative_rate: FloatArray

    def as_numbers(self) -> dict[str, float]:
        """For a single classifier."""
        return {name: float(bound) for name, bound in vars(self).items()}


def class_certificates(columns: Columns, terms: Terms) -> ClassCertificates:
    """Given the labels, each class's rows are an independent sample, so Theorem 1 holds for it."""
    total_nats = columns("nats") + np.log(3 * terms.learners / terms.delta)
    n, k = columns("m") - columns("d"), columns("k")
    n_positives, k_positives = (
        columns("m_positives") - columns("d_positives"),
        columns("k_positives"),
    )
    return ClassCertificates(
        error=bounds.binomial(n, k, total_nats),
        false_positive_rate=bounds.binomial(n - n_positives, k - k_positives, total_nats),
        false_negative_rate=bounds.binomial(n_positives, k_positives, total_nats),
    )


@dataclass(frozen=True)
class BoundSelector:
    """`bound`, `first-rise` or `balanced`. The first two may name a bound after a colon."""

    rule: str
    bound: str | None = None

    @classmethod
    def parse(cls, text: str) -> "BoundSelector | None":
        rule, colon, bound = text.partition(":")
        if text == "balanced":
            return cls(text)
        if rule not in ("bound", "first-rise"):
            return None
        if colon and bound not in BOUNDS:
            raise ValueError(f'there is no bound "{bound}". The bounds are {", ".join(BOUNDS)}')
        return cls(rule, bound or None)

    def applies_to(self, learner: AnyLearner) -> bool:
        return self.bound is None or self.bound in learner.bound_names

    def inputs(self, learner: AnyLearner) -> tuple[str, ...]:
        if self.rule == "balanced":
            return CLASS_INPUTS
        return (f"bound_{self.bound or learner.selection_bound}", "v")

    def scores(self, columns: Columns, learner: AnyLearner, terms: Terms) -> FloatArray:
        if self.rule == "balanced":
            rates = class_certificates(columns, terms)
            return rates.false_positive_rate + rates.false_negative_rate
        bound, v = map(columns, self.inputs(learner))
        if self.rule == "bound":
            return bound
        paths = bound.reshape(-1, int(v.max()))
        risen = np.logical_or.accumulate(np.diff(paths, prepend=paths[:, :1]) > 0, axis=1)
        return np.where(risen, np.inf, paths).ravel()


def within_one_standard_error(cv_errors: FloatArray, m: int) -> FloatArray:
    """The scores of `cv-1se`: all cells near enough to the best tie, so the smallest wins."""
    rate = np.nanmin(cv_errors) / m
    return np.where(cv_errors / m <= rate + np.sqrt(rate * (1 - rate) / m), 0.0, np.nan)


def lowest(scores: FloatArray, size: Array, cell: Array) -> int:
    """The winner's position. Ties go to the smaller classifier, then to the earlier cell."""
    tied = np.flatnonzero(scores == np.nanmin(scores))
    return int(tied[np.lexsort((cell[tied], size[tied]))[0]])
