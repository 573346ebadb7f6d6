"""The protocol between a learner and everything else: plan, table, model and verification."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import Column, FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.certificates.plain_bounds import plain_binomial
from scmlearn.data.preprocessing import Scaling
from scmlearn.data.sample import Sample, Shape, Terms
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.grid import Block, Grid

SettingsT = TypeVar("SettingsT", bound=Record)
ClassifierT = TypeVar("ClassifierT", bound=Classifier)
Row = Mapping[str, Any]  # of the table, with None for null


class Mismatch(Exception):
    """A stored classifier is not what its compression set and message give."""


@dataclass(frozen=True)
class Trained:
    """A block's classifiers. Each array's first axis is the block's cells, in grid order."""

    size: IntArray
    nats: FloatArray
    errors: IntArray  # [cell, part, class]: class 0's errors are the false positives
    compression: IntArray | None = None  # [cell, class]: rows in the compression set
    compression_errors: IntArray | None = None  # [cell, class]: errors on those rows
    columns: Mapping[str, Column] = field(default_factory=dict)  # the learner's own


@dataclass(frozen=True)
class Evidence:
    """The inputs of the bounds, for one classifier or for each of many."""

    m: int
    d: IntArray
    k: IntArray
    nats: FloatArray
    train_errors: IntArray


class Learner(ABC, Generic[SettingsT, ClassifierT]):
    name: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when results change, so that old runs are not resumed
    section: ClassVar[str]  # the table of the sweep file that holds its settings
    settings_type: type[SettingsT]
    classifier_type: type[ClassifierT]
    term: ClassVar[str] = "rule"  # what `size` counts
    # Its own table columns, and any grid axis beyond the common ones, each as int, float or str.
    columns: ClassVar[Mapping[str, type]] = {}
    bound_names: ClassVar[tuple[str, ...]] = ("binomial", "exp", "linear")  # and its `own_bounds`
    selection_bound: ClassVar[str] = "exp"
    certificate_bound: ClassVar[str] = "binomial"
    memory_setting: ClassVar[str] = "the number of rows or columns"  # what to lower if it is short
    rebuilding: ClassVar[str] = "the classifier, rebuilt from its compression set and message"
    uses_categories: ClassVar[bool] = True  # whether it needs each column's list of categories

    def __init__(self, settings: SettingsT) -> None:
        self.settings = settings

    def needs_reference(self) -> bool:
        """Whether it fits something of its own on the reference rows."""
        return False

    def check_scaling(self, scaling: Scaling) -> None:
        """Raise ValueError if the settings cannot work under this scaling."""
        return

    @abstractmethod
    def grid(self, shape: Shape) -> Grid: ...

    @abstractmethod
    def blocks(self, shape: Shape) -> list[Block]: ...

    @abstractmethod
    def train(self, sample: Sample, block: Grid) -> Trained:
        """Train a block of the grid on the sample's first m rows, and count errors on them all."""

    @abstractmethod
    def decode(self, path: Sequence[Row], sample: Sample) -> ClassifierT:
        """The classifier of the last of these table rows, which are its path for v = 1, 2, …"""

    @abstractmethod
    def rebuild(self, claimed: ClassifierT, sample: Sample) -> tuple[ClassifierT, float]:
        """The classifier and nats that the claimed compression set and message alone give.

        It runs no search, and raises Mismatch if the message is not one that the prior pays for.
        """

    def own_bounds(self, evidence: Evidence, terms: Terms) -> dict[str, FloatArray]:
        """Bounds that hold for this learner only."""
        return {}

    def certificate(self, evidence: Evidence, terms: Terms) -> FloatArray:
        return bounds.binomial(evidence.m - evidence.d, evidence.k, _total_nats(evidence, terms))

    def plain_certificate(self, evidence: Evidence, terms: Terms) -> float:
        """One classifier's certificate again, with no compiled code."""
        n, k = evidence.m - int(evidence.d), int(evidence.k)
        return plain_binomial(n, k, float(_total_nats(evidence, terms)))


AnyLearner = Learner[Any, Any]


def _total_nats(evidence: Evidence, terms: Terms) -> FloatArray:
    return np.asarray(evidence.nats + np.log(terms.learners / terms.delta))
