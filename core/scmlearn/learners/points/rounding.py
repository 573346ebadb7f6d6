"""From a fit's real weights to whole points, at each scale up to the largest."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, sum_down
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.learners.points.fitting import Fit
from scmlearn.learners.points.prior import allowed_cutoffs, greatest_start
from scmlearn.learners.points.training import Training

TRUST = 0.5  # in the fitted chances, against the labels, when a cut-off is chosen


class Rounded(NamedTuple):
    tally: Tally | ClassTallies
    loss: float  # log loss
    errors: float  # on the search's rows


def roundings(
    fit: Fit, training: Training, tops: tuple[float, ...], trust: float
) -> Iterator[Rounded]:
    """One table for each of `tops`, which is the size of the largest weight before rounding."""
    from scmlearn.kernels.points.logistic import products, surprises

    weights, terms = _centred(fit.weights), fit.design.T.copy()
    sizes, largest = fit.counts.sum(axis=1), np.abs(weights[:, 1:]).max(initial=1e-6)
    # The rows near the boundary decide what a constant must do to make up for the rounding.
    nearness = sizes * sum_down(fit.chances * (1 - fit.chances)) + 1e-12
    means = sum_down(fit.design * nearness[:, None]) / math.fsum(nearness)
    odds = np.round(np.exp(training.shifts), 6)
    believed = (trust * fit.chances.T * sizes[:, None] + (1 - trust) * fit.counts) * odds
    for top in tops:
        scale = top / largest if fit.items else 1.0
        whole = _with_required(np.round(weights * scale), weights, fit, training)
        whole[:, 0] = 0.0
        constants = sum_down(((weights * scale - whole) * means).T)
        totals = products(whole.T.copy(), terms)
        losses = surprises((totals + constants[:, None]) / scale) * fit.counts.T
        items = _items(fit, whole[int(training.classes == 2) :, 1:].T.astype(np.int64))
        tally: Tally | ClassTallies
        if training.classes == 2:
            tally = Tally(items=items, cutoff=_best_cutoff(items, totals[1], believed))
            said = (totals[1] > tally.cutoff).astype(np.int64)
        else:
            tally = ClassTallies(
                items=items, start=_starts(items, constants + training.shifts * scale)
            )
            said = (totals + np.array(tally.start)[:, None]).argmax(axis=0)
        wrong = fit.counts * odds * (said[:, None] != np.arange(training.classes))
        yield Rounded(tally, math.fsum(sum_down(losses)), math.fsum(sum_down(wrong)))


def _centred(weights: FloatArray) -> FloatArray:
    """Only differences between classes matter, so the middle class gets 0 on each line."""
    if len(weights) == 2:
        return weights
    return np.asarray(weights - np.sort(weights, axis=0)[(len(weights) - 1) // 2])


def _with_required(
    whole: FloatArray, weights: FloatArray, fit: Fit, training: Training
) -> FloatArray:
    """A column that must appear gets a point, even if its weight rounds to none."""
    for place in training.needed(fit.items):
        term = place + 1
        if not whole[:, term].any():
            k = 1 if training.classes == 2 else np.abs(weights[:, term]).argmax()
            whole[k, term] = training.direction(fit.items[place]) or np.sign(weights[k, term]) or 1
    return whole


def _items(fit: Fit, points: IntArray) -> tuple[Item, ...]:
    """Items without points are left out, and the weightiest come first."""
    order = np.argsort(-np.abs(points).max(axis=1, initial=0), kind="stable")
    return tuple(
        Item(conditions=fit.items[i], points=points[i].tolist()) for i in order if points[i].any()
    )


def _best_cutoff(items: tuple[Item, ...], totals: FloatArray, believed: FloatArray) -> int:
    """The middle of those with the fewest errors, as `believed[pattern, class]` counts them."""
    cutoffs = allowed_cutoffs(items)
    places = totals.astype(np.int64) - cutoffs.start
    errors = np.cumsum(np.bincount(places, believed[:, 1] - believed[:, 0], len(cutoffs)))
    best = np.flatnonzero(errors == errors.min())
    return cutoffs[best[(len(best) - 1) // 2]]


def _starts(items: tuple[Item, ...], constants: FloatArray) -> tuple[int, ...]:
    if not items:
        return tuple(int(k == constants.argmax()) for k in range(len(constants)))
    reach = greatest_start(items)
    starts = np.round(constants - constants.max())
    starts += min(-np.sort(starts)[len(starts) // 2], reach)
    return tuple(np.maximum(starts, -reach).astype(np.int64).tolist())
