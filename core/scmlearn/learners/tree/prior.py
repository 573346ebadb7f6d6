"""The prior on a tree: its size, its shape, each question, and each leaf's class.

Each part sums to at most 1 given those before it. No part favours a class, so it costs nothing that
the labels chose the positive one.
"""

import math
from collections.abc import Callable

from scmlearn.basics.counting import log_choose
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Leaf, Node, Tree

# A negated question with its answers exchanged is the same tree, so only these are paid for.
TESTS = (">", "missing", "in")


def tree_nats(tree: Tree, classes: int, condition_nats: Callable[[Condition], float]) -> float:
    """−ln of the tree's mass, which is infinite if the prior gives it none."""
    size = len(tree.questions)
    shapes = float(log_choose(2 * size, size)) - math.log(size + 1)  # the Catalan number
    return math.log((size + 1) * (size + 2)) + shapes + _nats(tree.root, classes, condition_nats)


def _nats(node: Node, classes: int, condition_nats: Callable[[Condition], float]) -> float:
    if isinstance(node, Leaf):
        return math.log(classes) if node.label in range(classes) else math.inf
    if node.condition.test not in TESTS:
        return math.inf
    below = _nats(node.yes, classes, condition_nats) + _nats(node.no, classes, condition_nats)
    if isinstance(node.yes, Leaf) and isinstance(node.no, Leaf):
        # Two leaves that named one class would have been joined, so the second has fewer choices.
        below += math.log(1 - 1 / classes) if node.yes.label != node.no.label else math.inf
    return condition_nats(node.condition) + below
