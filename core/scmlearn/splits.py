"""Which rows train a classifier, and which rows certify it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.data.draws import Draw, Role, chosen, shuffled


@dataclass(frozen=True)
class Parts:
    """Rising positions of the rows that are trained on, and of those that are held out."""

    training: IntArray
    held_out: IntArray

    @property
    def certifying(self) -> IntArray:
        """A classifier that holds out nothing is certified by its training rows, and pays nats."""
        return self.held_out if len(self.held_out) else self.training


class Split(Record, ABC):
    @abstractmethod
    def parts(self, roles: IntArray, labels: IntArray, seed: int) -> Parts:
        """From each row's `Role` and class. No part has a test row."""

    @property
    def keeps_class_shares(self) -> bool:
        """Whether the parts are drawn blind to the labels, as a bound on the error needs."""
        return True


class AllRows(Split):
    """All m rows, which leave out the reference rows."""

    kind: Literal["all rows"] = "all rows"

    def parts(self, roles: IntArray, labels: IntArray, seed: int) -> Parts:
        return Parts(np.flatnonzero(roles == Role.TRAIN), np.empty(0, np.intp))


class Half(Split):
    """An even `draw` trains on a random ⌊N/2⌋ of the rows, and the next exchanges the two parts.

    Halves need no reference rows, so they draw from those too.
    """

    kind: Literal["half"] = "half"
    draw: int = Field(ge=0)

    def parts(self, roles: IntArray, labels: IntArray, seed: int) -> Parts:
        rows = np.flatnonzero(roles != Role.TEST)
        first = chosen(len(rows), len(rows) // 2, seed, Draw.HALVES, self.draw // 2)
        trains = first if self.draw % 2 == 0 else ~first
        return Parts(rows[trains], rows[~trains])


class ByClass(Split):
    """Hold out so many rows of the guarded class, and half of the others."""

    kind: Literal["by class"] = "by class"
    draw: int = Field(ge=0)
    guarded: int
    held_out: int = Field(ge=0)

    def parts(self, roles: IntArray, labels: IntArray, seed: int) -> Parts:
        rows = np.flatnonzero(roles != Role.TEST)
        order = shuffled(len(rows), seed, Draw.GOAL, self.draw)
        guarded, held = labels[rows][order] == self.guarded, np.zeros(len(rows), np.bool_)
        held[order[guarded][: self.held_out]] = True
        held[order[~guarded][::2]] = True
        return Parts(rows[~held], rows[held])

    @property
    def keeps_class_shares(self) -> bool:
        return False


class Fresh(Split):
    """Every row certifies, since the model was fixed before any was seen."""

    kind: Literal["fresh"] = "fresh"

    def parts(self, roles: IntArray, labels: IntArray, seed: int) -> Parts:
        return Parts(np.empty(0, np.intp), np.flatnonzero(roles != Role.TEST))


AnySplit = Annotated[AllRows | Half | ByClass | Fresh, Field(discriminator="kind")]
