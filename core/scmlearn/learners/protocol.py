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

SettingsT = TypeVar("SettingsT", bound=Record)
ClassifierT = TypeVar("ClassifierT", bound=Classifier)
Row = Mapping[str, Any]  # of the table, with None for null


class Mismatch(Exception):
    """A stored classifier is not what its compression set and message give."""


class UnknownSearch(LookupError):
    """This package lacks the version of a learner's search that was asked for."""


@dataclass(frozen=True)
class Trained:
    """A block's classifiers. Each array's first axis is the block's cells, in grid order."""

    size: IntArray
    nats: FloatArray
    errors: IntArray  # [cell, part, y]: those with y = 0 are the false positives
    compression: IntArray | None = None  # [cell, y]: rows in the compression set
    compression_errors: IntArray | None = None  # [cell, y]: errors on those rows
    columns: Mapping[str, Column] = field(default_factory=dict)  # the learner's own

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
    name: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when results change, so that old runs are not resumed
    section: ClassVar[str]  # the table of the sweep file that holds its settings
    settings_type: type[SettingsT]
    classifier_type: type[ClassifierT]
    term: ClassVar[str] = "rule"  # what `size` counts
    # Its own table columns, and any grid axis beyond the common ones, each as int, float or str.
    columns: ClassVar[Mapping[str, type]] = {"classifier": str}
    bound_names: ClassVar[tuple[str, ...]] = ("binomial", "exp", "linear")  # those of its theorem
    selection_bound: ClassVar[str] = "exp"
    memory_grows_with: ClassVar[str | None] = None  # a field of its settings
    uses_categories: ClassVar[bool] = True  # whether it needs each column's list of categories
    uses_scaling: ClassVar[bool] = True  # if so, a column's outliers can blind it
    many_classes: ClassVar[bool] = False  # whether it can tell more than two apart
    scores_finely: ClassVar[bool] = False  # a goal uses only such learners, if the run has any
    stake: ClassVar[int] = 1  # the learners divide each half's share of δ in these proportions
    # Versions 1, 2, … of its search on a half. A released one is kept, for verification.
    searches: ClassVar[tuple[type[HalfSearch[Any]], ...]] = (BestOfGrid,)
    search_version: ClassVar[int]  # the newest, which follows from `searches`

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.search_version = len(cls.searches)

    def __init__(self, settings: SettingsT) -> None:
        self.settings = settings

    def needs_reference(self) -> bool:
        """Whether it fits something of its own on the reference rows."""
        return False

    def settings_for(self, rows: int) -> SettingsT:
        """Its settings, with a default made thinner if it would be too slow on this many rows."""
        return self.settings

    def is_constrained(self) -> bool:
        """Whether the user has asked something of its classifiers, which others need not obey."""
        return False

    def needs_named_positive(self) -> bool:
        """Whether its settings speak of the positive class, so the labels may not choose it."""
        return False

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        """Raise ValueError if the settings do not suit the data. `columns` has no rows."""
        return

    def theorem(self, positive_inferred: bool) -> Compression:
        """What certifies its classifiers on all m rows."""
        return Compression()

    @abstractmethod
    def grid(self, shape: Shape) -> Grid: ...

    def shown(self, cell: dict[str, Any], sample: Sample) -> dict[str, Any]:
        """A cell's parameters as the table shows them, if its grid holds them in another way."""
        return cell

    @abstractmethod
    def blocks(self, shape: Shape) -> list[Block]: ...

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
