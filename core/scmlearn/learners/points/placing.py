"""Move each cut from a quantile to its best place among the rows near it, and make it round."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Gap, best_gap
from scmlearn.learners.points.fitting import Fit
from scmlearn.learners.points.training import Joined, Training

REACH = 3  # bins on each side of a cut, within which it may move
SLACK = 1.0  # nats of log loss that a cut may give up to be rounder or more central


class _Nearby(NamedTuple):
    rows: IntArray  # in rising order of their values
    steps: IntArray  # the places in `rows` after which the value rises
    values: FloatArray  # distinct and rising
    has_missing: bool  # in the whole column


@dataclass(frozen=True)
class Placer:
    training: Training
    choose_cut: Callable[[str, Gap], float]
    usual_side: Callable[[str, float], bool]  # for a column that no training row lacks
    nearby: dict[int, _Nearby] = field(default_factory=dict)  # remembered, by condition

    def placed(self, fit: Fit, ridge: float) -> Fit:
        """Each cut moves in turn while the weights stay, and then the weights are fitted again."""
        from scmlearn.kernels.points.logistic import products

        training, items = self.training, list(fit.items)
        scores = products(fit.weights.T.copy(), fit.design.T.copy()).take(fit.pattern, axis=1)
        for place, weights in enumerate(fit.weights.T[1:, :, None]):
            for i, number in enumerate(items[place]):
                if training.met[number].condition.test in (">", "<="):
                    item, rows = items[place], self._nearby(number).rows
                    without = scores.take(rows, axis=1) - weights * training.holds(item)[rows]
                    savings = self._losses(without, rows) - self._losses(without + weights, rows)
                    savings *= training.holds(item[:i] + item[i + 1 :])[rows]
                    items[place] = (*item[:i], self._moved(number, savings), *item[i + 1 :])
                    scores[:, rows] = without + weights * training.holds(items[place])[rows]
        return Fit.of(training, *_merged(items, fit.weights), ridge)

    def _nearby(self, number: int) -> _Nearby:
        if number not in self.nearby:
            condition, column, *_ = self.training.met[number]
            bins = self.training.bins
            codes, spare = bins.codes[column], int(bins.spare[column])
            below = int(np.searchsorted(bins.tops[column], condition.cut))
            near = (codes >= max(below + 1 - REACH, 0)) & (codes < min(below + 1 + REACH, spare))
            values = self.training.rows.values[near, column]
            order = np.argsort(values, kind="stable")
            steps = np.flatnonzero(np.diff(values[order]) > 0)
            distinct, has_missing = values[order[np.append(steps, -1)]], (codes == spare).any()
            self.nearby[number] = _Nearby(near.nonzero()[0][order], steps, distinct, has_missing)
        return self.nearby[number]

    def _losses(self, scores: FloatArray, rows: IntArray) -> FloatArray:
        from scmlearn.kernels.points.logistic import surprises

        return np.asarray(surprises(scores)[self.training.labels[rows], np.arange(len(rows))])

    def _moved(self, number: int, savings: FloatArray) -> int:
        """`savings` is the loss saved on each nearby row if the condition holds there."""
        (condition, column, *_), near = self.training.met[number], self._nearby(number)
        name, above, below = condition.column, condition.test == ">", savings.cumsum()[near.steps]
        cut = self.choose_cut(name, best_gap(near.values, -below if above else below, SLACK))
        side = condition.if_missing if near.has_missing else self.usual_side(name, cut) == above
        moved = Condition(column=name, test=condition.test, cut=cut, if_missing=side)
        return self.training.number(moved, column)


def _merged(items: list[Joined], weights: FloatArray) -> tuple[tuple[Joined, ...], FloatArray]:
    """Items whose cuts have met become one."""
    sets = [frozenset(item) for item in items]
    kept = [place for place, each in enumerate(sets) if sets.index(each) == place]
    return tuple(items[i] for i in kept), weights[:, [0, *(i + 1 for i in kept)]]
