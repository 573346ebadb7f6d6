"""Find a good tree of every size, by looking ahead.

A greedy tree takes the question that helps most at once. Here several first questions are each
judged by the whole greedy tree that grows from them (a rollout). The best is kept, and both its
answers are searched in the same way. Every tree met on the way competes for its size, so no result
costs more than the greedy tree of that size.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.kernels.tree.growth import Growth, grow
from scmlearn.kernels.tree.splits import NO_QUESTION, Table


class Sketch(NamedTuple):
    """A question about bins, and what follows each answer. None is a leaf."""

    column: int
    answers: BoolArray  # [bin]
    yes: "Sketch | None"
    no: "Sketch | None"


class Frontier(NamedTuple):
    """The cheapest tree found of each size. A tree is built only when it is asked for."""

    costs: IntArray  # [questions]
    sketch: Callable[[int], Sketch | None]

    def best(self, most: int, surcharge: int = 0) -> Sketch | None:
        """The cheapest tree up to this size, with a surcharge on each question. Ties go smaller."""
        costs = self.costs[: most + 1]
        return self.sketch(int(np.argmin(costs + surcharge * np.arange(len(costs)))))


@dataclass(frozen=True)
class Search:
    table: Table
    tries: int  # first questions tried at each node, on different columns
    slack: int  # a step may raise the cost by less than this, since later ones may repay it

    def frontier(self, rows: IntArray, most: int) -> Frontier:
        greedy = self._greedy(rows, most, slice(None))
        if len(greedy.costs) == 1 or most == 1 or self.tries == 1:
            return _grown(greedy)
        others = np.argsort(greedy.openings, kind="stable")[1 : self.tries]
        growths = [greedy] + [
            self._greedy(rows, most, column)
            for column in others[greedy.openings[others] < NO_QUESTION].tolist()
        ]
        found = [_grown(growth) for growth in growths]
        leader = min(growths, key=lambda growth: int(growth.costs[1:].min()))
        if most > 2 and leader.costs[1:].min() < leader.costs[0]:
            found.append(self._below(leader, rows, most))
        return _cheapest(found)

    def _greedy(self, rows: IntArray, most: int, first_columns: int | slice) -> Growth:
        allowed = np.ones((2 * most + 1, len(self.table.widths)), np.bool_)
        allowed[0] = False
        allowed[0, first_columns] = True
        return grow(self.table, rows, most, allowed, self.slack)

    def _below(self, growth: Growth, rows: IntArray, most: int) -> Frontier:
        """Keep a tree's first question, search under it, and share each size between the sides."""
        column, answers = int(growth.columns[0]), growth.yes[0]
        said = answers[self.table.bins[column][rows]]
        for_yes = _share_of_yes(growth, most - 1)
        yes, no = self.frontier(rows[said], for_yes), self.frontier(rows[~said], most - 1 - for_yes)
        question = growth.costs[1] - yes.costs[0] - no.costs[0]
        costs = np.full((len(yes.costs), len(yes.costs) + len(no.costs)), NO_QUESTION)
        for size, cost in enumerate(yes.costs + question):
            costs[size, size + 1 : size + 1 + len(no.costs)] = cost + no.costs

        def sketch(size: int) -> Sketch:
            under_yes = int(np.argmin(costs[:, size]))
            return Sketch(column, answers, yes.sketch(under_yes), no.sketch(size - 1 - under_yes))

        return Frontier(costs.min(axis=0), sketch)


def _share_of_yes(growth: Growth, questions: int) -> int:
    """Each side gets the questions that it has in the tree at its cheapest, and half of the rest.

    So the whole search visits no more nodes than its largest tree has.
    """
    under_yes, steps = {1}, int(np.argmin(growth.costs))
    for step, node in enumerate(growth.parted[:steps].tolist()):
        if node in under_yes:
            under_yes |= {2 * step + 1, 2 * step + 2}
    return len(under_yes) // 2 + (questions - (steps - 1)) // 2


def _grown(growth: Growth) -> Frontier:
    return Frontier(growth.costs, partial(_after, growth))


def _after(growth: Growth, steps: int) -> Sketch | None:
    made: dict[int, Sketch] = {}
    for step, node in reversed(list(enumerate(growth.parted[:steps].tolist()))):
        yes, no = made.get(2 * step + 1), made.get(2 * step + 2)
        made[node] = Sketch(int(growth.columns[node]), growth.yes[node], yes, no)
    return made.get(0)


def _cheapest(frontiers: list[Frontier]) -> Frontier:
    """The cheapest of their trees of each size. Ties go to the earlier."""
    costs = np.full((len(frontiers), max(len(each.costs) for each in frontiers)), NO_QUESTION)
    for row, each in zip(costs, frontiers, strict=True):
        row[: len(each.costs)] = each.costs
    winners = [frontiers[i] for i in costs.argmin(axis=0).tolist()]
    return Frontier(costs.min(axis=0), lambda size: winners[size].sketch(size))
