"""A local search for the best items of each size. An item's size is its number of conditions.

It keeps the best fit found at each size, and always expands the smallest that it has not yet
expanded: it adds an item, or joins a condition to an item or to a part of one. Each fit that is
kept also tries dropping its weakest item, so a poor early choice gets swapped out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, sum_down
from scmlearn.forms.conditions import Condition
from scmlearn.learners.points.fitting import RIDGE, Fit
from scmlearn.learners.points.training import Joined, Training

SINGLES_TRIED = 2
JOINS_TRIED = 2
EXPANSIONS_PER_SIZE = 2
PATIENCE = 4  # sizes beyond the best one that are still expanded
MOST_COLUMNS = 200  # those best by themselves are searched
MOST_JOINED_COLUMNS = 40


class _Stem(NamedTuple):
    """Conditions that a further one may be joined to, and the item that they come from."""

    conditions: Joined
    place: int
    sign: int  # −1 if they are that item's negation


@dataclass
class Search:
    training: Training
    most: int  # conditions in a table
    columns: IntArray  # those that are searched
    best: dict[int, Fit]  # by size
    tried: set[frozenset[frozenset[Condition]]] = field(default_factory=set)

    @classmethod
    def of(cls, training: Training, most: int) -> Self:
        """Start from the best condition on each column that must appear."""
        fit = Fit.of(training, (), np.zeros((training.classes, 1)))
        search = cls(training, most, np.arange(len(training.positions)), {})
        if len(search.columns) > MOST_COLUMNS:
            gains = search._scan(search.columns, (), fit.channels(training))[0]
            search.columns = _leading(search.columns, gains, MOST_COLUMNS)
        for column in map(training.positions.__getitem__, training.required):
            gains, in_bins = search._scan(np.array([column]), (), fit.channels(training))
            if gains[0] > -np.inf:
                fit = fit.adding(training, (training.condition(column, in_bins[0]),))
        search.best[fit.size] = fit
        return search

    def run(self, longest: int) -> list[Fit]:
        """Go on with items of up to `longest` conditions. Return each size's best fit, in order."""
        expanded: dict[int, Fit] = {}
        for _ in range(EXPANSIONS_PER_SIZE * self.most):
            leader = min(self.best.values(), key=lambda each: each.rating)
            waiting = [size for size, each in self.best.items() if expanded.get(size) is not each]
            if not waiting or min(waiting) > min(leader.size + PATIENCE, self.most):
                break
            fit = expanded[min(waiting)] = self.best[min(waiting)]
            for child in self._children(fit, longest):
                self._offer(child)
        return [self.best[size] for size in sorted(self.best) if size <= self.most]

    def _offer(self, fit: Fit) -> None:
        if self._would_lead(fit.size, fit.rating):
            self.best[fit.size] = fit
        spare = sorted(set(range(len(fit.items))) - set(self.training.needed(fit.items)))
        for place in sorted(spare, key=lambda i: fit.worth[i + 1] / len(fit.items[i]))[:2]:
            item, rest = fit.items[place], fit.items[:place] + fit.items[place + 1 :]
            hoped = fit.rating + 0.8 * fit.worth[place + 1] - sum(map(self.training.charge, item))
            if self._would_lead(fit.size - len(item), hoped) and self._is_new(rest):
                self._offer(fit.dropping(self.training, place))

    def _would_lead(self, size: int, rating: float) -> bool:
        return size not in self.best or rating < self.best[size].rating - 0.05

    def _is_new(self, items: tuple[Joined, ...]) -> bool:
        key = frozenset(map(frozenset, items))
        is_new = len(key) == len(items) and key not in self.tried
        self.tried.add(key)
        return is_new

    def _children(self, fit: Fit, longest: int) -> Iterator[Fit]:
        training, columns, channels = self.training, self.columns, fit.channels(self.training)
        gains, in_bins = self._scan(columns, (), channels)
        for i in np.argsort(-gains, kind="stable")[:SINGLES_TRIED]:
            if gains[i] > -np.inf:
                item = (training.condition(columns[i], in_bins[i]),)
                if self._is_new((*fit.items, item)):
                    yield fit.adding(training, item)
        if longest > 1:
            used = [training.positions[each.column] for item in fit.items for each in item]
            gains[np.isin(columns, used)] = np.inf
            columns = _leading(columns, gains, MOST_JOINED_COLUMNS)
            yield from self._joins(
                fit, columns[training.columns.directions[columns] == 0], channels, longest
            )

    def _joins(
        self, fit: Fit, columns: IntArray, channels: FloatArray, longest: int
    ) -> Iterator[Fit]:
        training, found = self.training, []
        channels = channels[:, : 2 * self._free].copy()
        for stem in self._stems(fit, longest):
            others = columns
            for condition in stem.conditions:
                others = others[others != training.positions[condition.column]]
            gains, in_bins = self._scan(others, stem.conditions, channels)
            if len(gains) and gains[i := gains.argmax()] > 0:
                found.append((gains[i], stem, others[i], in_bins[i]))
        for _, stem, column, bins in sorted(found, key=lambda each: -each[0])[:JOINS_TRIED]:
            item = self._strengthened(fit, stem, training.condition(column, bins), channels)
            if self._is_new((*fit.items, item)):
                yield fit.adding(training, item)
            rest = fit.items[: stem.place] + fit.items[stem.place + 1 :]
            if stem.place not in training.needed(fit.items) and self._is_new((*rest, item)):
                yield fit.replacing(training, stem.place, item)

    def _strengthened(
        self, fit: Fit, stem: _Stem, condition: Condition, channels: FloatArray
    ) -> Joined:
        """The stem with the condition or its negation: the side where its effect is stronger."""
        rows = self.training.holds(stem.conditions)
        inside = self.training.holds((condition,))[rows]
        pulls = sum_down(channels[rows, : self._free] * (inside - inside.mean())[:, None])
        agrees = stem.sign * sum((pulls * fit.weights[-self._free :, stem.place + 1]).tolist()) >= 0
        return (*stem.conditions, condition if agrees else condition.negated())

    def _stems(self, fit: Fit, longest: int) -> Iterator[_Stem]:
        for place, item in enumerate(fit.items):
            if self.training.columns.directions[self.training.positions[item[0].column]]:
                continue
            if len(item) < longest:
                yield _Stem(item, place, 1)
            if len(item) == 1:
                yield _Stem((item[0].negated(),), place, -1)
            else:
                for i in range(len(item)):
                    yield _Stem(item[:i] + item[i + 1 :], place, 1)

    @property
    def _free(self) -> int:
        return 1 if self.training.classes == 2 else self.training.classes

    def _scan(
        self, columns: IntArray, within: Joined, channels: FloatArray
    ) -> tuple[FloatArray, BoolArray]:
        from scmlearn.kernels.points.scanning import Test, best_conditions

        rows = self.training.holds(within).nonzero()[0]
        return best_conditions(
            self.training.columns, columns, rows, channels, Test(self._free, RIDGE)
        )


def _leading(columns: IntArray, gains: FloatArray, most: int) -> IntArray:
    return np.sort(columns[np.argsort(-gains, kind="stable")[:most]])
