"""A local search for the best items of each size. A size is a number of conditions.

It keeps the best fit found at each size, and always expands the smallest that it has not yet
expanded: it adds an item, or joins a condition to an item or to a part of one. Each new fit also
tries dropping its weakest items, so a poor early choice gets swapped out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, sum_down
from scmlearn.learners.points.fitting import RIDGE, Fit
from scmlearn.learners.points.training import Joined, Training

SINGLES_TRIED, JOINS_TRIED, DROPS_TRIED = 2, 2, 2  # from one fit
EXPANSIONS_PER_SIZE = 2
PATIENCE = 4  # sizes beyond the best one that are still expanded
LEAST_GAIN = 0.05  # in the rating, for a fit to replace another
MOST_COLUMNS, MOST_JOINED_COLUMNS = 200, 40  # those that promise most are searched
MANY_CELLS = 60_000  # with more, fits are slow, so the search is plainly greedy
# Joined items overfit noisy labels. They are searched only if the first one that is tried lowers
# the rating by this share of it, and by this much more.
JOINING_SHARE, JOINING_MARGIN = 0.02, 2.0


class _Stem(NamedTuple):
    """Conditions that a further one may be joined to, and the item that they come from."""

    conditions: Joined
    place: int
    sign: int  # −1 if they are that item's negation


def best_fits(training: Training, most: int, longest: int) -> list[Fit]:
    """The best fit of each size up to `most`, in order. An item has up to `longest` conditions."""
    search = _Search.of(training, most)
    search.run(1)
    if longest > 1 and training.cells <= MANY_CELLS and search.joining_helps():
        search.run(longest)
    return search.fits()


def leader(fits: list[Fit]) -> Fit:
    return min(fits, key=lambda fit: fit.rating)


@dataclass
class _Search:
    training: Training
    most: int
    columns: IntArray  # those that are searched
    best: dict[int, Fit] = field(default_factory=dict)  # by size
    tried: set[frozenset[frozenset[int]]] = field(default_factory=set)

    @classmethod
    def of(cls, training: Training, most: int) -> Self:
        """Start from the best condition on each column that must appear."""
        fit = Fit.of(training, (), np.zeros((training.classes, 1)))
        search = cls(training, most, np.arange(len(training.rows.names)))
        if len(search.columns) > MOST_COLUMNS:
            gains = search._scan(search.columns, (), fit.channels(training))[0]
            search.columns = _leading(search.columns, gains, MOST_COLUMNS)
        for column in training.required:
            gains, in_bins = search._scan(np.array([column]), (), fit.channels(training))
            if gains[0] > -np.inf:
                fit = fit.adding(training, (training.number_of_bins(column, in_bins[0]),))
        search.best[fit.size] = fit
        return search

    def fits(self) -> list[Fit]:
        return [self.best[size] for size in sorted(self.best) if size <= self.most]

    def run(self, longest: int) -> None:
        expanded: dict[int, Fit] = {}
        for _ in range(EXPANSIONS_PER_SIZE * self.most):
            waiting = [size for size, fit in self.best.items() if expanded.get(size) is not fit]
            if not waiting or min(waiting) > min(leader(self.fits()).size + PATIENCE, self.most):
                return
            fit = expanded[min(waiting)] = self.best[min(waiting)]
            for child in self._children(fit, longest):
                self._offer(child)

    def joining_helps(self) -> bool:
        fit, tried = leader(self.fits()), set(self.tried)
        needed = (1 - JOINING_SHARE) * fit.rating - JOINING_MARGIN
        children = (child for child in self._children(fit, 2) if child.size > len(child.items))
        helps = any(child.rating < needed for child in children)
        self.tried = tried
        return helps

    def _offer(self, fit: Fit) -> None:
        if self._would_lead(fit.size, fit.rating):
            self.best[fit.size] = fit
        needed, worth = self.training.needed(fit.items), fit.worth[1:].tolist()
        places = [place for place in range(len(fit.items)) if place not in needed]
        places.sort(key=lambda place: worth[place] / len(fit.items[place]))
        for place in places[: DROPS_TRIED * (self.training.cells <= MANY_CELLS)]:
            item, rest = fit.items[place], fit.items[:place] + fit.items[place + 1 :]
            hoped = fit.rating + worth[place] - self.training.charge(item)
            if self._would_lead(fit.size - len(item), hoped) and self._is_new(rest):
                self._offer(fit.dropping(self.training, place))

    def _would_lead(self, size: int, rating: float) -> bool:
        return size not in self.best or rating < self.best[size].rating - LEAST_GAIN

    def _is_new(self, items: tuple[Joined, ...]) -> bool:
        key = frozenset(map(frozenset, items))
        is_new = len(key) == len(items) and key not in self.tried
        self.tried.add(key)
        return is_new

    def _children(self, fit: Fit, longest: int) -> Iterator[Fit]:
        training, columns, channels = self.training, self.columns, fit.channels(self.training)
        gains, in_bins = self._scan(columns, (), channels)
        tried = SINGLES_TRIED if training.cells <= MANY_CELLS else 1
        for i in np.argsort(-gains, kind="stable")[:tried]:
            if gains[i] > -np.inf:
                item = (training.number_of_bins(columns[i], in_bins[i]),)
                if self._is_new((*fit.items, item)):
                    yield fit.adding(training, item)
        if longest > 1:
            used = [training.met[number].column for item in fit.items for number in item]
            gains[np.isin(columns, used)] = np.inf
            columns = _leading(columns, gains, MOST_JOINED_COLUMNS)
            columns = columns[training.columns.directions[columns] == 0]
            yield from self._joins(fit, columns, channels[:, : 2 * training.free].copy(), longest)

    def _joins(
        self, fit: Fit, columns: IntArray, channels: FloatArray, longest: int
    ) -> Iterator[Fit]:
        training, found = self.training, []
        for stem in self._stems(fit, longest):
            others = columns
            for number in stem.conditions:
                others = others[others != training.met[number].column]
            gains, in_bins = self._scan(others, stem.conditions, channels)
            if len(gains) and gains[i := gains.argmax()] > 0:
                found.append((gains[i], stem, others[i], in_bins[i]))
        for _, stem, column, in_bins in sorted(found, key=lambda each: -each[0])[:JOINS_TRIED]:
            item = self._stronger(fit, stem, training.number_of_bins(column, in_bins), channels)
            if self._is_new((*fit.items, item)):
                yield fit.adding(training, item)
            rest = fit.items[: stem.place] + fit.items[stem.place + 1 :]
            if stem.place not in training.needed(fit.items) and self._is_new((*rest, item)):
                yield fit.replacing(training, stem.place, item)

    def _stems(self, fit: Fit, longest: int) -> Iterator[_Stem]:
        training = self.training
        for place, item in enumerate(fit.items):
            if training.columns.directions[training.met[item[0]].column]:
                continue
            if len(item) < longest:
                yield _Stem(item, place, 1)
            if len(item) == 1:
                yield _Stem((item[0] ^ 1,), place, -1)
            else:
                yield from (_Stem(item[:i] + item[i + 1 :], place, 1) for i in range(len(item)))

    def _stronger(self, fit: Fit, stem: _Stem, number: int, channels: FloatArray) -> Joined:
        """The stem with the condition or its negation: the side where its effect is stronger."""
        rows, free = self.training.holds(stem.conditions), self.training.free
        inside = self.training.met[number].holds[rows]
        pulls = sum_down(channels[rows, :free] * (inside - inside.mean())[:, None])
        agreement = stem.sign * np.cumsum(pulls * fit.weights[-free:, stem.place + 1])[-1]
        return (*stem.conditions, number if agreement >= 0 else number ^ 1)

    def _scan(
        self, columns: IntArray, within: Joined, channels: FloatArray
    ) -> tuple[FloatArray, BoolArray]:
        from scmlearn.kernels.points.scanning import Test, best_conditions

        rows = self.training.holds(within).nonzero()[0]
        test = Test(self.training.free, RIDGE)
        return best_conditions(self.training.columns, columns, rows, channels, test)


def _leading(columns: IntArray, gains: FloatArray, most: int) -> IntArray:
    return np.sort(columns[np.argsort(-gains, kind="stable")[:most]])
