"""The tree on packed columns: each question asks whether one column is 1."""

import math
from dataclasses import replace

import numpy as np

from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.conditions import Condition
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Mismatch, Trained
from scmlearn.learners.traits import Needs
from scmlearn.learners.tree.classifier import DecisionTree, recounted
from scmlearn.learners.tree.learner import Trees
from scmlearn.learners.tree.prior import tree_nats
from scmlearn.learners.wide.growing import Growth, grow_tree
from scmlearn.learners.wide.patterns import BYTES_PER_COLUMN, Patterns, pass_seconds

# Among c columns, chance alone gains about ln c. A question must gain this much more to be kept.
MARGIN_NATS = 3.5
LEAST_SHARE = 2 / 3  # of that price. A question that gains less is not even tried.


class _MostProfitable(HalfSearch["BitTrees"]):
    """The step of the growth at which its gains most exceed the price of its questions."""

    def __call__(self, sample: Sample) -> list[Proposal]:
        growth, price = _grown(sample, self.learner.settings.v)
        profits = np.cumsum([0, *(step.gain - price for step in growth.steps)])
        tree = DecisionTree(root=growth.tree(int(profits.argmax())))
        return [Proposal(tree, {"v": max(tree.size, 1)})]


class BitTrees(Trees):
    """The search is greedy, so `lookahead` has no effect."""

    traits = replace(Trees.traits, uses_categories=False)
    # Its versions go by the name `tree`, and it draws no random numbers, so 2 is the same as 1.
    searches = (_MostProfitable, _MostProfitable)

    def needs(self) -> Needs:
        return Needs()

    def blocks(self, shape: Shape) -> list[Block]:
        passes = 2 + shape.classes * min(self.settings.v, 4)
        memory = BYTES_PER_COLUMN * shape.packed_columns + 40 * self.settings.v * shape.rows
        return [Block({}, passes * pass_seconds(shape), memory)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        growth, _ = _grown(sample, self.settings.v)
        grown = [DecisionTree(root=growth.tree(steps)) for steps in range(len(growth.steps) + 1)]
        trees = [grown[min(v, len(growth.steps))] for v in block["v"]]
        used = sample.raw.only(sorted(set().union(*(tree.tree.columns for tree in grown))))
        nats = [_nats(tree, sample.shape) for tree in trees]
        return Trained.of(trees, nats, replace(sample, raw=used))

    def rebuild(self, claimed: DecisionTree, sample: Sample) -> tuple[DecisionTree, float]:
        if math.isinf(nats := _nats(claimed, sample.shape)):
            raise Mismatch("the tree has a question or a leaf that the prior does not pay for")
        rows, labels = sample.raw.take(np.arange(sample.m)), sample.labels[: sample.m]
        return DecisionTree(root=recounted(claimed.tree, rows, labels, sample.shape.classes)), nats

    def preprocessing_of(self, classifier: DecisionTree, fitted: Preprocessing) -> Preprocessing:
        return Preprocessing.of_bits(classifier.tree.columns)


def _grown(sample: Sample, most: int) -> tuple[Growth, int]:
    """The growth on the training rows, and the price of a question there."""
    from scmlearn.learners.tree.prices import units

    patterns, labels = Patterns.of(sample), sample.labels[: sample.m]
    price = int(units(MARGIN_NATS + math.log(max(len(patterns.columns), 1))))
    least = int(LEAST_SHARE * price)
    return grow_tree(patterns, labels, sample.shape.classes, most, least), price


def _nats(tree: DecisionTree, shape: Shape) -> float:
    def condition_nats(condition: Condition) -> float:
        plain = condition == Condition(column=condition.column, test=">", cut=0)
        return math.log(shape.packed_columns) if plain else math.inf

    return tree_nats(tree.tree, shape.classes, condition_nats)
