"""The stages that turn a sample into trees: bin the rows, search the bins, and place the cuts."""

from collections.abc import Sequence

import numpy as np

from scmlearn.data.sample import Sample
from scmlearn.learners.conditions import Bins, ConditionPrior
from scmlearn.learners.tree.effort import Effort
from scmlearn.learners.tree.placing import Branch, Placed, Placer
from scmlearn.learners.tree.prices import QUESTION_NATS, priced, units
from scmlearn.learners.tree.search import Search


def best_trees(
    sample: Sample, sizes: Sequence[int], effort: Effort, prior: ConditionPrior | None
) -> list[Placed]:
    """For each size, the best tree found with at most that many questions."""
    training = np.arange(sample.m, dtype=np.uint32)
    bins = Bins.of(sample.raw.take(training), sample.preprocessing, effort.quantiles)
    table = priced(bins, sample.labels[: sample.m], sample.shape.classes)
    frontier = Search(table, effort.tries, int(units(QUESTION_NATS))).frontier(training, max(sizes))
    trunk = Branch(Placer(sample, bins, table, prior), np.arange(len(sample.raw)))
    return [trunk.placed(frontier.best(size)) for size in sizes]
