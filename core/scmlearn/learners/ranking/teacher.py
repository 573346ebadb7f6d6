"""A smooth additive model of the log odds, which a table of points then imitates.

It is a logistic regression on each column's bins, with a Gaussian prior in groups. Each group's
variance is set by the evidence (MacKay, 1992), and drawn towards that of the groups of its kind.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, sum_down
from scmlearn.learners.ranking.algebra import (
    Layout,
    coarse_log,
    logistic,
    product,
    sandwich,
    solve,
)
from scmlearn.learners.ranking.columns import Column, Join

POOLING = 2.0  # well-determined weights that a group borrows from its kind
ANCHOR = 0.5  # and that a kind borrows from its first variance
LONGEST_STEP = 4.0  # in any row's log odds, so that Newton's method survives separable classes
CONSTANT_RIDGE = 0.01


class Kind(IntEnum):
    TREND = 0
    STEPS = 1
    LEVELS = 2
    JOIN = 3


FIRST_VARIANCES = np.array([0.1, 0.03, 0.05, 0.3])  # by kind, of a group's effect on the log odds


class Group(NamedTuple):
    column: int
    kind: Kind
    features: FloatArray  # [bin of the column, feature], whose variances over the rows sum to 1


@dataclass
class Teacher:
    """Weight 0 is the constant, which is added to the bins of the first column."""

    labels: FloatArray
    columns: list[Column]
    groups: list[Group]
    variances: FloatArray  # [group]
    weights: FloatArray  # [feature]
    logits: FloatArray  # [row]

    @classmethod
    def of(cls, columns: Sequence[Column], labels: IntArray) -> Self:
        positives = int(labels.sum())
        constant = coarse_log((positives + 0.5) / (len(labels) - positives + 0.5))
        logits = np.full(len(labels), constant)
        teacher = cls(labels.astype(np.float64), [], [], np.zeros(0), np.array([constant]), logits)
        teacher.add(columns)
        return teacher

    def add(self, columns: Sequence[Column]) -> None:
        for place, column in enumerate(columns, len(self.columns)):
            for kind, features in _features(column):
                if (scaled := _standardised(features, column.sizes)).size:
                    self.groups.append(Group(place, kind, scaled))
                    self.variances = np.append(self.variances, FIRST_VARIANCES[kind])
                    self.weights = np.append(self.weights, np.zeros(scaled.shape[1]))
        self.columns += columns

    @property
    def chances(self) -> FloatArray:
        return logistic(self.logits)

    def effects(self) -> list[FloatArray]:
        """effects[column][bin] on the log odds. Each column's have a mean of 0 over the rows."""
        effects, first = [np.zeros(column.count) for column in self.columns], 1
        for column, _, features in self.groups:
            weights = self.weights[first : first + features.shape[1]]
            effects[column] += sum_down(features.T * weights[:, None])
            first += len(weights)
        return effects

    def learn(self, steps: int, updates: range) -> None:
        """Take Newton steps. After those numbered in `updates`, update the variances."""
        layout = layout_of(self.columns)
        blocks = [(group.column, group.features) for group in self.groups]
        basis = layout.spread([(0, np.ones((self.columns[0].count, 1))), *blocks])
        group_of = np.repeat(np.arange(len(blocks)), [block.shape[1] for _, block in blocks])
        for step in range(steps):
            chances = self.chances
            ridge = np.append(CONSTANT_RIDGE, 1 / self.variances[group_of])
            hessian = sandwich(basis, layout.pair_sums(chances * (1 - chances)))
            gradient = product(basis, layout.sums(self.labels - chances)) - ridge * self.weights
            change, uncertainty = solve(hessian, ridge, gradient)
            moves = layout.totals(product(basis.T, change))
            length = LONGEST_STEP / max(float(np.abs(moves).max()), LONGEST_STEP)
            self.weights = self.weights + length * change
            self.logits = self.logits + length * moves
            if step in updates:
                self._update_variances(group_of, (1 - ridge * uncertainty)[1:])

    def _update_variances(self, group_of: IntArray, determined: FloatArray) -> None:
        """A variance is Σ w² ÷ Σ γ, where γ says how far the rows determine the weight w."""
        kinds = np.array([group.kind for group in self.groups], np.int64)
        squares = np.bincount(group_of, self.weights[1:] * self.weights[1:])
        counts = np.bincount(group_of, determined.clip(0))
        pooled = (np.bincount(kinds, squares, len(Kind)) + ANCHOR * FIRST_VARIANCES) / (
            np.bincount(kinds, counts, len(Kind)) + ANCHOR
        )
        self.variances = (squares + POOLING * pooled[kinds]) / (counts + POOLING)


def layout_of(columns: Sequence[Column]) -> Layout:
    return Layout.of([column.bins for column in columns], [column.count for column in columns])


def _features(column: Column) -> Iterator[tuple[Kind, FloatArray]]:
    """Ranked bins have a trend, and steps that bend it. Any other bin has a level of its own."""
    places = np.arange(column.count)
    levels = np.eye(column.count)[:, (places >= column.ranked) & (column.sizes > 0)]
    if isinstance(column, Join):
        yield Kind.JOIN, levels
    elif not column.ranked:
        yield (Kind.TREND, levels[:, :1]) if levels.shape[1] == 2 else (Kind.LEVELS, levels)
    else:
        ranks = np.where(places < column.ranked, places, column.median).astype(np.float64)
        yield Kind.TREND, ranks[:, None]
        if column.ranked > 2:
            yield Kind.STEPS, (ranks[:, None] > places[: column.ranked - 1]).astype(np.float64)
        yield Kind.LEVELS, levels


def _standardised(features: FloatArray, sizes: IntArray) -> FloatArray:
    """Centred on the rows, with variances that sum to 1. Empty if they are constant."""
    shares = (sizes / sizes.sum())[:, None]
    centred = features - sum_down(features * shares)
    variance = math.fsum(sum_down(centred * centred * shares).tolist())
    return centred / math.sqrt(variance) if variance > 1e-12 else centred[:, :0]
