"""One spreadsheet formula, for a new column of a table."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Literal

from scmlearn.export.inputs import Input
from scmlearn.export.language import (
    WIDENED_IN_A_SUM,
    Cases,
    Comparison,
    Decision,
    ExportError,
    Language,
    Result,
    Scores,
    Side,
    runs,
)
from scmlearn.forms.conditions import inequality

# Excel's limits.
MOST_CHARACTERS, MOST_LEVELS, MOST_ARGUMENTS, LONGEST_TEXT = 8192, 64, 254, 255
_TEXT_OR_NAME = re.compile(r'"[^"]*"|\[@\[(?:\'.|[^\]\'])*\]\]', re.DOTALL)
# The limit is on the formula as it is stored, with longer names (MS-OI29500, 2.1.1085).
_ADDED_TO_A_NAME = len("Table1[[#This Row],[x]]") - len("[@[x]]")


class Excel(Language):
    def __init__(self) -> None:
        super().__init__(
            "The formula goes in a new column of a table (Insert > Table) that has the training "
            "table's headers, in an Excel that writes functions in English, with commas.",
            "A missing value is a blank cell. Any other word among numbers gives #VALUE!.",
            "Categories are spelt as in training, and numbers have at most 15 digits.",
        )

    def number(self, value: float) -> str:
        """Excel reads 15 digits of a number, so a longer one is written as a sum of two."""
        head = float(_digits(value))
        if head == value:
            return _digits(value)
        return f"({self.added([_digits(head), _digits(value - head)])})"

    def text(self, value: str) -> str:
        """A tab or a line break is given by its code, since pasting one would start a new cell."""
        most = LONGEST_TEXT // 2  # a character can count twice
        parts = re.findall(f"[\x01-\x1f]|[^\x01-\x1f]{{1,{most}}}", value) or [""]
        return "&".join(
            f"CHAR({ord(part)})" if "\x01" <= part < " " else '"' + part.replace('"', '""') + '"'
            for part in parts
        )

    def is_missing(self, column: Input, wanted: bool) -> str:
        codes = [
            *map(self.text, ["", *column.missing_codes]),
            *map(_digits, column.missing_numbers),
        ]
        tests = [f"{_cell(column)}{'=' if wanted else '<>'}{code}" for code in codes]
        if column.missing_range:
            low, high = map(_digits, column.missing_range)
            inside = f"AND({_cell(column)}>={low},{_cell(column)}<={high})"
            tests.append(inside if wanted else f"NOT({inside})")
        return self.joined(tests, "or" if wanted else "and")

    def passes(self, column: Input, test: Side, cut: float) -> str:
        cell, (sign, number) = _number(column), inequality(test, cut)
        holds = f"{cell}{sign}{_digits(number)}"
        if float(_digits(number)) != number:
            holds = self.compared(cell, test, cut)
        if (stray := column.stray(cut)) is None:
            return holds
        if (stray > cut) == (test == ">"):
            return f"AND({holds},{cell}<>{_digits(stray)})"
        return f"OR({holds},{cell}={_digits(stray)})"

    def unless_missing(self, column: Input, test: str, if_missing: bool) -> str:
        return self.when(self.is_missing(column, True), str(if_missing).upper(), test)

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        """EXACT, since = takes no notice of case."""
        cell, tests = f"TRIM({_cell(column)})", []
        trimmed = (re.sub(" +", " ", word.strip(" ")) for word in column.stored_as(categories))
        for name in dict.fromkeys(trimmed):
            if name in ("True", "False"):
                flag = name.upper()
                tests += [f'UPPER({cell})="{flag}"', f'{cell}={flag}&""']
            elif name in column.missing_codes:
                tests.append(f"{cell}={self.text(name)}")
            else:
                tests.append(f"EXACT({cell},{self.text(name)})")
        holds = self.joined(tests or ["FALSE"], "or")
        return holds if wanted else f"NOT({holds})"

    def filled(self, column: Input, fill: float) -> str:
        if column.unwidened:
            self.assume(WIDENED_IN_A_SUM)
        return self.when(self.is_missing(column, True), self.number(fill), _number(column))

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        if rest := tests[MOST_ARGUMENTS:]:
            tests = [*tests[:MOST_ARGUMENTS], self.joined(rest, word)]
        return tests[0] if len(tests) == 1 else f"{word.upper()}({','.join(tests)})"

    def when(self, test: str, yes: str, no: str) -> str:
        return f"IF({test},{yes},{no})"

    def chosen(self, choice: Cases) -> str:
        """Cases with one outcome share an OR, which nests less but makes all its tests at once."""
        cases, formula = choice.cases, choice.otherwise
        if not choice.in_turn:
            alike = groupby(cases, key=lambda case: case[1])
            cases = [(self.joined([t for t, _ in each], "or"), then) for then, each in alike]
        for test, then in reversed(cases):
            formula = self.when(test, self.expression(then), formula)
        return formula

    def looked_up(self, total: str, values: Mapping[int, float]) -> Decision:
        """A list of constants can hold no sum, so each value is rounded to 15 digits."""
        starts = ",".join(str(start) for start, _ in runs(values))
        found = ",".join(_digits(value) for _, value in runs(values))
        return f"LOOKUP({total},{{{starts}}},{{{found}}})"

    def rounded(self, value: str) -> str:
        return f"ROUND({value},0)"

    def absolute(self, value: str) -> str:
        return f"ABS({value})"

    def squared(self, value: str) -> str:
        return f"SUMSQ({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        for function, end in (("MAX", lowest), ("MIN", highest)):
            value = value if end is None else f"{function}({value},{self.number(end)})"
        return value

    def compared(self, value: str, test: Comparison, limit: float) -> str:
        """A spreadsheet calls two numbers equal if 15 digits agree.

        So most of the limit is first taken from both sides, which is exact near the limit
        (Sterbenz's lemma) and brings the last bits within those digits.
        """
        if limit == 0:
            return f"({value}){test}0"
        most = float(f"{0.999 * limit:.4g}")
        neighbour = math.nextafter(limit, -math.inf if test == ">=" else math.inf)
        rest = (Fraction(limit) + Fraction(neighbour)) / 2 - Fraction(most)
        return f"{self.added([value, _digits(-most)])}{test}{_digits(float(rest))}"

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        """Of k classes, a total t becomes k·t + r, where r falls with the class's code.

        The remainder of the highest then names its class, and each test is written once.
        """
        k = len(labels)
        start = ",".join(str(k * points + k - 1 - code) for code, points in enumerate(scores.start))
        items = "".join(
            f"+IF({test},{k},0)*{{{','.join(map(str, points))}}}" for test, points in scores.items
        )
        return f"CHOOSE({k}-MOD(MAX({{{start}}}{items}),{k}),{','.join(labels)})"

    def program(self, result: Result, columns: Sequence[Input]) -> str:
        if not isinstance(result, Mapping):
            return _formula(self.expression(result))
        self.assume(f"Each line is the formula of one class's score: {', '.join(result)}.")
        return "\n".join(_formula(self.expression(score)) for score in result.values())


def _formula(spaced: str) -> str:
    formula = "=" + re.sub(f"({_TEXT_OR_NAME.pattern})| ", r"\1", spaced, flags=re.DOTALL)
    names = sum(found.startswith("[") for found in _TEXT_OR_NAME.findall(formula))
    length = len(formula.encode("utf-16-le")) // 2 + names * _ADDED_TO_A_NAME
    steps = ({"(": 1, ")": -1}.get(sign, 0) for sign in _TEXT_OR_NAME.sub("", formula))
    sizes = [
        (length, MOST_CHARACTERS, "characters as it is stored"),
        (max(accumulate(steps)), MOST_LEVELS, "levels"),
    ]
    for size, most, what in sizes:
        if size > most:
            raise ExportError(
                f"this model's formula has {size:,} {what}, and Excel allows {most:,}. Select a "
                "smaller model, such as a table of points, or export it to sql or python."
            )
    return formula


def _number(column: Input) -> str:
    """Adding 0 reads a number that is stored as text, which would exceed every cut.

    A cell that shows 32.3% holds 0.323.
    """
    return f"ROUND({_cell(column)}*100,12)" if column.unit == "%" else f"{_cell(column)}+0"


def _cell(column: Input) -> str:
    return "[@[" + re.sub(r"['\[\]#@]", r"'\g<0>", column.stored_name) + "]]"


def _digits(value: float) -> str:
    return f"{value + 0.0:.15G}"
