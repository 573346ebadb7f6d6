"""A tree of questions whose leaves name classes."""

from collections.abc import Iterator

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition


class Leaf(Record):
    label: int
    counts: tuple[int, ...] = ()  # the training rows of each class that reach it

    @property
    def shares(self) -> FloatArray:
        """Each class's share of the leaf, with one more row of each (Laplace's rule)."""
        return np.asarray(np.add(self.counts, 1) / (sum(self.counts) + len(self.counts)))


class Question(Record):
    condition: Condition
    yes: "Question | Leaf"
    no: "Question | Leaf"


Node = Question | Leaf


class Tree(Record):
    root: Question | Leaf

    @property
    def questions(self) -> list[Question]:
        return [node for node in _nodes(self.root) if isinstance(node, Question)]

    @property
    def leaves(self) -> list[Leaf]:
        return [node for node in _nodes(self.root) if isinstance(node, Leaf)]

    @property
    def columns(self) -> set[str]:
        return {question.condition.column for question in self.questions}

    def reached(self, rows: RawRows) -> IntArray:
        """Each row's place in `leaves`."""
        places = np.empty(len(rows), np.intp)
        for place, members in enumerate(_members(self.root, rows, np.arange(len(rows)))):
            places[members] = place
        return places

    def predict(self, rows: RawRows) -> IntArray:
        return np.array([leaf.label for leaf in self.leaves])[self.reached(rows)]


def answers(condition: Condition, rows: RawRows, members: IntArray) -> BoolArray:
    """Whether the condition holds for each of these rows. Only its own column is copied."""
    rows = rows if rows.names else rows.only([condition.column])  # packed rows list no names
    place = rows.names.index(condition.column)
    values = rows.values[:, place][members, None]
    column = RawRows((condition.column,), (rows.categorical[place],), values, rows.texts)
    return condition.holds(column)


def _nodes(node: Node) -> Iterator[Node]:
    """In the order in which they print: a question, all under its yes, all under its no."""
    yield node
    if isinstance(node, Question):
        yield from _nodes(node.yes)
        yield from _nodes(node.no)


def _members(node: Node, rows: RawRows, members: IntArray) -> Iterator[IntArray]:
    if isinstance(node, Leaf):
        yield members
    else:
        yes = answers(node.condition, rows, members)
        yield from _members(node.yes, rows, members[yes])
        yield from _members(node.no, rows, members[~yes])
