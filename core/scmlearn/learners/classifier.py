"""What a learner stores of a trained model: its compression set and its message."""

from abc import ABC, abstractmethod

from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import StoredRow
from scmlearn.forms import Form


class Classifier(Record, ABC):
    """A subclass's fields are the message. Its `form` predicts and prints.

    Attributes
    ----------
    compression : tuple of StoredRow
        The training rows that it is built from, if any.
    """

    compression: tuple[StoredRow, ...] = ()

    @property
    @abstractmethod
    def size(self) -> int:
        """The rules, vectors or weights in use."""

    @abstractmethod
    def form(self, preprocessing: Preprocessing) -> Form:
        """The model in the user's units, given the preprocessing that it was trained with."""

    def shortened(self) -> "Classifier":
        """The same on the training rows, with shorter numbers, for where no prior names them."""
        return self

    def with_cutoff(self, cutoff: float) -> "Classifier | None":
        """The same score, called positive exactly where it is above this, if it can be so."""
        return None
