"""A model's printed form, for a classifier that has no diagram."""

from dataclasses import dataclass
from itertools import groupby

# A model on thousands of columns prints as megabytes.
_MOST_LINES, _MOST_CHARACTERS = 150, 1500


@dataclass(frozen=True)
class Words:
    rule: str
    details: list[tuple[bool, list[str]]]  # runs of lines, and whether each is a table
    cut_short: bool


def words_of(lines: list[str]) -> Words:
    shown = [shortened(line) for line in lines[:_MOST_LINES]]
    # A model's tables are indented, and its sentences are not.
    runs = groupby(shown[1:], lambda line: line.startswith(" "))
    return Words(shown[0], [(is_table, list(run)) for is_table, run in runs], shown != lines)


def shortened(line: str) -> str:
    return line if len(line) <= _MOST_CHARACTERS else f"{line[:_MOST_CHARACTERS]}…"
