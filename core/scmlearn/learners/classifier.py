"""A trained classifier: a few numbers that predict with NumPy alone, and read as plain words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import RawRows, coded
from scmlearn.data.sample import StoredRow
from scmlearn.forms import Form


class Classifier(Record, ABC):
    """Its methods take rows in the user's units, and find their columns by name."""

    compression: tuple[StoredRow, ...] = ()

    @property
    @abstractmethod
    def size(self) -> int:
        """The rules, vectors or weights in use."""

    @abstractmethod
    def predict(self, rows: RawRows, preprocessing: Preprocessing) -> IntArray:
        """Each row's class code."""

    @abstractmethod
    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        """Lines in the user's names and units. The first can stand alone."""

    def form(self, preprocessing: Preprocessing) -> Form | None:
        """Its conditions or terms as data that predict exactly as it does, if it has such."""
        return None

    def shortened(self) -> "Classifier":
        """The same on the training rows, with shorter numbers, for where no prior names them."""
        return self

    def score(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray | None:
        """A number that rises with the positive class, if this kind of classifier gives one.

        With more than two classes it is scores[row, class].
        """
        return None

    @property
    def cutoff(self) -> float:
        """The score at which its answer changes, with two classes."""
        return 0.0

    def with_cutoff(self, cutoff: float) -> "Classifier | None":
        """The same score, called positive exactly where it is above this, if it can be so."""
        return None

    def probability(self, rows: RawRows, preprocessing: Preprocessing) -> FloatArray | None:
        """The positive class's probability, if this kind of classifier gives one."""
        return None


def scale_stored(rows: Sequence[StoredRow], preprocessing: Preprocessing) -> FloatArray:
    names = preprocessing.names
    values = [coded([row.values[name] for name in names]) for row in rows]
    return preprocessing.scale(np.array(values).reshape(len(rows), len(names)))
