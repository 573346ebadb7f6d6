"""The trees' grid, their candidates for a half, and the way from a tree to its nats."""

import math
from functools import cache
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import Words
from scmlearn.basics.field_types import Count
from scmlearn.basics.record import Record
from scmlearn.data.draws import Draw
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Learner, Mismatch, Trained
from scmlearn.learners.traits import Needs, Traits
from scmlearn.learners.tree.classifier import DecisionTree, recounted
from scmlearn.learners.tree.effort import Effort
from scmlearn.learners.tree.prior import tree_nats

MOST_QUESTIONS = 100


class TreeSettings(Record):
    v: Count = Field(32, ge=1, le=MOST_QUESTIONS, description="every size from 1 to v questions")
    lookahead: Count = Field(
        8, ge=1, le=1000, description="the most columns tried for each question; 1 is greedy"
    )


class _Imitation(HalfSearch["Trees"]):
    """On a half the search also learns from made-up rows."""

    def __call__(self, sample: Sample) -> list[Proposal]:
        from scmlearn.learners.tree.planting import likely_best_tree

        effort, stream = self._effort(sample.shape), self._stream(sample.seed)
        best = likely_best_tree(sample, self.learner.settings.v, effort, stream)
        tree = DecisionTree(root=best.node)
        return [Proposal(tree, {"v": max(tree.size, 1)})]

    def blocks(self, shape: Shape) -> list[Block]:
        return [self._effort(shape).block(shape)]

    def _effort(self, shape: Shape) -> Effort:
        return Effort.on_half(shape, self.learner.settings.v, self.learner.settings.lookahead)

    def _stream(self, seed: int) -> np.random.PCG64:
        return np.random.PCG64([seed, int(Draw.MADE_UP_ROWS)])


class _ImitationOnBareSeed(_Imitation):
    """Its stream is that of `default_rng(seed)`, which a simulated table may have used too."""

    def _stream(self, seed: int) -> np.random.PCG64:
        return np.random.PCG64(seed)


class Trees(Learner[TreeSettings, DecisionTree]):
    name = "tree"
    section = "tree"
    settings_type = TreeSettings
    classifier_type = DecisionTree
    traits = Traits(term="question", many_classes=True, uses_scaling=False, stake=4)
    searches: ClassVar[tuple[type[HalfSearch[Any]], ...]] = (_ImitationOnBareSeed, _Imitation)

    def needs(self) -> Needs:
        return Needs(reference_rows=True)

    def grid(self, shape: Shape) -> Grid:
        return Grid({"v": tuple(range(1, self.settings.v + 1))})

    def blocks(self, shape: Shape) -> list[Block]:
        return [self._effort(shape).block(shape)]

    def train(self, sample: Sample, block: Grid) -> Trained:
        from scmlearn.learners.tree.planting import tree_of_each_size

        prior = ConditionPrior.on(sample)
        found = tree_of_each_size(sample, block["v"], self._effort(sample.shape), prior)
        trees, condition_nats = [DecisionTree(root=each.node) for each in found], cache(prior.nats)
        texts = [tree.model_dump_json(exclude_defaults=True) for tree in trees]
        distinct, codes = np.unique(texts, return_inverse=True)
        return Trained(
            size=np.array([tree.size for tree in trees]),
            nats=np.array([tree_nats(t.tree, sample.shape.classes, condition_nats) for t in trees]),
            errors=np.array([each.errors for each in found]),
            columns={"classifier": Words(codes, tuple(distinct.tolist()))},
        )

    def rebuild(self, claimed: DecisionTree, sample: Sample) -> tuple[DecisionTree, float]:
        classes, training = sample.shape.classes, np.arange(sample.m)
        nats = tree_nats(claimed.tree, classes, ConditionPrior.on(sample).nats)
        if math.isinf(nats):
            raise Mismatch("the tree has a question or a leaf that the prior does not pay for")
        root = recounted(claimed.tree, sample.raw.take(training), sample.labels[training], classes)
        return DecisionTree(root=root), nats

    def _effort(self, shape: Shape) -> Effort:
        return Effort.on(shape, self.settings.v, self.settings.lookahead)
