"""Items with real weights, fitted by logistic regression."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, sum_down
from scmlearn.learners.points.training import Joined, Training

RIDGE = 0.4  # during the search
WEAKEST_RIDGE, STRONGEST_RIDGE = 0.01, 2.0
RIDGE_FACTOR = 2.0  # since weights that were chosen for their size overstate the prior's width
CONSTANT_RIDGE = 0.01
PINNING_RIDGE = 1e9  # holds at 0 a weight that would go against its column's direction
ENOUGH = 0.02  # nats of log loss: a Newton step that promises less is not taken


@dataclass(frozen=True)
class Fit:
    """Term 0 is the constant, and term i + 1 is item i. Rows alike in every term are a pattern."""

    items: tuple[Joined, ...]
    size: int
    weights: FloatArray  # [class, term]
    rating: float  # the log loss, with the ridge and the items' charges
    worth: FloatArray  # [term]: the loss that dropping it would add
    ridge: FloatArray  # [term]
    design: FloatArray  # [pattern, term]
    counts: FloatArray  # [pattern, class]
    chances: FloatArray  # [class, pattern]
    pattern: IntArray  # [row]

    @classmethod
    def of(
        cls,
        training: Training,
        items: tuple[Joined, ...],
        start: FloatArray,
        strength: float = RIDGE,
    ) -> Self:
        from scmlearn.kernels.points.logistic import fit
        from scmlearn.kernels.points.scanning import patterns

        holds = np.array([training.holds(item) for item in ((), *items)])
        design, counts, pattern = patterns(holds, training.labels, training.classes)
        weights, ridge = np.array(start, order="C"), np.full(len(holds), strength)
        ridge[0] = CONSTANT_RIDGE
        # Many classes converge slowly, and the last nats matter less as the rows grow.
        enough = ENOUGH * (min(max(training.cells / 200, 1), 100) if training.classes > 2 else 1)
        loss, chances, worth = fit(design, counts, ridge, weights, enough)
        if training.columns.directions.any():
            directions = np.array([0, *map(training.direction, items)])
            while (against := (directions * weights[1] < 0) & (ridge < PINNING_RIDGE)).any():
                ridge[against], weights[1, against] = PINNING_RIDGE, 0.0
                loss, chances, worth = fit(design, counts, ridge, weights, enough)
            weights[:, ridge == PINNING_RIDGE] = 0.0
        size, rating = sum(map(len, items)), loss + math.fsum(map(training.charge, items))
        return cls(items, size, weights, rating, worth, ridge, design, counts, chances, pattern)

    def suited_ridge(self) -> float:
        """That of a normal prior as wide as these weights: weak where the classes lie apart."""
        squares = math.fsum((self.weights[:, 1:] ** 2).ravel())
        ridge = RIDGE_FACTOR * len(self.items) * (len(self.weights) - 1) / max(squares, 1e-9)
        return min(max(ridge, WEAKEST_RIDGE), STRONGEST_RIDGE)

    def adding(self, training: Training, item: Joined) -> Self:
        start = np.column_stack([self.weights, np.zeros(training.classes)])
        return self.of(training, (*self.items, item), start)

    def replacing(self, training: Training, place: int, item: Joined) -> Self:
        return self.of(
            training, (*self.items[:place], item, *self.items[place + 1 :]), self.weights
        )

    def dropping(self, training: Training, place: int) -> Self:
        items = self.items[:place] + self.items[place + 1 :]
        return self.of(training, items, np.delete(self.weights, place + 1, axis=1))

    def channels(self, training: Training) -> FloatArray:
        """channels[row, channel], as `kernels.points.scanning` defines them."""
        from scmlearn.kernels.points.logistic import products, whitener

        first = int(training.classes == 2)
        chances = self.chances[first:]
        curvatures = chances * (1 - chances)
        curvature = sum_down(curvatures)
        inverse = whitener(self.design, curvature * self.counts.sum(axis=1), self.ridge)
        whitened = products(inverse.T.copy(), self.design.T.copy()) * curvature
        channels = np.concatenate([-chances, curvatures, whitened]).T.copy().take(self.pattern, 0)
        counted = np.flatnonzero(training.labels >= first)
        channels[counted, training.labels[counted] - first] += 1
        return channels
