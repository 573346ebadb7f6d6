"""How the user's columns are stored, so that an export reads a cell as `predict` does."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from scmlearn.data.widened import unwidened, widened

InputKind = Literal["number", "flag", "category"]


@dataclass(frozen=True)
class Input:
    """One of the user's columns.

    Attributes
    ----------
    name : str
        Its name in the model.
    kind : {"number", "flag", "category"}
        A flag is a Boolean that the model takes as 0 or 1.
    header : str or None
        Its name in the training table, if that was spelt otherwise.
    missing_codes : tuple of str
        The values that were declared to mean missing.
    missing_range : (float, float) or None
        The least and the greatest of a range of numbers that mean missing.
    literal : tuple of str
        Categories that are spelt like a missing value, and are not one.
    spellings : mapping of str to tuple of str
        The other ways in which each category was stored, such as by its code. "" is missing.
    unit : str
        A currency or percent sign that its cells may bear.
    unwidened : bool
        Whether a widened 32-bit float is read as the number that it was stored for.
    """

    name: str
    kind: InputKind
    header: str | None = None
    missing_codes: tuple[str, ...] = ()
    missing_range: tuple[float, float] | None = None
    literal: tuple[str, ...] = ()
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unit: str = ""
    unwidened: bool = True

    @property
    def stored_name(self) -> str:
        return self.header or self.name

    @property
    def missing_numbers(self) -> list[float]:
        """The codes that are numbers, each also as a 32-bit column holds it."""
        numbers = []
        for code in self.missing_codes:
            with suppress(ValueError):
                numbers += [float(code), widened(float(code))]
        return list(dict.fromkeys(filter(math.isfinite, numbers)))

    @property
    def has_missing_numbers(self) -> bool:
        return bool(self.missing_numbers or self.missing_range)

    def stored_as(self, categories: Sequence[str]) -> list[str]:
        """Every known spelling of these categories."""
        own = [word for name in categories for word in (name, *self.spellings.get(name, ()))]
        return list(dict.fromkeys([*own, *(self.missing_codes if "" in categories else ())]))

    def read(self, stored: float) -> float:
        """The number that a stored double stands for."""
        return float(unwidened(np.array([stored]))[0]) if self.unwidened else stored

    def stray(self, cut: float) -> float | None:
        """The stored double that lies on one side of the cut and is read on the other, if any.

        Unwidening moves a value by less than half a 32-bit step, so only the nearest can.
        """
        nearest = widened(cut)
        return nearest if (nearest > cut) != (self.read(nearest) > cut) else None
