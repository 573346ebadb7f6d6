"""Move each cut from a quantile to its best place among the rows, and make it round."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Gap, best_gap
from scmlearn.learners.points.fitting import Fit
from scmlearn.learners.points.training import Joined, Training

SLACK = 1.0  # nats of log loss that a cut may give up to be rounder or more central


@dataclass(frozen=True)
class Placer:
    training: Training
    choose_cut: Callable[[str, Gap], float]
    usual_side: Callable[[str, float], bool]  # for a column that no training row lacks
    orders: dict[str, IntArray] = field(default_factory=dict)  # remembered

    def placed(self, fit: Fit) -> Fit:
        """Each cut moves in turn while the weights stay, and then the weights are fitted again."""
        from scmlearn.kernels.points.logistic import products

        items, holds = list(fit.items), self.training.holds
        scores = products(fit.weights.T.copy(), fit.design.T.copy())[:, fit.pattern]
        for place, weights in enumerate(fit.weights.T[1:, :, None]):
            movable = [i for i, each in enumerate(items[place]) if each.test in (">", "<=")]
            if movable:
                scores -= weights * holds(items[place])
                benefits = self._losses(scores) - self._losses(scores + weights)
                for i in movable:
                    before, after = items[place][:i], items[place][i + 1 :]
                    moved = self._moved(items[place][i], before + after, benefits)
                    items[place] = (*before, moved, *after)
                scores += weights * holds(items[place])
        kept = [i for i, item in enumerate(items) if set(item) not in map(set, items[:i])]
        start = fit.weights[:, [0, *(i + 1 for i in kept)]]
        return Fit.of(self.training, tuple(items[i] for i in kept), start)

    def _losses(self, scores: FloatArray) -> FloatArray:
        from scmlearn.kernels.points.logistic import surprises

        labels = self.training.labels
        return np.asarray(surprises(np.ascontiguousarray(scores))[labels, np.arange(len(labels))])

    def _moved(self, condition: Condition, others: Joined, benefits: FloatArray) -> Condition:
        """`benefits[row]` is the loss saved if the item holds for that row."""
        name, above = condition.column, condition.test == ">"
        column = self.training.rows.column(name)
        if name not in self.orders:
            self.orders[name] = np.argsort(column, kind="stable")[: (~np.isnan(column)).sum()]
        order = self.orders[name]
        values = column[order]
        steps = np.flatnonzero(values[1:] > values[:-1])
        below = np.cumsum((benefits * self.training.holds(others))[order])[steps]
        gap = best_gap(np.append(values[steps], values[-1]), -below if above else below, SLACK)
        cut, if_missing = self.choose_cut(name, gap), condition.if_missing
        if len(order) == len(column):
            if_missing = self.usual_side(name, cut) == above
        return Condition(column=name, test=condition.test, cut=cut, if_missing=if_missing)
