"""What the writer of a model asks of a language: a few kinds of expression, as text."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal

from scmlearn.export.inputs import Input

Comparison = Literal[">", ">=", "<="]
Side = Literal[">", "<="]  # of a cut
WIDENED_IN_A_SUM = (
    "No double is a widened 32-bit float, such as 0.30000001192 for 0.3. Round those first, or a "
    "total that lies on its limit can fall on the other side."
)


class ExportError(ValueError):
    """The model cannot be written as was asked. The message says what to do instead."""


@dataclass(frozen=True)
class Cases:
    """The first case whose test holds decides. A decision is an expression, or more cases."""

    cases: Sequence[tuple[str, "Decision"]]
    otherwise: str
    in_turn: bool = False  # whether a test can be made only if those before it have failed

    @property
    def depth(self) -> int:
        inner = (then.depth for _, then in self.cases if isinstance(then, Cases))
        return 1 + max(inner, default=0)


Decision = Cases | str
Result = Decision | Mapping[str, Decision]  # one value, or one for each class, by its name


@dataclass(frozen=True)
class Scores:
    """Each class's whole points, in two ways that agree."""

    totals: Sequence[str]  # an expression for each class
    start: Sequence[int]  # what each starts with,
    items: Sequence[tuple[str, Sequence[int]]]  # and what it gains from each test that holds


class Language(ABC):
    """An instance writes one model. Every result can be an operand of a comparison or a sum.

    Attributes
    ----------
    assumptions : list of str
        What the text that it has written takes for granted about the table.
    """

    plus: ClassVar[str] = " + "

    def __init__(self, *assumptions: str) -> None:
        self.assumptions = list(assumptions)

    @abstractmethod
    def number(self, value: float) -> str:
        """Exactly this double."""

    @abstractmethod
    def text(self, value: str) -> str: ...

    @abstractmethod
    def is_missing(self, column: Input, wanted: bool) -> str:
        """Whether a number is missing or, if that is not `wanted`, present."""

    @abstractmethod
    def passes(self, column: Input, test: Side, cut: float) -> str:
        """Whether a number that is not missing is over the cut, or is not."""

    @abstractmethod
    def unless_missing(self, column: Input, test: str, if_missing: bool) -> str:
        """The test of a number, or `if_missing` where there is none."""

    @abstractmethod
    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        """The missing category is ""."""

    @abstractmethod
    def filled(self, column: Input, fill: float) -> str:
        """The number as a double, to compute with."""

    @abstractmethod
    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str: ...

    @abstractmethod
    def chosen(self, choice: Cases) -> str: ...

    @abstractmethod
    def absolute(self, value: str) -> str: ...

    @abstractmethod
    def rounded(self, value: str) -> str:
        """The nearest whole number."""

    @abstractmethod
    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str: ...

    @abstractmethod
    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        """The label with the highest total, and of equal ones the first."""

    @abstractmethod
    def program(self, result: Result, columns: Sequence[Input]) -> str:
        """The whole text."""

    def assume(self, assumption: str) -> None:
        if assumption not in self.assumptions:
            self.assumptions.append(assumption)

    def named(self, name: str, value: str) -> str:
        """A language with variables computes the value once, under this name."""
        return f"({value})"

    def double(self, decision: Decision) -> Decision:
        """A choice among constants, for a language in which those need not be doubles."""
        return decision

    def expression(self, decision: Decision) -> str:
        return decision if isinstance(decision, str) else self.chosen(decision)

    def constant(self, value: float) -> str:
        return str(value) if isinstance(value, int) else self.number(value)

    def when(self, test: str, yes: str, no: str) -> str:
        return self.chosen(Cases([(test, yes)], no))

    def looked_up(self, total: str, values: Mapping[int, float]) -> Decision:
        """The value for a whole total. `values` has every total that can occur, in rising order."""
        steps = [(start, self.constant(value)) for start, value in runs(values)]
        cases = [(f"{total} < {end}", value) for (_, value), (end, _) in pairwise(steps)]
        return Cases(cases, steps[-1][1]) if cases else steps[-1][1]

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


def runs(values: Mapping[int, float]) -> list[tuple[int, float]]:
    """The first total of each run of totals that share a value, and that value."""
    found: list[tuple[int, float]] = []
    for total, value in values.items():
        if not found or found[-1][1] != value:
            found.append((total, value))
    return found
