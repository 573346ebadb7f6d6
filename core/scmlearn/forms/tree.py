"""A tree of questions whose leaves name classes."""

from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, counted
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.form import Form
from scmlearn.forms.presence import MISSING_IS_ABSENT, Presence

MOST_COLUMNS_IN_A_LINE = 4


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


class Tree(Form):
    """A row's score is its leaf's share of the positive class, or of each of more than two."""

    shape: Literal["tree"] = "tree"
    root: Question | Leaf
    threshold: float = 0.5  # of two classes, a leaf names the positive one if its score is above

    @model_validator(mode="after")
    def _counts_every_class_or_none(self) -> Self:
        if any(leaf.counts for leaf in self.leaves):
            self.require_counts()
        return self

    def require_counts(self) -> None:
        leaves = self.leaves
        classes = max(len(leaves[0].counts), 2)
        for leaf in leaves:
            if len(leaf.counts) != classes or min(leaf.counts) < 0 or not 0 <= leaf.label < classes:
                raise ValueError("each leaf must count the rows of every class, and name one class")

    @property
    def questions(self) -> list[Question]:
        return [node for node in _nodes(self.root) if isinstance(node, Question)]

    @property
    def leaves(self) -> list[Leaf]:
        return [node for node in _nodes(self.root) if isinstance(node, Leaf)]

    @property
    def columns(self) -> set[str]:
        return {question.condition.column for question in self.questions}

    @property
    def size(self) -> int:
        return len(self.questions)

    def reached(self, rows: RawRows) -> IntArray:
        """Each row's place in `leaves`."""
        places = np.empty(len(rows), np.intp)
        for place, members in enumerate(_members(self.root, rows, np.arange(len(rows)))):
            places[members] = place
        return places

    def predict(self, rows: RawRows) -> IntArray:
        return np.array([leaf.label for leaf in self.leaves])[self.reached(rows)]

    def score(self, rows: RawRows) -> FloatArray | None:
        if not self.leaves[0].counts:
            return None
        shares = np.array([leaf.shares for leaf in self.leaves])
        return np.asarray((shares[:, 1] if shares.shape[1] == 2 else shares)[self.reached(rows)])

    @property
    def score_cutoff(self) -> float:
        return self.threshold

    def describe(self, classes: ClassNames) -> list[str]:
        if isinstance(self.root, Leaf):
            return [f"always {classes.of(self.root.label)}: no tree does enough better"]
        lines = [self._headline(self.root, classes), *_indented(self.root, "  ", "", classes)]
        if all(isinstance(question.condition, Presence) for question in self.questions):
            return [*lines, MISSING_IS_ABSENT]
        tests = {question.condition.test for question in self.questions}
        if tests & {">", "<="}:
            lines.append("A missing number answers no, unless the question asks for it.")
        if "in" in tests:
            lines.append("A new category, or any other that a question does not name, answers no.")
        return lines

    def _headline(self, root: Question, classes: ClassNames) -> str:
        yes, no = root.yes, root.no
        if isinstance(yes, Leaf) and isinstance(no, Leaf) and yes.label != no.label:
            if len(classes.names) == 2:
                return classes.rule(str(root.condition if yes.label else root.condition.negated()))
            pair = ClassNames((classes.of(no.label), classes.of(yes.label)), classes.label)
            return pair.rule(str(root.condition))
        columns = list(dict.fromkeys(question.condition.column for question in self.questions))
        if len(columns) > MOST_COLUMNS_IN_A_LINE:
            others = len(columns) - MOST_COLUMNS_IN_A_LINE + 1
            columns[-others:] = [counted(others, "other column")]
        about = " and ".join(filter(None, [", ".join(columns[:-1]), columns[-1]]))
        return f"a tree of {counted(self.size, 'question')} about {about}"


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


def _indented(node: Node, indent: str, answer: str, classes: ClassNames) -> Iterator[str]:
    if isinstance(node, Question):
        yield f"{indent}{answer}{node.condition}?"
        yield from _indented(node.yes, indent + "  ", "yes: ", classes)
        yield from _indented(node.no, indent + "  ", "no: ", classes)
    elif node.counts:
        rows = sum(node.counts)
        tally = f"{counted(rows, 'row')}, {counted(rows - node.counts[node.label], 'error')}"
        yield f"{indent}{answer}say {classes.of(node.label)} ({tally})"
    else:
        yield f"{indent}{answer}say {classes.of(node.label)}"
