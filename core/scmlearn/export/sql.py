"""One SQL expression. A test of NULL may give NULL, which acts as false as nothing negates it.

sqlglot writes what differs between databases: names, texts, casts and functions.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from sqlglot import exp
from sqlglot.dialects import DIALECT_MODULE_NAMES

from scmlearn.basics.wording import written
from scmlearn.data.widened import widened
from scmlearn.export.inputs import Input
from scmlearn.export.language import (
    WIDENED_IN_A_SUM,
    Cases,
    Decision,
    ExportError,
    Language,
    Result,
    Scores,
    Side,
    runs,
)
from scmlearn.forms.conditions import inequality

TESTED_DIALECTS = ("postgres", "mysql", "sqlite", "duckdb", "spark")
# These print a number with every digit that it needs, and a 32-bit float with no more.
_READ_THROUGH_TEXT = ("postgres", "mysql", "duckdb", "spark")
_ABOUT_DIALECT = {
    None: "This is standard SQL. MySQL and Spark would read its names as text, with no error: for "
    "them, name the dialect.",
    "mysql": "A backslash is an escape, as it is unless sql_mode has NO_BACKSLASH_ESCAPES.",
}
_TYPED = (
    "A missing value is NULL, and never NaN, an empty text or a word such as NA.",
    "Numbers are in columns of a numeric type, and not of text.",
)
_IMPORTED_AS_TEXT = (
    "The table was not made by sqlite3's .import. That stores numbers as text, where 9 is over 10, "
    "and the answers are then wrong with no error. For such a table, name the dialect sqlite."
)
# A column of SQLite's takes any cell, and a CSV file is imported as text.
_UNTYPED = (
    "A number is stored as one, or as plain text such as 1200.5. Any other cell in its column, "
    "such as NA or 1,200.5, counts as missing.",
    "A missing category is NULL, empty, or spelt as it was in training.",
)
_WHOLE = re.compile(r"-?[0-9]+")
_NEW_LINE = "\n    "


class Sql(Language):
    """`dialect` is sqlglot's name for a database, or None for standard SQL."""

    plus = f"{_NEW_LINE}+ "

    def __init__(self, dialect: str | None = None) -> None:
        if dialect is not None and dialect not in DIALECT_MODULE_NAMES:
            others = sorted(set(DIALECT_MODULE_NAMES) - set(TESTED_DIALECTS))
            raise ExportError(
                f'there is no dialect "{dialect}". Choose from {", ".join(TESTED_DIALECTS)} or, '
                f"untested, {', '.join(others)}."
            )
        self.dialect, self.untyped = dialect, dialect == "sqlite"
        super().__init__(
            *(_UNTYPED if self.untyped else _TYPED), "Categories are spelt as in training."
        )
        if dialect is None:
            self.assume(_IMPORTED_AS_TEXT)
        if dialect in (None, "sqlite"):
            self.assume(
                "Each column exists: SQLite reads an unknown name in double quotes as text, with "
                "no error."
            )
        if dialect in _ABOUT_DIALECT:
            self.assume(_ABOUT_DIALECT[dialect])
        elif dialect not in TESTED_DIALECTS:
            self.assume(f"The dialect {dialect} is untested: compare its answers with predict's.")

    def number(self, value: float) -> str:
        """The exponent makes it a double, where DuckDB would read a DECIMAL.

        SQLite can misread the shortest digits of a long number by one bit, but not all 17.
        """
        digits = written(value) if _is_short(value) else f"{value:.17g}"
        return digits if "e" in digits else f"{digits}e0"

    def text(self, value: str) -> str:
        return self._sql(exp.Literal.string(self._writable(value)))

    def is_missing(self, column: Input, wanted: bool) -> str:
        cell, negation = self._name(column.stored_name), "" if wanted else "NOT "
        tests = [f"{cell} IS {negation}NULL"]
        if self.untyped and column.kind == "flag":
            tests = [f"COALESCE({cell}, '') {'=' if wanted else '<>'} ''"]
        elif self.untyped:  # only a text that is a number equals its own cast
            given, cell = self._without_unit(column), self._stored(column)
            tests = [*tests, f"{given} <> {cell}"] if wanted else [f"{given} = {cell}"]
        if codes := ", ".join(map(self._short, column.missing_numbers)):
            tests.append(f"{cell} {negation}IN ({codes})")
        if column.missing_range:
            low, high = map(self._short, column.missing_range)
            tests.append(f"{cell} {negation}BETWEEN {low} AND {high}")
        return self.joined(tests, "or" if wanted else "and")

    def passes(self, column: Input, test: Side, cut: float) -> str:
        """The cell is compared as it is stored, unless some type would then answer wrongly."""
        cell, printed = self._stored(column), float(str(np.float32(widened(cut))))
        sign, number = inequality(test, cut)
        if (printed > cut) != (column.read(widened(cut)) > cut):
            cell = self._as_printed(column)
        elif not _is_short(number):  # a DECIMAL would be compared with its 17 digits
            cell = self._as_printed(column) if self.dialect == "duckdb" else self._double(cell)
        holds = f"{cell} {sign} {self._short(number)}"
        if (stray := column.stray(cut)) is None:
            return holds
        if (stray > cut) == (test == ">"):
            return f"({holds} AND {cell} <> {self.number(stray)})"
        return f"({holds} OR {cell} = {self.number(stray)})"

    def unless_missing(self, column: Input, test: str, if_missing: bool) -> str:
        if not (if_missing or self.untyped or column.has_missing_numbers):
            return test
        tests = [test, self.is_missing(column, if_missing)]
        return self.joined(tests, "or" if if_missing else "and")

    def is_among(self, column: Input, categories: Sequence[str], wanted: bool) -> str:
        """A database may hold a category as a Boolean, or as a number such as 2.00."""
        cell = self._name(column.stored_name)
        stored = (word.strip(" ") for word in column.stored_as(categories))
        words = list(dict.fromkeys(each for word in stored for each in _as_boolean(word)))
        if not words:
            return "1 = 0" if wanted else "1 = 1"
        text = exp.Trim(this=exp.cast(exp.var(cell), "text"))
        tests = [self._is_in(text, words, wanted)]
        if whole := [f"{word}." for word in words if _WHOLE.fullmatch(word)]:
            bare = exp.Trim(this=text, expression=exp.Literal.string("0"), position="TRAILING")
            tests.append(self._is_in(bare, whole, wanted))
        holds = self.joined(tests, "or" if wanted else "and")
        return f"({holds} OR {cell} IS NULL)" if ("" in categories) == wanted else holds

    def filled(self, column: Input, fill: float) -> str:
        if column.unwidened:
            self.assume(WIDENED_IN_A_SUM)
        if self.untyped or column.has_missing_numbers:
            missing = self.is_missing(column, True)
            return self.when(missing, self.number(fill), self._as_printed(column))
        return f"COALESCE({self._as_printed(column)}, {self.number(fill)})"

    def joined(self, tests: Sequence[str], word: Literal["and", "or"]) -> str:
        return tests[0] if len(tests) == 1 else f"({f' {word.upper()} '.join(tests)})"

    def chosen(self, choice: Cases) -> str:
        if len(choice.cases) > 1 or choice.depth > 1:
            return _case(choice, "      ")
        ((test, then),) = choice.cases
        return f"CASE WHEN {test} THEN {then} ELSE {choice.otherwise} END"

    def double(self, decision: Decision) -> Decision:
        """To PostgreSQL, 2.5e0 is an exact decimal, and so is a sum of such."""
        return self._double(self.expression(decision))

    def looked_up(self, total: str, values: Mapping[int, float]) -> Decision:
        """The total is written once, with a line for each value that it can have."""
        start, last = runs(values)[-1]
        lines = [f"  WHEN {t} THEN {self.constant(v)}\n" for t, v in values.items() if t < start]
        otherwise = self.constant(last)
        return f"CASE {total}\n{''.join(lines)}  ELSE {otherwise}\nEND" if lines else otherwise

    def absolute(self, value: str) -> str:
        return f"ABS({value})"

    def rounded(self, value: str) -> str:
        return f"ROUND({value})"

    def clipped(self, value: str, lowest: float | None, highest: float | None) -> str:
        """Standard SQL has no name for the greater of two numbers that all engines know."""
        ends = {"<": lowest, ">": highest}
        limits = {test: self.number(end) for test, end in ends.items() if end is not None}
        if self.dialect is None and limits:
            cases = "".join(
                f"WHEN {value} {test} {end} THEN {end} " for test, end in limits.items()
            )
            return f"CASE {cases}ELSE {value} END"
        for test, end in limits.items():
            value = self._extreme(exp.Greatest if test == "<" else exp.Least, [value, end])
        return value

    def highest(self, scores: Scores, labels: Sequence[str]) -> str:
        """A subquery's own names start with a space and end with a sign, unlike a table's."""
        totals = list(zip(scores.totals, labels, strict=True))
        if self.dialect is not None:
            cases = "".join(f"  WHEN {total}\n  THEN {label}\n" for total, label in totals[:-1])
            most = self._extreme(exp.Greatest, [f"{_NEW_LINE}{total}" for total in scores.totals])
            return f"CASE {most}\n{cases}  ELSE {labels[-1]}\nEND"
        classes = "\n  UNION ALL\n".join(
            f'  SELECT {label} AS " label?", {code} AS " order?",\n    {total} AS " total?"'
            for code, (total, label) in enumerate(totals)
        )
        return (
            f'(SELECT " label?" FROM (\n{classes}\n) AS " classes?" '
            'ORDER BY " total?" DESC, " order?" LIMIT 1)'
        )

    def program(self, result: Result, columns: Sequence[Input]) -> str:
        if not isinstance(result, Mapping):
            return _case(result, "")
        self.assume("It is a list for SELECT, with a named expression for each class.")
        return ",\n".join(
            f"{_case(score, '')} AS {self._name(f'score_{name}')}" for name, score in result.items()
        )

    def _sql(self, expression: exp.Expression) -> str:
        return expression.sql(dialect=self.dialect)

    def _writable(self, text: str) -> str:
        if "\0" in text:
            raise ExportError(f"SQL cannot hold the NUL character in {text!r}. Export to python.")
        if "${" in text and self.dialect in ("spark", "spark2", "databricks", "hive"):
            raise ExportError(
                f"{self.dialect} would take the ${{ in {text!r} for a variable, even in quotes. "
                "Rename it and train again, or export to python."
            )
        return text

    def _name(self, name: str) -> str:
        return self._sql(exp.to_identifier(self._writable(name), quoted=True))

    def _stored(self, column: Input) -> str:
        cell = self._name(column.stored_name)
        if column.kind != "flag":
            return f"CAST({self._without_unit(column)} AS NUMERIC)" if self.untyped else cell
        if self.untyped:
            cell = f"REPLACE(LOWER({cell}), 'true', '1')"
        return self._sql(exp.cast(exp.var(cell), "int"))

    def _without_unit(self, column: Input) -> str:
        """For SQLite. Trimming a stored number would round it to 15 digits."""
        cell, signs = self._name(column.stored_name), self.text(f" {column.unit}")
        trimmed = self.when(f"TYPEOF({cell}) = 'text'", f"TRIM({cell}, {signs})", cell)
        return trimmed if column.unit else cell

    def _double(self, value: str) -> str:
        if self.dialect is None:
            return f"CAST({value} AS DOUBLE PRECISION)"
        return self._sql(exp.cast(exp.var(value), "double"))

    def _as_printed(self, column: Input) -> str:
        """The number as a double. By way of text, a 32-bit 0.3 gives 0.3, as in `predict`."""
        cell = self._stored(column)
        if self.dialect in _READ_THROUGH_TEXT:
            if self.dialect == "mysql":
                self.assume("A FLOAT column's numbers have at most 6 digits: MySQL prints no more.")
            return self._double(self._sql(exp.cast(exp.var(cell), "text")))
        if self.dialect != "sqlite":
            self.assume(
                "No column has a 32-bit type, such as real. For one that has, name the dialect: "
                f"{', '.join(_READ_THROUGH_TEXT)}."
            )
        return self._double(cell)

    def _is_in(self, text: exp.Expression, words: Sequence[str], wanted: bool) -> str:
        if self.dialect == "mysql":  # which compares text without case or accents
            text = exp.cast(text, "binary")
        return (
            f"{self._sql(text)} {'IN' if wanted else 'NOT IN'} ({', '.join(map(self.text, words))})"
        )

    def _extreme(self, function: type[exp.Greatest | exp.Least], values: Sequence[str]) -> str:
        """No value is NULL, so the dialect's own way with those will do."""
        first, *rest = map(exp.var, values)
        own_way = self.dialect in ("postgres", "duckdb", "spark")
        return self._sql(function(this=first, expressions=rest, ignore_nulls=own_way))

    def _short(self, value: float) -> str:
        """A whole number compares alike under any numeric type."""
        return written(value) if value.is_integer() and abs(value) < 2**24 else self.number(value)


def _is_short(value: float) -> bool:
    return float(f"{value:.15g}") == value


def _case(decision: Decision, indent: str) -> str:
    if isinstance(decision, str):
        return decision
    cases = "".join(
        f"{indent}  WHEN {test} THEN {_case(then, indent + '  ')}\n"
        for test, then in decision.cases
    )
    return f"CASE\n{cases}{indent}  ELSE {decision.otherwise}\n{indent}END"


def _as_boolean(word: str) -> list[str]:
    """To SQLite and MySQL, true is 1."""
    if word in ("True", "False"):
        return [word, word.lower(), word.upper(), str(int(word == "True"))]
    return [word]
