"""A learner's candidates for a half, named from the training part alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import row_of
from scmlearn.data.sample import Part, Sample
from scmlearn.learners.classifier import Classifier

if TYPE_CHECKING:
    from scmlearn.learners.protocol import AnyLearner

# The share of a classifier's nats that counts against it. Held-out rows charge none, and with all
# of them the choice is too small to predict best.
THRIFT = 0.35


@dataclass(frozen=True)
class Proposal:
    classifier: Classifier
    parameters: Mapping[str, Any]  # values of the grid's axes, for the table
    stake: int = 1  # the proposals divide their learner's share of the half in these proportions


def best_of_grid(learner: "AnyLearner", sample: Sample) -> Proposal:
    """The cell with the lowest thrifty bound. Ties go to the smaller, then to the earlier."""
    grid, leaders = learner.grid(sample.shape), []
    for cuts in (each.cuts for each in learner.blocks(sample.shape)):
        block = grid.within(cuts)
        trained = learner.train(sample, block)
        errors = trained.errors[:, Part.TRAIN].sum(axis=1)
        ratings = bounds.binomial(sample.m, errors, THRIFT * trained.nats + sample.confidence_nats)
        best = int(np.lexsort((trained.size, ratings))[0])
        table = {**block.columns(), "size": trained.size, **trained.columns}
        path = [row_of(table, i) for i in range(best - best % len(grid["v"]), best + 1)]
        leaders.append(((ratings[best], trained.size[best], grid.cells(cuts)[best]), path))
    path = min(leaders, key=lambda leader: leader[0])[1]
    classifier = learner.decode(path, sample).shortened()
    return Proposal(classifier, {axis: path[-1][axis] for axis in grid.axes})
