"""A trained tree, and how any search puts one together from its leaves."""

from typing import Self

import numpy as np
from pydantic import model_validator

from scmlearn.basics.arrays import IntArray
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Leaf, Node, Question, Tree
from scmlearn.learners.classifier import Classifier


class DecisionTree(Classifier):
    """The message is the whole tree."""

    root: Question | Leaf
    threshold: float = 0.5  # of two classes, a leaf names the positive one if its score is above

    @model_validator(mode="after")
    def _leaves_count_every_class(self) -> Self:
        self.tree.require_counts()
        return self

    @property
    def tree(self) -> Tree:
        return Tree.model_construct(root=self.root, threshold=self.threshold)  # checked above

    @property
    def size(self) -> int:
        return self.tree.size

    def form(self, preprocessing: Preprocessing) -> Tree:
        return self.tree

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
