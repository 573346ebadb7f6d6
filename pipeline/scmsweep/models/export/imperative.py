"""What Python and JavaScript share: a function of one row, with variables and early returns."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

from scmsweep.models.export.language import Comparison, Input, Language


class Imperative(Language):
    words: ClassVar[dict[str, str]]  # for "and" and "or"

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}

    @abstractmethod
    def cell(self, column: Input) -> str: ...

    def number(self, value: float) -> str:
        return repr(float(value))

    def passes(self, column: Input, test: Comparison, cut: float, if_missing: bool) -> str:
        holds = self.compared(self.cell(column), test, cut)
        return self.joined(
            [self.is_missing(column, if_missing), holds], "or" if if_missing else "and"
        )

    def filled(self, column: Input, fill: float) -> str:
        return self.when(self.is_missing(column, True), self.number(fill), self.cell(column))

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        return f"({f' {self.words[word]} '.join(tests)})"

    def named(self, name: str, value: str) -> str:
        self.variables[name] = value
        return name
