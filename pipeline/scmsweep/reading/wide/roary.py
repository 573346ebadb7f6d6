"""The gene_presence_absence.csv of Roary and Panaroo, in which a filled cell means present."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import repeat, takewhile
from typing import Self

import numpy as np

from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.wide.lines import FeatureLines, cells_of, numbered_lines
from scmsweep.reading.wide.pieces import DIGITS, BitLines, TextLine, Unreadable

# Its first group is the separator.
SIGNATURE = re.compile(rb'\s*"?Gene"? *([,;\t|]) *"?Non.unique.Gene.name\b', re.IGNORECASE)
_ANNOTATIONS = {
    *("non unique gene name", "annotation", "no isolates", "no sequences", "qc"),
    *("avg sequences per isolate", "genome fragment", "order within fragment"),
    *("accessory fragment", "accessory order with fragment"),
    *("min group size nuc", "max group size nuc", "avg group size nuc"),
}
_DIGITS = DIGITS | dict.fromkeys(["", "-", "0"], "0")  # any other cell holds a gene's tag
_LONGEST_NON_TAG = max(map(len, _DIGITS))
_QUOTE, _SPACE = b'" '
NOTICE = (
    "A filled cell is read as present. The certificate takes the clusters of genes and their names "
    "as given, though all the genomes shaped them. New genomes need the same names."
)


class RoaryLines(FeatureLines):
    form = "Roary's CSV"
    holds_only_bits = True

    @classmethod
    def of(cls, content: Content, separator: str) -> Self:
        number, line = next(numbered_lines(content))
        try:
            corner, *rest = cells_of(line, separator)
        except (UnicodeError, csv.Error):
            raise Unreadable(f"{content.name}, line {number}: this is not UTF-8 text.") from None
        annotations = annotations_in(rest)
        cases = rest[len(annotations) :]
        while cases and not cases[-1]:
            cases.pop()
        if not cases:
            raise Unreadable(f"{content.name}: no genome follows the columns of annotations.")
        return cls(content, separator, corner, cases, annotations, [NOTICE])

    def __iter__(self) -> Iterator[BitLines | TextLine]:
        lines = numbered_lines(self.content)
        next(lines)
        for number, text in lines:
            if (usual := self._usual_line(text, number)) is not None:
                yield usual
                continue
            line = self._text_line(text, number)
            if line.name or any(line.cells):  # a spreadsheet may add rows of separators
                yield TextLine(number, line.name, as_digits(line.cells))

    def _usual_line(self, text: bytes, number: int) -> BitLines | None:
        """Read from its cells' lengths, if each is empty or so long that it must be a tag.

        The cases' cells are counted from the right, since an annotation may hold a separator. If
        one of theirs does, what is left over is not the name and its annotations.
        """
        line = np.frombuffer(text + self.separator.encode(), np.uint8)
        marks = np.flatnonzero(line == line[-1])[-len(self.cases) - 1 :]
        if len(marks) <= len(self.cases) or b"\0" in text:
            return None
        quoted = line[marks[:-1] + 1] == _QUOTE
        first, last = marks[:-1] + 1 + quoted, marks[1:] - 1 - quoted
        filled = last + 1 != first
        is_tag = (last - first >= _LONGEST_NON_TAG) & (np.minimum(line[first], line[last]) > _SPACE)
        if (filled & ~is_tag).any() or (line[last[quoted] + 1] != _QUOTE).any():
            return None
        try:
            name, *annotations = cells_of(text[: marks[0]], self.separator)
        except (UnicodeError, csv.Error):
            return None
        if not name or len(annotations) != len(self.annotations):
            return None
        return BitLines.of_ones(number, unicodedata.normalize("NFC", name), filled)


def as_digits(cells: Sequence[str]) -> list[str]:
    return list(map(_DIGITS.get, map(str.lower, cells), repeat("1")))


def annotations_in(header: Sequence[str]) -> list[str]:
    """The first few of the names that follow "Gene"."""
    return list(takewhile(_is_annotation, header))


def _is_annotation(name: str) -> bool:
    """R writes dots for the spaces and hyphens."""
    return name_key(re.sub("[-.]", " ", name)) in _ANNOTATIONS
