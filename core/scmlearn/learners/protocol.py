"""The protocol between a learner and everything else: plan, table, model and verification."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Column, FloatArray, IntArray, Words
from scmlearn.basics.record import Record
from scmlearn.certificates.theorems import Compression
from scmlearn.data.preprocessing import Preprocessing, Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.proposing import BestOfGrid, HalfSearch
from scmlearn.learners.traits import Needs, Traits

SettingsT = TypeVar("SettingsT", bound=Record)
ClassifierT = TypeVar("ClassifierT", bound=Classifier)
Row = Mapping[str, Any]  # of the table, with None for null


class Mismatch(Exception):
    """A stored classifier is not what its compression set and message give."""


class UnknownSearch(LookupError):
    """This package lacks the version of a learner's search that was asked for."""


@dataclass(frozen=True)
class Trained:
    """A block's classifiers. Each array's first axis is the block's cells, in grid order.

    Attributes
    ----------
    size : array of int
    nats : array of float
        −ln of each classifier's mass in the prior.
    errors : array of int
        errors[cell, part, y]. Those with y = 0 are the false positives.
    compression : array of int or None
        compression[cell, y], the rows in the compression set.
    compression_errors : array of int or None
        compression_errors[cell, y], the errors on those rows.
    columns : mapping of str to array
        The learner's own columns of the table.
    """

    size: IntArray
    nats: FloatArray
    errors: IntArray
    compression: IntArray | None = None
    compression_errors: IntArray | None = None
    columns: Mapping[str, Column] = field(default_factory=dict)

    @classmethod
    def of(cls, classifiers: Sequence[Classifier], nats: ArrayLike, sample: Sample) -> Self:
        """From one classifier for each cell, which the column `classifier` then holds as JSON."""
        texts, first, codes = np.unique(
            [each.model_dump_json(exclude_defaults=True) for each in classifiers],
            return_index=True,
            return_inverse=True,
        )
        said = (classifiers[i].form(sample.preprocessing).predict(sample.raw) for i in first)
        return cls(
            size=np.array([each.size for each in classifiers]),
            nats=np.asarray(nats, np.float64),
            errors=np.array([sample.count(labels != sample.labels) for labels in said])[codes],
            columns={"classifier": Words(codes, tuple(texts.tolist()))},
        )


class Learner(ABC, Generic[SettingsT, ClassifierT]):
    """A way to train classifiers, and a prior that pays for each.

    A subclass sets `name`, `section` and the two types, and writes `grid`, `blocks`, `train` and
    `rebuild`. The rest have defaults.

    Parameters
    ----------
    settings : Record
        Of its `settings_type`.

    Attributes
    ----------
    name : str
    section : str
        The table of the sweep file that holds its settings.
    settings_type : type of Record
    classifier_type : type of Classifier
    traits : Traits
    columns : mapping of str to type
        Its own columns of the table, and any axis of its grid beyond the common ones. Each is int,
        float or str.
    version : int
        Raise it when `train` gives other results, so that old runs are not resumed.
    searches : tuple of types of HalfSearch
        Versions 1, 2, … of its search on a half. A released one is kept, for verification.
    search_version : int
        The newest of those. It follows from `searches`.
    """

    name: ClassVar[str]
    section: ClassVar[str]
    settings_type: type[SettingsT]
    classifier_type: type[ClassifierT]
    traits: ClassVar[Traits] = Traits()
    columns: ClassVar[Mapping[str, type]] = {"classifier": str}
    version: ClassVar[int] = 1
    searches: ClassVar[tuple[type[HalfSearch[Any]], ...]] = (BestOfGrid,)
    search_version: ClassVar[int]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.search_version = len(cls.searches)

    def __init__(self, settings: SettingsT) -> None:
        self.settings = settings

    def needs(self) -> Needs:
        """What its settings ask of a run."""
        return Needs()

    def settings_for(self, rows: int) -> SettingsT:
        """Its settings, with a default made thinner if it would be too slow on this many rows."""
        return self.settings

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        """Raise ValueError if the settings do not suit the data. `columns` has no rows."""
        return

    def theorem(self, positive_inferred: bool) -> Compression:
        """What certifies its classifiers on all m rows."""
        return Compression()

    @abstractmethod
    def grid(self, shape: Shape) -> Grid:
        """Its parameters, with a classifier for each cell. The last axis is v."""

    def shown(self, cell: dict[str, Any], sample: Sample) -> dict[str, Any]:
        """A cell's parameters as the table shows them, if its grid holds them in another way."""
        return cell

    @abstractmethod
    def blocks(self, shape: Shape) -> list[Block]:
        """The parts of the grid that tasks train, which hold each cell once."""

    def halved(self, block: Block, shape: Shape) -> list[Block]:
        """The block in two parts that can run side by side, if it can be cut."""
        return [block]

    @abstractmethod
    def train(self, sample: Sample, block: Grid) -> Trained:
        """Train a block of the grid on the sample's first m rows, and count errors on them all."""

    def decode(self, path: Sequence[Row], sample: Sample) -> ClassifierT:
        """The classifier of the last of these table rows, which are its path for v = 1, 2, …"""
        return self.classifier_type.model_validate_json(path[-1]["classifier"])

    @abstractmethod
    def rebuild(self, claimed: ClassifierT, sample: Sample) -> tuple[ClassifierT, float]:
        """The classifier and nats that the claimed compression set and message alone give.

        It runs no search, and raises Mismatch if the message is not one that the prior pays for.
        """

    def preprocessing_of(self, classifier: ClassifierT, fitted: Preprocessing) -> Preprocessing:
        """What one of its classifiers predicts with. Packed columns are not in the fitted one."""
        return fitted

    def search(self, version: int | None = None) -> HalfSearch[Any]:
        """That version of its search on a half, or else the newest. It may raise UnknownSearch."""
        version = self.search_version if version is None else version
        if not 1 <= version <= self.search_version:
            raise UnknownSearch(
                f"this package has no version {version} of the search of {self.name}: its newest "
                f"is {self.search_version}"
            )
        return self.searches[version - 1](self)

    @classmethod
    def proposed_type(cls) -> type[Classifier]:
        """The type of the classifiers that its searches propose."""
        return cls.searches[-1].classifier_type or cls.classifier_type


AnyLearner = Learner[Any, Any]
