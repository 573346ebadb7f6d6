"""A trained tree, and how any search puts one together from its leaves."""

from typing import Self

import numpy as np
from pydantic import model_validator

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import ClassNames
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Leaf, Node, Question, Tree
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.tree.printing import tree_lines


class DecisionTree(Classifier):
    """A row's score is its leaf's share of the positive class, or of each of more than two."""

    root: Question | Leaf
    threshold: float = 0.5  # of two classes, a leaf names the positive one if its score is above

    @model_validator(mode="after")
    def _leaves_count_every_class(self) -> Self:
        leaves = self.tree.leaves
        classes = max(len(leaves[0].counts), 2)
        for leaf in leaves:
            if len(leaf.counts) != classes or min(leaf.counts) < 0 or not 0 <= leaf.label < classes:
                raise ValueError("each leaf must count the rows of every class, and name one class")
        return self

    @property
    def tree(self) -> Tree:
        return Tree(root=self.root)

    @property
    def size(self) -> int:
        return len(self.tree.questions)

    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        return self.tree.predict(rows)

    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        return tree_lines(self.tree, classes)

    def form(self, preprocessing: Preprocessing) -> Tree:
        return self.tree

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray:
        shares = np.array([leaf.shares for leaf in self.tree.leaves])
        return np.asarray(
            (shares[:, 1] if shares.shape[1] == 2 else shares)[self.tree.reached(rows)]
        )

    @property
    def cutoff(self) -> float:
        return self.threshold

    def with_cutoff(self, cutoff: float) -> Self | None:
        """The tree with its leaves named anew, and joined where they then agree."""
        if len(self.tree.leaves[0].counts) > 2:
            return None
        return self.model_copy(update={"root": _relabelled(self.root, cutoff), "threshold": cutoff})


def leaf_of(counts: IntArray) -> Leaf:
    """The leaf for counts[class] training rows. It names the first of its commonest classes."""
    return Leaf(label=int(np.argmax(counts)), counts=tuple(counts.tolist()))


def joined(condition: Condition, yes: Node, no: Node) -> Node:
    """A question, or one leaf if both its answers are leaves that name the same class."""
    if isinstance(yes, Leaf) and isinstance(no, Leaf) and yes.label == no.label:
        return Leaf(label=yes.label, counts=tuple(np.add(yes.counts, no.counts).tolist()))
    return Question(condition=condition, yes=yes, no=no)


def recounted(tree: Tree, rows: RawRows, labels: IntArray, classes: int) -> Node:
    """The same questions, with leaves that are counted and named afresh from these rows."""
    places = tree.reached(rows) * classes + labels
    counts = iter(np.bincount(places, minlength=len(tree.leaves) * classes).reshape(-1, classes))

    def refilled(node: Node) -> Node:
        if isinstance(node, Leaf):
            return leaf_of(next(counts))
        return Question(condition=node.condition, yes=refilled(node.yes), no=refilled(node.no))

    return refilled(tree.root)


def _relabelled(node: Node, cutoff: float) -> Node:
    if isinstance(node, Leaf):
        return Leaf(label=int(node.shares[1] > cutoff), counts=node.counts)
    yes, no = _relabelled(node.yes, cutoff), _relabelled(node.no, cutoff)
    return joined(node.condition, yes, no)
