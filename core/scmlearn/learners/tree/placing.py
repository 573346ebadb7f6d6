"""From sketches on bins to trees in the user's units, with each cut moved to its best place.

The trees of different sizes share most of their questions, so each is placed and counted once.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.sample import Sample
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Node, answers
from scmlearn.kernels.tree.splits import Table
from scmlearn.learners.conditions import Bins, ConditionPrior, best_gap
from scmlearn.learners.tree.classifier import joined, leaf_of
from scmlearn.learners.tree.prices import leaf_costs, units
from scmlearn.learners.tree.search import Sketch

# A cut may move through one bin on each side. Where cuts are paid for it may move further, and fit
# a little worse, to reach a cheap one.
CHEAP_CUT_BINS, CHEAP_CUT_NATS = 3, 2.0


@dataclass(frozen=True)
class Placer:
    sample: Sample
    bins: Bins
    table: Table
    prior: ConditionPrior | None  # None where cuts are free

    def condition(self, sketch: Sketch, rows: IntArray) -> Condition | None:
        """The sketch's first question, for these training rows. None if they have no cut there."""
        column, spare = sketch.column, self.bins.spare[sketch.column]
        if self.table.categorical[column]:
            return self.bins.among(column, np.flatnonzero(sketch.answers))
        if not sketch.answers[:spare].any():
            return Condition(column=self.bins.rows.names[column], test="missing")
        return self._cut(column, sketch.answers[: spare + 1], rows)

    def _cut(self, column: int, said: BoolArray, rows: IntArray) -> Condition | None:
        classes, labels = self.table.classes, self.table.labels[rows].astype(np.intp)
        codes, spare = self.bins.codes[column][rows].astype(np.intp), len(said) - 1
        counts = np.bincount(codes * classes + labels, minlength=len(said) * classes)
        counts = counts.reshape(-1, classes)
        held = np.flatnonzero(counts[:spare].any(axis=1))
        middle = int(np.searchsorted(held, np.argmax(said)))
        reach = 1 if self.prior is None else CHEAP_CUT_BINS
        near = held[max(middle - reach, 0) : middle + reach]
        if not len(near):
            return None
        inside = (codes >= near[0]) & (codes <= near[-1])
        values, ranks = np.unique(self.bins.rows.values[rows[inside], column], return_inverse=True)
        if len(values) == 1:
            return None
        steps = np.bincount(ranks * classes + labels[inside], minlength=len(values) * classes)
        no = steps.reshape(-1, classes)[:-1].cumsum(axis=0) + counts[: near[0]].sum(axis=0)
        no += 0 if said[spare] else counts[spare]
        costs = leaf_costs(self.table, no) + leaf_costs(self.table, counts.sum(axis=0) - no)
        name, if_missing = self.bins.rows.names[column], bool(said[spare])
        if self.prior is None:
            cut = best_gap(values, -costs.astype(float)).roundest()
        else:
            gap = best_gap(values, -costs.astype(float), float(units(CHEAP_CUT_NATS)))
            cut = self.prior.cheapest_cut(name, gap)
            if not counts[spare].any():
                if_missing = self.prior.usual_side(name, cut)
        return Condition(column=name, test=">", cut=cut, if_missing=if_missing)


class Placed(NamedTuple):
    node: Node
    errors: IntArray  # [part, y]


class Fork(NamedTuple):
    condition: Condition
    yes: "Branch"
    no: "Branch"


@dataclass(frozen=True)
class Branch:
    """The sample's rows that have given some answers, and the questions asked of them so far."""

    placer: Placer
    rows: IntArray  # rising, so the training rows come first
    forks: dict[tuple[int, bytes], Fork | None] = field(default_factory=dict)

    def placed(self, sketch: Sketch | None) -> Placed:
        """A question is left out if, once the cuts have moved, it parts no training rows."""
        if sketch is None:
            return self._leaf
        key = sketch.column, sketch.answers.tobytes()
        if key not in self.forks:
            self.forks[key] = self._fork(sketch)
        if (fork := self.forks[key]) is None:
            said = sketch.answers[self.placer.bins.codes[sketch.column][self._training]]
            return self.placed(sketch.yes if 2 * said.sum() > len(said) else sketch.no)
        yes, no = fork.yes.placed(sketch.yes), fork.no.placed(sketch.no)
        return Placed(joined(fork.condition, yes.node, no.node), yes.errors + no.errors)

    def _fork(self, sketch: Sketch) -> Fork | None:
        if (condition := self.placer.condition(sketch, self._training)) is None:
            return None
        said = answers(condition, self.placer.sample.raw, self.rows)
        yes, no = Branch(self.placer, self.rows[said]), Branch(self.placer, self.rows[~said])
        return Fork(condition, yes, no) if len(yes._training) and len(no._training) else None

    @cached_property
    def _training(self) -> IntArray:
        return self.rows[: np.searchsorted(self.rows, self.placer.sample.m)]

    @cached_property
    def _leaf(self) -> Placed:
        sample = self.placer.sample
        leaf = leaf_of(np.bincount(sample.labels[self._training], minlength=sample.shape.classes))
        wrong = self.rows[sample.labels[self.rows] != leaf.label]
        return Placed(leaf, sample.count(wrong))
