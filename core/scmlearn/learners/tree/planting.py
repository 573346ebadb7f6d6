"""The stages that turn a sample into trees: bin the rows, search the bins, and place the cuts."""

import math
from collections.abc import Sequence

import numpy as np

from scmlearn.data.sample import Sample
from scmlearn.kernels.tree.splits import Table
from scmlearn.learners.conditions import Bins, ConditionPrior
from scmlearn.learners.tree.effort import Effort
from scmlearn.learners.tree.imitation import with_imitations
from scmlearn.learners.tree.placing import Branch, Placed, Placer
from scmlearn.learners.tree.prices import NOISE_NATS, QUESTION_NATS, priced, units
from scmlearn.learners.tree.search import Frontier, Search


def tree_of_each_size(
    sample: Sample, sizes: Sequence[int], effort: Effort, prior: ConditionPrior
) -> list[Placed]:
    """For each size, the best tree found with at most that many questions, all paid for."""
    placer = _placer(sample, effort, prior)
    frontier = _frontier(placer.table, max(sizes), effort, QUESTION_NATS)
    trunk = Branch(placer, np.arange(len(sample.raw)))
    return [trunk.placed(frontier.best(size)) for size in sizes]


def likely_best_tree(sample: Sample, most: int, effort: Effort, stream: np.random.PCG64) -> Placed:
    """The tree that should err least on new rows, where nothing has to be paid for."""
    placer = _placer(sample, effort, None)
    table, weight = placer.table, effort.repeats + effort.copies  # rows for each real one
    question_nats = max(QUESTION_NATS, weight)
    if effort.copies:
        codes, labels = with_imitations(table, effort.repeats, effort.copies, stream)
        table = priced(placer.bins, codes, labels, table.classes, question_nats)
    frontier = _frontier(table, most, effort, question_nats)
    trunk = Branch(placer, np.arange(sample.m))
    # A gain that is small beside the chance variation in the errors is not worth a question.
    noise = math.sqrt(trunk.placed(frontier.best(most)).errors.sum())
    return trunk.placed(frontier.best(most, int(units(NOISE_NATS * noise * weight))))


def _placer(sample: Sample, effort: Effort, prior: ConditionPrior | None) -> Placer:
    bins = Bins.of(sample.raw.take(np.arange(sample.m)), sample.preprocessing, effort.quantiles)
    labels = sample.labels[: sample.m]
    table = priced(bins, bins.codes, labels, sample.shape.classes, QUESTION_NATS)
    return Placer(sample, bins, table, prior)


def _frontier(table: Table, most: int, effort: Effort, question_nats: float) -> Frontier:
    search = Search(table, effort.tries, slack=int(units(question_nats)))
    return search.frontier(np.arange(len(table.labels), dtype=np.uint32), most)
