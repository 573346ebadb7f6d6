"""What the writer of a model asks of a language: a few kinds of expression, as text."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

Comparison = Literal[">", ">=", "<="]


@dataclass(frozen=True)
class Input:
    """One of the user's columns."""

    name: str
    is_text: bool
    missing_codes: tuple[str, ...] = ()  # the values that the user declared to mean missing
    literal: tuple[str, ...] = ()  # categories that are spelt like a missing value, and are not

    @property
    def missing_numbers(self) -> list[float]:
        numbers = pd.to_numeric(list(self.missing_codes), errors="coerce")
        return [float(number) for number in numbers if np.isfinite(number)]


@dataclass(frozen=True)
class Choice:
    """The first case whose test holds decides. A decision is an expression, or another choice."""

    cases: Sequence[tuple[str, "Choice | str"]]
    otherwise: str


@dataclass(frozen=True)
class Scores:
    """Whole points for each class: those it starts with, and those of each test that holds."""

    start: Sequence[int]
    items: Sequence[tuple[str, Sequence[int]]]


class Language(ABC):
    """An instance writes one model. Every result can be an operand of a comparison or a sum."""

    assumptions: ClassVar[tuple[str, ...]] = ()
    plus: ClassVar[str] = " + "

    @abstractmethod
    def number(self, value: float) -> str:
        """Exactly this double."""

    @abstractmethod
    def text(self, value: str) -> str: ...

    @abstractmethod
    def is_missing(self, column: Input, wanted: bool) -> str:
        """Whether a number is missing or, if that is not `wanted`, present."""

    @abstractmethod
    def passes(self, column: Input, test: Comparison, cut: float, if_missing: bool) -> str: ...

    @abstractmethod
    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        """The missing category is ""."""

    @abstractmethod
    def filled(self, column: Input, fill: float) -> str: ...

    @abstractmethod
    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str: ...

    @abstractmethod
    def when(self, test: str, yes: str, no: str) -> str: ...

    @abstractmethod
    def absolute(self, value: str) -> str: ...

    @abstractmethod
    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str: ...

    @abstractmethod
    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        """The label with the highest total, and of equal ones the first."""

    @abstractmethod
    def program(self, decision: Choice | str, columns: Sequence[Input]) -> str:
        """The whole text."""

    def named(self, name: str, value: str) -> str:
        """A language with variables computes the value once, under this name."""
        return f"({value})"

    def compared(self, value: str, test: Comparison, limit: float) -> str:
        return f"{value} {test} {self.number(limit)}"

    def squared(self, value: str) -> str:
        """A product, since a power need not be correctly rounded."""
        return f"({value}) * ({value})"

    def added(self, terms: Sequence[str]) -> str:
        """From the first to the last. A term that starts with a minus is a number or a product."""
        first, *rest = terms or ["0"]
        minus = self.plus.replace("+", "-")
        return first + "".join(minus + t[1:] if t[0] == "-" else self.plus + t for t in rest)

    def total(self, scores: Scores, code: int = 0) -> str:
        start = [str(scores.start[code])] if scores.start[code] else []
        scored = [self.when(test, str(p[code]), "0") for test, p in scores.items if p[code]]
        return self.added([*start, *scored])
