"""What Python and JavaScript share: a function of one row, whose cells it has read beforehand."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

from scmlearn.export.inputs import Input
from scmlearn.export.language import Language, Side
from scmlearn.forms.conditions import inequality


class Imperative(Language):
    words: ClassVar[dict[str, str]]  # for "and" and "or"

    def __init__(self, *assumptions: str) -> None:
        super().__init__(*assumptions)
        self.variables: dict[str, str] = {}

    @abstractmethod
    def cell(self, column: Input) -> str: ...

    def number(self, value: float) -> str:
        return repr(float(value))

    def passes(self, column: Input, test: Side, cut: float) -> str:
        sign, number = inequality(test, cut)
        return f"{self.cell(column)} {sign} {self.number(number)}"

    def unless_missing(self, column: Input, test: str, if_missing: bool) -> str:
        tests = [self.is_missing(column, if_missing), test]
        return self.joined(tests, "or" if if_missing else "and")

    def filled(self, column: Input, fill: float) -> str:
        return self.when(self.is_missing(column, True), self.number(fill), self.cell(column))

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        return f"({f' {self.words[word]} '.join(tests)})"

    def named(self, name: str, value: str) -> str:
        self.variables[name] = value
        return name
