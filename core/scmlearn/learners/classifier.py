"""A trained classifier: a few numbers that predict with NumPy alone, and read as plain words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.rows import coded
from scmlearn.data.sample import StoredRow


class Classifier(Record, ABC):
    compression: tuple[StoredRow, ...] = ()

    @property
    @abstractmethod
    def size(self) -> int:
        """The rules, vectors or weights in use."""

    @abstractmethod
    def predict(self, x: FloatArray, preprocessing: Preprocessing) -> BoolArray:
        """True for each row of the scaled x[row, column] that is called positive."""

    def probability(self, x: FloatArray, preprocessing: Preprocessing) -> FloatArray | None:
        """The positive class's probability, if this kind of classifier gives one."""
        return None

    @abstractmethod
    def describe(self, preprocessing: Preprocessing, classes: ClassNames) -> list[str]:
        """Lines in the user's names and units. The first can stand alone."""


def scale_stored(rows: Sequence[StoredRow], preprocessing: Preprocessing) -> FloatArray:
    names = preprocessing.names
    values = [coded([row.values[name] for name in names]) for row in rows]
    return preprocessing.scale(np.array(values).reshape(len(rows), len(names)))
