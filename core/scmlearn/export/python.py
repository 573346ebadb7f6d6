"""One Python function, which imports nothing."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from scmlearn.data.widened import DIGITS, SMALLEST
from scmlearn.export.imperative import Imperative
from scmlearn.export.inputs import Input
from scmlearn.export.language import Cases, Decision, Result, Scores

# Veltkamp's split by 2^29 + 1 rounds a double to the 24 bits of a 32-bit float.
_UNWIDENED = f"""\
def unwidened(value):  # a 32-bit 0.3 arrives as 0.30000001192092896
    short = float(format(value, '.{DIGITS}g'))
    single = short * 536870913 - (short * 536870913 - short)
    return short if single == value and value % 1 and abs(value) >= {SMALLEST} else value
"""
# These two read a cell as the reader of files does. Going through text covers NumPy's and pandas'
# own types.
_NUMBER_IN_A_FILE = """\
def number(cell, codes=(), unit='', between=(1, 0)):
    text = str(cell).strip().lower()
    if text in missing or text == 'none' or text in codes:
        return None
    value = float(text.strip(unit))
    return None if value in codes or between[0] <= value <= between[1] else {}
"""
_CATEGORY_IN_A_FILE = """\
def category(cell, codes=(), literal=(), spellings={}):
    text = '' if cell is None else ' '.join(str(cell).split())
    whole, _, zeros = text.partition('.')
    if whole.removeprefix('-').isdigit() and set(zeros) == {'0'}:
        text = whole
    if text in spellings:
        return spellings[text]
    if text.lower() in (*missing, *codes) and text not in ('Na', 'Nan', 'Nat', *literal):
        return ''
    return text.capitalize() if text.lower() in ('true', 'false') else text
"""
# And these as an estimator does.
_NUMBER_IN_A_FRAME = """\
def number(cell):
    if str(cell) in ('None', 'nan', '<NA>'):
        return None
    value = float(cell)
    return {}
"""
_CATEGORY_IN_A_FRAME = """\
def category(cell):
    if isinstance(cell, str):
        return cell
    text = str(cell)
    return '' if text in ('None', 'nan', '<NA>', 'NaT') else text.removesuffix('.0')
"""


class Python(Imperative):
    """`missing_words` are those of the reader of files, or None if cells are taken as they are."""

    plus = "\n        + "
    words: ClassVar[dict[str, str]] = {"and": "and", "or": "or"}

    def __init__(self, missing_words: Sequence[str] | None) -> None:
        super().__init__("`predict(row)` takes a dict or a pandas row.")
        self.missing_words = missing_words
        if missing_words is None:
            self.assume("A missing value is None or NaN.")
        else:
            self.assume("A missing value is None, NaN, empty, or a usual word such as NA.")
            self.assume("A number given as text has a decimal point, and no thousands mark.")

    def text(self, value: str) -> str:
        return repr(value)

    def cell(self, column: Input) -> str:
        return f"row[{column.name!r}]"

    def is_missing(self, column: Input, wanted: bool) -> str:
        return f"{self.cell(column)} is {'' if wanted else 'not '}None"

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        return f"{self.cell(column)} {'in' if wanted else 'not in'} {list(categories)!r}"

    def chosen(self, choice: Cases) -> str:
        cases = [f"{self.expression(then)} if {test} else" for test, then in choice.cases]
        between = " " if len(cases) == 1 else "\n           "
        return f"({between.join(cases)} {choice.otherwise})"

    def absolute(self, value: str) -> str:
        return f"abs({value})"

    def rounded(self, value: str) -> str:
        return f"round({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        for function, end in (("max", lowest), ("min", highest)):
            value = value if end is None else f"{function}({value}, {self.number(end)})"
        return value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        totals = [self.named(f"total_{i}", total) for i, total in enumerate(scores.totals)]
        self.named("totals", f"[{', '.join(totals)}]")
        return f"[{', '.join(labels)}][totals.index(max(totals))]"

    def program(self, result: Result, columns: Sequence[Input]) -> str:
        about = "\n".join(textwrap.fill(line, 84) for line in self.assumptions)
        reading = [f'"""{about}\n"""', *(self._reading(columns) if columns else ())]
        lines = ["def predict(row):", textwrap.indent("\n".join(reading), "    ")]
        for name, value in self.variables.items():
            wrapped = f"(\n        {value}\n    )" if "\n" in value else value
            lines.append(f"    {name} = {wrapped}")
        if isinstance(result, Mapping):
            self.assume("It returns a dict, with a score for each class.")
            each = (f"        {n!r}: {self.expression(score)},\n" for n, score in result.items())
            result = f"{{\n{''.join(each)}    }}"
        return "\n".join([*lines, *_returns(result, "    ")])

    def _reading(self, columns: Sequence[Input]) -> Iterator[str]:
        number, category = _NUMBER_IN_A_FRAME, _CATEGORY_IN_A_FRAME
        if self.missing_words is not None:
            number, category = _NUMBER_IN_A_FILE, _CATEGORY_IN_A_FILE
            words = f"missing = {sorted(self.missing_words)}"
            yield textwrap.fill(words, 84, subsequent_indent=" " * 11)
        yield ""
        numbers = [column for column in columns if column.kind != "category"]
        if any(column.unwidened for column in numbers):
            yield from (_UNWIDENED, number.format("unwidened(value)"))
        elif numbers:
            yield number.format("value")
        if len(numbers) < len(columns):
            yield category
        yield from ("row = {", *(f"    {_read(column)}," for column in columns), "}")


def _read(column: Input) -> str:
    key = repr(column.name)
    if column.header:
        key = f"{column.header!r} if {column.header!r} in row else {key}"
    codes: list[str | float] = [code.strip().lower() for code in column.missing_codes]
    options: dict[str, object]
    if column.kind == "category":
        spellings = {
            tidied: category
            for category, words in column.spellings.items()
            for word in words
            if (tidied := " ".join(word.split())) != category
        }
        options = {"codes": codes, "literal": list(column.literal), "spellings": spellings}
    else:
        codes += column.missing_numbers
        options = {"codes": codes, "unit": column.unit, "between": column.missing_range}
    given = "".join(f", {option}={value!r}" for option, value in options.items() if value)
    reader = "category" if column.kind == "category" else "number"
    return f"{column.name!r}: {reader}(row[{key}]{given})"


def _returns(decision: Decision, indent: str) -> Iterator[str]:
    if isinstance(decision, Cases):
        for test, then in decision.cases:
            yield f"{indent}if {test}:"
            yield from _returns(then, indent + "    ")
        decision = decision.otherwise
    yield f"{indent}return {decision}"
