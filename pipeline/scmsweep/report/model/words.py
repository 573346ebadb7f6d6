"""A model's classes as the page names them, and its printed form if it has no diagram."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from scmlearn.claims.promise import Promise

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


def with_short_classes(promise: Promise) -> Promise:
    """A file's 1.0 is the class 1. The reader takes the two for the same."""
    classes = promise.words.classes
    names = tuple(re.sub(r"^(-?[0-9]+)\.0+$", r"\1", name) for name in classes.names)
    return replace(promise, words=replace(promise.words, classes=replace(classes, names=names)))


def shortened(line: str) -> str:
    return line if len(line) <= _MOST_CHARACTERS else f"{line[:_MOST_CHARACTERS]}…"
