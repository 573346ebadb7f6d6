"""Grow a tree on packed columns, best first, with one pass over them for each question.

A leaf costs what it does in any other tree: its log loss and its errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Node
from scmlearn.learners.tree.classifier import joined, leaf_of
from scmlearn.learners.wide.patterns import Patterns


@dataclass(frozen=True)
class Step:
    """Step s turns a leaf into a question. Its answers, yes and no, are nodes 2s + 1 and 2s + 2."""

    node: int
    column: int
    gain: int  # in the units of `tree.prices`


@dataclass(frozen=True)
class Growth:
    patterns: Patterns
    members: list[BoolArray]  # [node][class, row]
    steps: list[Step]

    def tree(self, steps: int) -> Node:
        """After so many steps, with the leaves that predict alike joined."""
        asked = {step.node: (s, step.column) for s, step in enumerate(self.steps[:steps])}

        def built(node: int) -> Node:
            if node not in asked:
                return leaf_of(self.members[node].sum(axis=1))
            s, column = asked[node]
            condition = Condition(column=self.patterns.rows.columns[column], test=">", cut=0)
            return joined(condition, built(2 * s + 1), built(2 * s + 2))

        return built(0)


def grow_tree(patterns: Patterns, labels: IntArray, classes: int, most: int, least: int) -> Growth:
    """Ask at most `most` questions, each gaining over `least`. Ties go to the older leaf."""
    members, steps = [labels == np.arange(classes)[:, None]], list[Step]()
    offers: list[Step] = []
    while len(steps) < most:
        offers += _offers(patterns, members, range(max(len(members) - 2, 0), len(members)), least)
        if not offers:
            break
        steps.append(step := max(offers, key=lambda offer: offer.gain))
        offers.remove(step)
        yes = patterns.rows.unpacked(np.array(step.column))
        members += [members[step.node] & yes, members[step.node] & ~yes]
    return Growth(patterns, members, steps)


def _offers(
    patterns: Patterns, members: Sequence[BoolArray], nodes: Sequence[int], least: int
) -> list[Step]:
    """The best question of each of these leaves, if it gains over `least`."""
    from scmlearn.kernels.bits.splitting import QUESTION, Leaves, best_questions
    from scmlearn.learners.tree.prices import ERROR_NATS, units

    sizes, rows = np.arange(len(patterns.rows) + 1), np.array([members[node] for node in nodes])
    entropy, error_cost = units(sizes * np.log(np.maximum(sizes, 1))), int(units(ERROR_NATS))
    counts = rows.sum(axis=2)
    total = counts.sum(axis=1)
    costs = entropy[total] - entropy[counts].sum(axis=1) + error_cost * (total - counts.max(axis=1))
    if not len(hopeful := np.flatnonzero(costs > least)):
        return []
    best = np.array([(cost - least, -1) for cost in costs[hopeful]], QUESTION)
    leaves = Leaves(patterns.rows.mask(rows[hopeful]), counts[hopeful], entropy, error_cost)
    best_questions(patterns.words, patterns.hashes, patterns.columns, leaves, best)
    return [
        Step(nodes[leaf], column, int(costs[leaf]) - cost)
        for leaf, (cost, column) in zip(hopeful.tolist(), best.tolist(), strict=True)
        if column >= 0
    ]
