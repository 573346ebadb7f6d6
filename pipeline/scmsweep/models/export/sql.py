"""One SQL expression. A test of NULL may give NULL, which acts as false as nothing negates it."""

import re
from collections.abc import Sequence
from typing import Literal

from scmlearn.basics.wording import written
from scmsweep.errors import InputError
from scmsweep.models.export.language import Choice, Comparison, Input, Language, Scores
from scmsweep.text.phrases import quoted


class Sql(Language):
    assumptions = (
        "A missing value is NULL, and never NaN or a word such as NA.",
        "Numbers are in columns of a numeric type, and categories are spelt as in training.",
        "Each column exists: SQLite reads an unknown name in double quotes as text, with no error.",
    )
    plus = "\n    + "

    def number(self, value: float) -> str:
        """The exponent makes it a double, where DuckDB would read a DECIMAL.

        SQLite can misread the shortest digits of a long number by one bit, but not all 17.
        """
        digits = written(value) if float(f"{value:.15g}") == value else f"{value:.17g}"
        return digits if "e" in digits else f"{digits}e0"

    def text(self, value: str) -> str:
        return _enclosed(value, "'")

    def is_missing(self, column: Input, wanted: bool) -> str:
        return f"{self._cell(column)} IS {'' if wanted else 'NOT '}NULL"

    def passes(self, column: Input, test: Comparison, cut: float, if_missing: bool) -> str:
        holds = f"{self._cell(column)} {test} {self._short(cut)}"
        return f"({holds} OR {self.is_missing(column, True)})" if if_missing else holds

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        cell, has_missing = _enclosed(column.name, '"'), "" in categories
        named = [*categories, *(column.missing_codes if has_missing else ())]
        words = list(dict.fromkeys(word for name in named for word in _spellings(name)))
        if not words:
            return "1 = 0" if wanted else "1 = 1"
        as_text = f"CAST({cell} AS TEXT)" if has_missing or words != named else cell
        holds = f"{as_text} {'IN' if wanted else 'NOT IN'} ({', '.join(map(self.text, words))})"
        return f"({holds} OR {cell} IS NULL)" if has_missing == wanted else holds

    def filled(self, column: Input, fill: float) -> str:
        return f"COALESCE({self._cell(column)}, {self.number(fill)})"

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        return f"({f' {word.upper()} '.join(tests)})"

    def when(self, test: str, yes: str, no: str) -> str:
        return f"CASE WHEN {test} THEN {yes} ELSE {no} END"

    def absolute(self, value: str) -> str:
        return f"ABS({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        """Engines do not agree on a name for the greater of two numbers."""
        ends = [
            (test, self.number(v)) for test, v in (("<", lowest), (">", highest)) if v is not None
        ]
        cases = "".join(f"WHEN {value} {test} {end} THEN {end} " for test, end in ends)
        return f"CASE {cases}ELSE {value} END" if ends else value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        """Its own names start with a space, as the name of no column that was read does."""
        classes = "\n  UNION ALL\n".join(
            f'  SELECT {label} AS " label", {code} AS " order",\n'
            f'    {self.total(scores, code)} AS " total"'
            for code, label in enumerate(labels)
        )
        return (
            f'(SELECT " label" FROM (\n{classes}\n) AS " classes" '
            'ORDER BY " total" DESC, " order" LIMIT 1)'
        )

    def program(self, decision: Choice | str, columns: Sequence[Input]) -> str:
        return _case(decision, "")

    def _cell(self, column: Input) -> str:
        cell = _enclosed(column.name, '"')
        for code in column.missing_numbers:
            cell = f"NULLIF({cell}, {self._short(code)})"
        return cell

    def _short(self, value: float) -> str:
        """A whole number compares alike under any numeric type."""
        return written(value) if value.is_integer() and abs(value) < 2**24 else self.number(value)


def _case(decision: Choice | str, indent: str) -> str:
    if isinstance(decision, str):
        return decision
    cases = "".join(
        f"{indent}  WHEN {test} THEN {_case(then, indent + '  ')}\n"
        for test, then in decision.cases
    )
    return f"CASE\n{cases}{indent}  ELSE {decision.otherwise}\n{indent}END"


def _spellings(category: str) -> list[str]:
    """A database may hold the category as a number or a Boolean. SQLite's true is 1."""
    if category in ("True", "False"):
        digit = str(int(category == "True"))
        return [category, category.lower(), category.upper(), digit, f"{digit}.0"]
    return [category, f"{category}.0"] if re.fullmatch(r"-?[0-9]+", category) else [category]


def _enclosed(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {quoted(text)}. Use --to python.")
    return quote + text.replace(quote, 2 * quote) + quote
