"""From a fit's real weights to whole points."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, sum_down
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.learners.points.fitting import Fit
from scmlearn.learners.points.prior import allowed_cutoffs, greatest_start
from scmlearn.learners.points.training import Training


class Rounded(NamedTuple):
    scale: float  # points for each nat of the log odds
    points: FloatArray  # [class, item], all whole
    constants: FloatArray  # [class], in points, not yet whole
    totals: FloatArray  # [class, pattern], without the constants


@dataclass(frozen=True)
class Rounder:
    fit: Fit
    training: Training
    weights: FloatArray  # [class, term]. Of many classes, the middle one has 0 for each term.
    terms: FloatArray  # [item, pattern]
    means: FloatArray  # [item]: how often it holds near the boundary between classes
    odds: FloatArray  # [class]: how many training rows each of the search's rows stands for

    @classmethod
    def of(cls, fit: Fit, training: Training) -> Self:
        weights = fit.weights
        if training.classes > 2:
            weights = weights - np.sort(weights, axis=0)[(training.classes - 1) // 2]
        nearness = fit.counts.sum(axis=1) * sum_down(fit.chances * (1 - fit.chances)) + 1e-12
        sums = sum_down(fit.design * nearness[:, None])
        odds = np.asarray(np.round(np.exp(training.shifts), 6), np.float64)
        return cls(fit, training, weights, fit.design.T[1:].copy(), sums[1:] / sums[0], odds)

    def rounded(self, top: float) -> Rounded:
        """Scale the largest weight to `top`, and round. The constants make up for the rounding."""
        from scmlearn.kernels.points.logistic import products

        weights, training = self.weights[:, 1:], self.training
        scale = top / np.abs(weights).max(initial=1e-6)
        points = np.round(weights * scale)
        for place in training.needed(self.fit.items):
            if not points[:, place].any():
                k = 1 if training.classes == 2 else np.abs(weights[:, place]).argmax()
                sign = training.direction(self.fit.items[place]) or np.sign(weights[k, place])
                points[k, place] = sign or 1
        lost = sum_down(((weights * scale - points) * self.means).T)
        totals = products(points.T.copy(), self.terms)
        return Rounded(scale, points, self.weights[:, 0] * scale + lost, totals)

    def loss(self, rounded: Rounded) -> float:
        from scmlearn.kernels.points.logistic import surprises

        scores = (rounded.totals + rounded.constants[:, None]) / rounded.scale
        return float(np.cumsum(surprises(scores) * self.fit.counts.T)[-1])

    def tally(self, rounded: Rounded, trust: float) -> Tally | ClassTallies:
        """The cut-off errs least by the labels, or with `trust` 1 by the fitted chances."""
        fit, training = self.fit, self.training
        items = self._items(rounded.points[-training.free :].T.astype(np.int64))
        if training.classes > 2:
            constants = rounded.constants + training.shifts * rounded.scale
            return ClassTallies(items=items, start=_starts(items, constants))
        believed = (trust * fit.chances.T * fit.counts.sum(axis=1)[:, None]) * self.odds
        believed += (1 - trust) * fit.counts * self.odds
        return Tally(items=items, cutoff=_best_cutoff(items, rounded.totals[1], believed))

    def error_rate(self, rounded: Rounded, tally: Tally | ClassTallies) -> float:
        """On the training rows, as the search's rows estimate it."""
        starts = (tally.cutoff, 0) if isinstance(tally, Tally) else tally.start
        said = (rounded.totals + np.array(starts)[:, None]).argmax(axis=0)
        counts = self.fit.counts * self.odds
        return max(0.0, float(1 - counts[np.arange(len(said)), said].sum() / counts.sum()))

    def _items(self, points: IntArray) -> tuple[Item, ...]:
        """Items without points are left out, and the weightiest come first."""
        sizes, met = np.abs(points).max(axis=1), self.training.met
        return tuple(
            Item(
                conditions=tuple(met[number].condition for number in self.fit.items[place]),
                points=tuple(points[place].tolist()),
            )
            for place in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        )


def _best_cutoff(items: tuple[Item, ...], totals: FloatArray, believed: FloatArray) -> int:
    """The middle of those with the fewest errors, as `believed[pattern, class]` counts them."""
    cutoffs = allowed_cutoffs(items)
    places = totals.astype(np.int64) - cutoffs.start
    errors = np.cumsum(np.bincount(places, believed[:, 1] - believed[:, 0], len(cutoffs)))
    best = np.flatnonzero(errors == errors.min())
    return cutoffs[int(best[(len(best) - 1) // 2])]


def _starts(items: tuple[Item, ...], constants: FloatArray) -> tuple[int, ...]:
    """Whole constants, with the middle one at 0 if the prior reaches that far."""
    if not items:
        return tuple(int(k == constants.argmax()) for k in range(len(constants)))
    reach, starts = greatest_start(items), np.round(constants - constants.max())
    starts += min(-np.sort(starts)[len(starts) // 2], reach)
    return tuple(np.maximum(starts, -reach).astype(np.int64).tolist())
