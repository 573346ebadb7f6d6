"""What every form can do."""

from abc import ABC, abstractmethod
from typing import Self

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.data.rows import RawRows
from scmlearn.forms.legend import Legend


class Form(Record, ABC):
    """A model as plain data in the user's units. It predicts and prints from its own fields alone.

    Its methods find their columns by name, and name a class by its code. Of two classes, 0 is the
    negative one and 1 the positive.

    Attributes
    ----------
    shape : str
        The kind of form. Each subclass gives it one fixed value, by which its JSON is known.
    """

    shape: str

    @property
    @abstractmethod
    def columns(self) -> set[str]:
        """The columns that its predictions depend on."""

    @property
    @abstractmethod
    def size(self) -> int:
        """Its rules, questions, conditions, terms or vectors."""

    @property
    def rows_held(self) -> int:
        """How many rows of the user's data it holds."""
        return 0

    @abstractmethod
    def predict(self, rows: RawRows) -> IntArray:
        """Each row's class code."""

    def score(self, rows: RawRows) -> FloatArray | None:
        """A number that rises with the positive class, if this form gives one.

        With more than two classes it is scores[row, class].
        """
        return None

    @property
    def score_cutoff(self) -> float:
        """The score at which the answer changes, with two classes."""
        return 0.0

    def probability(self, rows: RawRows) -> FloatArray | None:
        """The positive class's probability, if this form gives one."""
        return None

    def with_estimate(self, scores: FloatArray | None, labels: IntArray) -> Self:
        """The same, with what it estimates but does not promise fitted to these held-out rows."""
        return self

    @abstractmethod
    def describe(self, classes: ClassNames) -> list[str]:
        """Lines in the user's names and units. The first can stand alone."""

    def describe_with(self, classes: ClassNames, legend: Legend) -> list[str]:
        """The same, in the words that the user has given its columns."""
        return legend.retitled(self).describe(classes)
