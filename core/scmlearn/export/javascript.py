"""A JavaScript function for the report's page. Its row is a Map, with null for a missing value."""

import json
from collections.abc import Mapping, Sequence
from typing import ClassVar

from scmlearn.export.imperative import Imperative
from scmlearn.export.inputs import Input
from scmlearn.export.language import Cases, Result, Scores


class JavaScript(Imperative):
    words: ClassVar[dict[str, str]] = {"and": "&&", "or": "||"}

    def text(self, value: str) -> str:
        return json.dumps(value)

    def cell(self, column: Input) -> str:
        return f"row.get({self.text(column.name)})"

    def is_missing(self, column: Input, wanted: bool) -> str:
        return f"{self.cell(column)} {'===' if wanted else '!=='} null"

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        listed = json.dumps(list(categories))
        return f'{"" if wanted else "!"}{listed}.includes({self.cell(column)} ?? "")'

    def chosen(self, choice: Cases) -> str:
        cases = "".join(f"{test} ? {self.expression(then)} : " for test, then in choice.cases)
        return f"({cases}{choice.otherwise})"

    def absolute(self, value: str) -> str:
        return f"Math.abs({value})"

    def rounded(self, value: str) -> str:
        return f"Math.round({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        for function, end in (("max", lowest), ("min", highest)):
            value = value if end is None else f"Math.{function}({value}, {self.number(end)})"
        return value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        self.named("total", f"[{', '.join(scores.totals)}]")
        return f"[{', '.join(labels)}][total.indexOf(Math.max(...total))]"

    def program(self, result: Result, columns: Sequence[Input]) -> str:
        """It gives the result as `value`, and as `total` the printed model's, if that has one."""
        assert not isinstance(result, Mapping)
        variables = "".join(f"  const {n} = {value};\n" for n, value in self.variables.items())
        total = "total" if "total" in self.variables else "total: null"
        return f"row => {{\n{variables}  return {{value: {self.expression(result)}, {total}}};\n}}"
