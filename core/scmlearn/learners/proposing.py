"""A learner's search for a half's candidates, which reads the training part alone."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import row_of
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.grid import Block

if TYPE_CHECKING:
    from scmlearn.learners.protocol import AnyLearner

LearnerT = TypeVar("LearnerT", bound="AnyLearner")

# The share of a classifier's nats that counts against it. Held-out rows charge none, and with all
# of them the choice is too small to predict best.
CHARGED_NATS_SHARE = 0.35


@dataclass(frozen=True)
class Proposal:
    """One candidate for a half. No prior need pay for it.

    Attributes
    ----------
    classifier : Classifier
    parameters : mapping
        Its values of the grid's axes, for the table.
    stake : int, default=1
        A search's proposals divide their learner's share of the half in these proportions.
    """

    classifier: Classifier
    parameters: Mapping[str, Any]
    stake: int = 1


class HalfSearch(ABC, Generic[LearnerT]):
    """One version of a learner's search. Call it with a half's training part.

    Verification runs it again, so a released one must always give the same proposals.

    Parameters
    ----------
    learner : Learner
        The learner whose settings it obeys.

    Attributes
    ----------
    classifier_type : type or None
        Of what it proposes, if that is not the learner's own type.
    has_own_kernels : bool
        Whether it calls compiled code that the learner's `train` does not.
    """

    classifier_type: ClassVar[type[Classifier] | None] = None
    has_own_kernels: ClassVar[bool] = True

    def __init__(self, learner: LearnerT) -> None:
        self.learner = learner

    @abstractmethod
    def __call__(self, sample: Sample) -> list[Proposal]:
        """A few candidates, the most promising first."""

    def for_goal(self) -> "HalfSearch[LearnerT]":
        """The search for a goal, which moves the cut-off, so that only the ranking counts."""
        return self

    def blocks(self, shape: Shape) -> list[Block]:
        """A guess at its time and memory, in parts that run one after another."""
        return self.learner.blocks(shape)

    def adapt(self, search: "HalfSearch[Any]") -> "HalfSearch[Any]":
        """A search of ordinary rows, made fit for the rows that this one takes."""
        return search


class BestOfGrid(HalfSearch[LearnerT]):
    """Propose the grid's cell with the lowest charged bound. Ties go to the smaller, then earlier.

    Parameters
    ----------
    learner : Learner
        The learner whose grid it trains.
    """

    has_own_kernels = False

    def __call__(self, sample: Sample) -> list[Proposal]:
        learner = self.learner
        grid, leaders = learner.grid(sample.shape), []
        for cuts in (each.cuts for each in learner.blocks(sample.shape)):
            block = grid.within(cuts)
            trained = learner.train(sample, block)
            errors = trained.errors[:, Part.TRAIN].sum(axis=1)
            charged = CHARGED_NATS_SHARE * trained.nats + sample.confidence_nats
            ratings = bounds.binomial(sample.m, errors, charged)
            best = int(np.lexsort((trained.size, ratings))[0])
            table = {**block.columns(), "size": trained.size, **trained.columns}
            path = [row_of(table, i) for i in range(best - best % len(grid["v"]), best + 1)]
            leaders.append(((ratings[best], trained.size[best], grid.cells(cuts)[best]), path))
        path = min(leaders, key=lambda leader: leader[0])[1]
        classifier = learner.decode(path, sample).shortened()
        return [Proposal(classifier, {axis: path[-1][axis] for axis in grid.axes})]
