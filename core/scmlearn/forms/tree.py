"""A tree of questions whose leaves name classes."""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition


class Leaf(Record):
    label: int
    counts: tuple[int, ...] = ()  # the training rows of each class that reach it


class Question(Record):
    condition: Condition
    yes: "Question | Leaf"
    no: "Question | Leaf"


class Tree(Record):
    root: Question | Leaf

    @property
    def columns(self) -> set[str]:
        return {question.condition.column for question in _questions(self.root)}

    def predict(self, rows: RawRows) -> IntArray:
        return _labels(self.root, rows)


def _questions(node: Question | Leaf) -> list[Question]:
    return [] if isinstance(node, Leaf) else [node, *_questions(node.yes), *_questions(node.no)]


def _labels(node: Question | Leaf, rows: RawRows) -> IntArray:
    if isinstance(node, Leaf):
        return np.full(len(rows), node.label)
    return np.where(node.condition.holds(rows), _labels(node.yes, rows), _labels(node.no, rows))
