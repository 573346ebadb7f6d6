"""One spreadsheet formula, for a new column of a table."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Literal

from scmsweep.errors import InputError
from scmsweep.models.export.language import Choice, Comparison, Input, Language, Scores

# Excel's limits.
MOST_CHARACTERS, MOST_LEVELS, MOST_ARGUMENTS, LONGEST_TEXT = 8192, 64, 254, 255
_TEXT_OR_NAME = re.compile(r'"[^"]*"|\[@\[(?:\'.|[^\]\'])*\]\]', re.DOTALL)


class Excel(Language):
    assumptions = (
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
        step = LONGEST_TEXT // 2  # a character can count twice
        parts = [value[start : start + step] for start in range(0, len(value) or 1, step)]
        return "&".join('"' + part.replace('"', '""') + '"' for part in parts)

    def is_missing(self, column: Input, wanted: bool) -> str:
        codes = [
            *map(self.text, ["", *column.missing_codes]),
            *map(_digits, column.missing_numbers),
        ]
        tests = [f"{_cell(column)}{'=' if wanted else '<>'}{code}" for code in codes]
        return self.joined(tests, "or" if wanted else "and")

    def passes(self, column: Input, test: Comparison, cut: float, if_missing: bool) -> str:
        """Adding 0 reads a number that is stored as text, which would exceed every cut."""
        holds = f"{_cell(column)}+0{test}{_digits(cut)}"
        if float(_digits(cut)) != cut:
            holds = self.compared(_cell(column), test, cut)
        return self.when(self.is_missing(column, True), str(if_missing).upper(), holds)

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        """EXACT, since = takes no notice of case."""
        cell, tests = f"TRIM({_cell(column)})", []
        for name in categories:
            if name in ("True", "False"):
                flag = name.upper()
                tests += [f'UPPER({cell})="{flag}"', f'{cell}={flag}&""']
            else:
                tests.append(f"EXACT({cell},{self.text(name)})")
        if "" in categories:
            tests += [f"{cell}={self.text(code)}" for code in column.missing_codes]
        holds = self.joined(tests or ["FALSE"], "or")
        return holds if wanted else f"NOT({holds})"

    def filled(self, column: Input, fill: float) -> str:
        return self.when(self.is_missing(column, True), self.number(fill), f"{_cell(column)}+0")

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        if rest := tests[MOST_ARGUMENTS:]:
            tests = [*tests[:MOST_ARGUMENTS], self.joined(rest, word)]
        return tests[0] if len(tests) == 1 else f"{word.upper()}({','.join(tests)})"

    def when(self, test: str, yes: str, no: str) -> str:
        return f"IF({test},{yes},{no})"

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

    def program(self, decision: Choice | str, columns: Sequence[Input]) -> str:
        spaced = f"={self._nested(decision)}"
        formula = re.sub(f"({_TEXT_OR_NAME.pattern})| ", r"\1", spaced, flags=re.DOTALL)
        length = len(formula.encode("utf-16-le")) // 2
        steps = ({"(": 1, ")": -1}.get(sign, 0) for sign in _TEXT_OR_NAME.sub("", formula))
        sizes = [
            (length, MOST_CHARACTERS, "characters"),
            (max(accumulate(steps)), MOST_LEVELS, "levels"),
        ]
        for size, most, what in sizes:
            if size > most:
                raise InputError(
                    f"this model's formula has {size:,} {what}, and Excel allows {most:,}. Select "
                    "a smaller model, such as with --learner points, or export it to sql or python."
                )
        return formula

    def _nested(self, decision: Choice | str) -> str:
        if isinstance(decision, str):
            return decision
        formula = decision.otherwise
        for then, cases in groupby(reversed(decision.cases), key=lambda case: case[1]):
            any_holds = self.joined([test for test, _ in cases][::-1], "or")
            formula = self.when(any_holds, self._nested(then), formula)
        return formula


def _cell(column: Input) -> str:
    return "[@[" + re.sub(r"['\[\]#@]", r"'\g<0>", column.name) + "]]"


def _digits(value: float) -> str:
    return f"{value + 0.0:.15G}"
