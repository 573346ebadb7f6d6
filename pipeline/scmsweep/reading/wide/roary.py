"""The gene_presence_absence.csv of Roary and Panaroo, in which a filled cell means present."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Self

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
_NOTICE = (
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
        annotations = list(takewhile(_is_annotation, rest))
        cases = rest[len(annotations) :]
        while cases and not cases[-1]:
            cases.pop()
        if not cases:
            raise Unreadable(f"{content.name}: no genome follows the columns of annotations.")
        return cls(content, separator, corner, cases, annotations, [_NOTICE])

    def __iter__(self) -> Iterator[BitLines | TextLine]:
        lines = numbered_lines(self.content)
        next(lines)
        for number, text in lines:
            line = self._text_line(text, number)
            if line.name or any(line.cells):  # a spreadsheet may add rows of separators
                known = map(_DIGITS.get, map(str.lower, line.cells), ["1"] * len(self.cases))
                yield TextLine(number, line.name, list(known))


def _is_annotation(name: str) -> bool:
    """R writes dots for the spaces and hyphens."""
    return name_key(re.sub("[-.]", " ", name)) in _ANNOTATIONS
