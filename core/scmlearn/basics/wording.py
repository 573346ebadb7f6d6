"""Numbers, rows and small tables as a person reads them."""

import difflib
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal

from scmlearn.basics.arrays import Value

_BARE = re.compile(r"[-+.,\d]+|.|yes|no|true|false", re.IGNORECASE)
# Categories that are spelt like a card's own words, and so are put in quotes.
_LIKE_A_CARDS_WORDS = re.compile(
    r"\(?(?:(?:not |.* or )?missing|(?:or )?anything else.*)\)?", re.IGNORECASE
)


@dataclass(frozen=True)
class ClassNames:
    names: tuple[str, ...]  # by class code. Of two, the negative one comes first.
    label: str | None = None  # the column's name

    @property
    def positive(self) -> str:
        return self.names[1]

    @property
    def negative(self) -> str:
        return self.names[0]

    def of(self, code: int) -> str:
        return self.names[code]

    def in_full(self, code: int) -> str:
        """With its column's name, if a class such as 1 or "yes" would say nothing without."""
        bare = self.label and _BARE.fullmatch(self.of(code))
        return f"{self.label} = {self.of(code)}" if bare else self.of(code)

    def rule(self, condition: str) -> str:
        """A class such as 1 or "yes" says nothing without its column's name."""
        subject = f"{self.label} is " if self.label and _BARE.fullmatch(self.positive) else ""
        return f"{subject}{self.positive} if {condition}, else {self.negative}"


def written(value: Value) -> str:
    """A cell, with all the digits that it needs and no more."""
    if value is None or value == "":
        return "(missing)"
    if isinstance(value, str):
        return _in_quotes(value) if _LIKE_A_CARDS_WORDS.fullmatch(value) else value
    return repr(float(value) + 0.0).removesuffix(".0")


def written_set(names: Sequence[str]) -> str:
    """Categories with commas between. If that could be misread, each is in quotes."""
    plain = not any(mark in name for name in names for mark in ',{}"')
    return ", ".join(written(n) if plain or not n else _in_quotes(n) for n in names)


def _in_quotes(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def nearest_name(name: str, known: Iterable[str]) -> str:
    """Words to follow a name that is unknown, if it is like a known one."""
    folded = {each.casefold(): each for each in known}
    if "," in name and all(part.strip().casefold() in folded for part in name.split(",")):
        return ' (for several, write a list, as in ["a", "b"])'
    close = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.7)
    return f' (did you mean "{folded[close[0]]}"?)' if close else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent_below(bound: float) -> str:
    """A lower bound as a percentage, rounded down so that it stays a bound."""
    places = 2 if 0.0001 <= bound < 0.001 else 1
    return f"{math.floor(bound * 10 ** (places + 2)) / 10**places:.{places}f}%"


def digits_above(bound: float) -> str:
    """Three digits, rounded up so that it stays a bound."""
    return f"{float(Context(prec=3, rounding=ROUND_CEILING).plus(Decimal(bound))):g}"


def percent_above(bound: float) -> str:
    """A bound as a percentage, rounded up so that it stays a bound."""
    places = 1 if bound >= 0.01 else 3
    return f"{math.ceil(bound * 10 ** (places + 2)) / 10**places:.{places}f}%"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """An indented table. Each row stays one string, whatever characters its cells hold."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
