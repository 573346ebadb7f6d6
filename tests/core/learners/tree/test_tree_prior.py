"""The prior on trees sums to at most 1, and `rebuild` accepts only what it pays for."""

import itertools
import math

import numpy as np
import pytest

from scmlearn.checking.rebuilding import audit
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Leaf, Question, Tree
from scmlearn.learners.protocol import Mismatch
from scmlearn.learners.tree.classifier import DecisionTree
from scmlearn.learners.tree.prior import tree_nats
from tests.core.problems import gridded, learner, problem, table

ASKED = Condition(column="x0", test=">", cut=0.5)


def every_tree(size, classes, conditions):
    if size == 0:
        return [Leaf(label=label) for label in range(classes)]
    return [
        Question(condition=condition, yes=yes, no=no)
        for under_yes in range(size)
        for condition, yes, no in itertools.product(
            conditions,
            every_tree(under_yes, classes, conditions),
            every_tree(size - 1 - under_yes, classes, conditions),
        )
    ]


@pytest.mark.parametrize(("classes", "largest"), [(2, 3), (3, 2), (5, 2)])
def test_the_trees_of_each_size_have_exactly_that_sizes_mass(classes, largest):
    """The sizes' masses add up to 1. The conditions' prior counts a negation as the same one."""
    masses = {ASKED: 0.7, ASKED.negated(): 0.7, Condition(column="x0", test="missing"): 0.3}
    for size in range(largest + 1):
        trees = (Tree(root=root) for root in every_tree(size, classes, masses))
        total = sum(math.exp(-tree_nats(t, classes, lambda c: -math.log(masses[c]))) for t in trees)
        assert total == pytest.approx(1 / (size + 1) - 1 / (size + 2))


def test_no_class_is_cheaper_than_another():
    nats = {tree_nats(Tree(root=root), 3, lambda _: 1.0) for root in every_tree(1, 3, [ASKED])}
    assert sorted(nats) == [pytest.approx(1 + math.log(6 * 3 * 2)), math.inf]


@pytest.fixture
def trained():
    trees = learner("tree", v=4)
    prepared = problem(trees, *gridded(1, rows=300), test=50)
    claimed = DecisionTree.model_validate_json(table(trees, prepared)["classifier"][3])
    return claimed, lambda tree: audit(trees, tree, prepared.sample(), prepared.terms)


@pytest.mark.parametrize(
    "condition",
    [
        Condition(column="x0", test=">", cut=math.pi / 7),
        Condition(column="x0", test="<=", cut=0.5),
        Condition(column="nowhere", test="missing"),
        Condition(column="colour", test="in", categories=("mauve",)),
    ],
    ids=str,
)
def test_a_question_that_is_not_paid_for_is_rejected(trained, condition):
    claimed, audited = trained
    with pytest.raises(Mismatch, match="does not pay for"):
        audited(DecisionTree(root=claimed.root.model_copy(update={"condition": condition})))


def test_a_changed_count_or_threshold_is_rejected(trained):
    claimed, audited = trained
    counts = claimed.tree.leaves[0].counts
    text = claimed.model_dump_json().replace(f"[{counts[0]},{counts[1]}]", f"[{counts[0]},999]")
    with pytest.raises(Mismatch, match="counts"):
        audited(DecisionTree.model_validate_json(text))
    with pytest.raises(Mismatch, match="threshold"):
        audited(claimed.with_cutoff(np.nextafter(0.5, 1)))


@pytest.mark.parametrize("leaf", [Leaf(label=0), Leaf(label=2, counts=(1, 1))])
def test_a_leaf_without_counts_or_with_no_such_class_cannot_be_loaded(leaf):
    with pytest.raises(ValueError, match="each leaf must"):
        DecisionTree(root=leaf)
