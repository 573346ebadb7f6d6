"""One Python function, which imports nothing."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import ClassVar

from scmsweep.models.export.imperative import Imperative
from scmsweep.models.export.language import Choice, Input, Scores
from scmsweep.reading.cells import NO_NUMBER, is_missing

_MISSING = sorted(word for word in NO_NUMBER if is_missing(word, ()))
# These two read a cell as `scmsweep.reading` does. Going through text covers NumPy's and pandas'
# own types.
_NUMBER = """\
def number(name, codes=()):
    text = str(row[name]).strip().lower()
    if text in missing or text == 'none' or text in codes or float(text) in codes:
        return None
    return float(text)
"""
_CATEGORY = """\
def category(name, codes=(), literal=()):
    text = '' if row[name] is None else ' '.join(str(row[name]).split())
    whole, _, zeros = text.partition('.')
    if whole.removeprefix('-').isdigit() and set(zeros) == {'0'}:
        text = whole
    if text.lower() in (*missing, *codes) and text not in ('Na', 'Nan', 'Nat', *literal):
        return ''
    return text.capitalize() if text.lower() in ('true', 'false') else text
"""


class Python(Imperative):
    assumptions = (
        "`predict(row)` takes a dict or a pandas row, and returns the label as text.",
        "A missing value is None, NaN, empty, or a usual word such as NA.",
        "A number given as text has a decimal point, and no thousands mark.",
    )
    plus = "\n        + "
    words: ClassVar[dict[str, str]] = {"and": "and", "or": "or"}

    def text(self, value: str) -> str:
        return repr(value)

    def cell(self, column: Input) -> str:
        return f"row[{column.name!r}]"

    def is_missing(self, column: Input, wanted: bool) -> str:
        return f"{self.cell(column)} is {'' if wanted else 'not '}None"

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        return f"{self.cell(column)} {'in' if wanted else 'not in'} {list(categories)!r}"

    def when(self, test: str, yes: str, no: str) -> str:
        return f"({yes} if {test} else {no})"

    def absolute(self, value: str) -> str:
        return f"abs({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        for function, end in (("max", lowest), ("min", highest)):
            value = value if end is None else f"{function}({value}, {self.number(end)})"
        return value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        totals = [self.named(f"total_{i}", self.total(scores, i)) for i in range(len(labels))]
        self.named("totals", f"[{', '.join(totals)}]")
        return f"[{', '.join(labels)}][totals.index(max(totals))]"

    def program(self, decision: Choice | str, columns: Sequence[Input]) -> str:
        about = "\n".join(textwrap.fill(line, 84) for line in self.assumptions)
        reading = [f'"""{about}\n"""']
        if columns:
            reading.append(textwrap.fill(f"missing = {_MISSING}\n", 84, subsequent_indent=" " * 11))
            kinds = sorted({column.is_text for column in columns})
            reading += ["", *(_CATEGORY if is_text else _NUMBER for is_text in kinds)]
            reading += ["row = {", *(f"    {_read(column)}," for column in columns), "}"]
        lines = ["def predict(row):", textwrap.indent("\n".join(reading), "    ")]
        for name, value in self.variables.items():
            wrapped = f"(\n        {value}\n    )" if "\n" in value else value
            lines.append(f"    {name} = {wrapped}")
        return "\n".join([*lines, *_returns(decision, "    ")])


def _read(column: Input) -> str:
    codes: list[str | float] = [code.strip().lower() for code in column.missing_codes]
    codes += [] if column.is_text else column.missing_numbers
    options = {"codes": codes, "literal": list(column.literal)}
    given = "".join(f", {key}={value!r}" for key, value in options.items() if value)
    return f"{column.name!r}: {'category' if column.is_text else 'number'}({column.name!r}{given})"


def _returns(decision: Choice | str, indent: str) -> Iterator[str]:
    if isinstance(decision, Choice):
        for test, then in decision.cases:
            yield f"{indent}if {test}:"
            yield from _returns(then, indent + "    ")
        decision = decision.otherwise
    yield f"{indent}return {decision}"
