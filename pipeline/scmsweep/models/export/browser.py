"""A JavaScript function for the report's page. Its row is a Map, with null for a missing value."""

import json
from collections.abc import Sequence
from typing import ClassVar

from scmsweep.models.export.imperative import Imperative
from scmsweep.models.export.language import Choice, Input, Scores


class JavaScript(Imperative):
    words: ClassVar[dict[str, str]] = {"and": "&&", "or": "||"}

    def text(self, value: str) -> str:
        return json.dumps(value)

    def cell(self, column: Input) -> str:
        return f"row.get({self.text(column.name)})"

    def is_missing(self, column: Input, wanted: bool) -> str:
        tests = [f"{self.cell(column)} == {code}" for code in ("null", *column.missing_numbers)]
        return ("" if wanted else "!") + self.joined(tests, "or")

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        listed = json.dumps([*categories, *(column.missing_codes if "" in categories else ())])
        return f'{"" if wanted else "!"}{listed}.includes({self.cell(column)} ?? "")'

    def when(self, test: str, yes: str, no: str) -> str:
        return f"({test} ? {yes} : {no})"

    def absolute(self, value: str) -> str:
        return f"Math.abs({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        for function, end in (("max", lowest), ("min", highest)):
            value = value if end is None else f"Math.{function}({value}, {self.number(end)})"
        return value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        self.named("total", f"[{', '.join(self.total(scores, i) for i in range(len(labels)))}]")
        return f"[{', '.join(labels)}][total.indexOf(Math.max(...total))]"

    def program(self, decision: Choice | str, columns: Sequence[Input]) -> str:
        variables = "".join(f"  const {n} = {value};\n" for n, value in self.variables.items())
        score = "total" if "total" in self.variables else "null"
        answer = f"{{label: {self._nested(decision)}, score: {score}}}"
        return f"function decide(row) {{\n{variables}  return {answer};\n}}"

    def _nested(self, decision: Choice | str) -> str:
        if isinstance(decision, str):
            return decision
        cases = "".join(f"{test} ? {self._nested(then)} : " for test, then in decision.cases)
        return f"({cases}{decision.otherwise})"
