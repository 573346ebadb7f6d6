"""Stream a text file that has a feature on each line.

Compiled code reads the plain lines, of a name and 0s and 1s. It hands any other line to Python.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from scmlearn.data.bits import ColumnNames, words_for
from scmlearn.packing import name_hashes
from scmsweep.reading import limits
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.formats.records import chunks_of
from scmsweep.reading.table import Origin, Table
from scmsweep.reading.wide.pieces import BitLines, TextLine, Unreadable

_BLANK_LINES = re.compile(rb"(?:[ \t\r]*+\n)++")


@dataclass(frozen=True)
class FeatureLines:
    """Each line after the header has a feature's name, and then a cell for each case."""

    form: ClassVar[str] = "text"
    holds_only_bits: ClassVar[bool] = False  # if so, a fault is not for another reader to judge
    content: Content
    separator: str
    corner: str  # the header's cell above the names
    cases: list[str]
    annotations: Sequence[str]  # the columns after the names that describe the features
    notices: list[str]  # reading the lines may add to them

    @property
    def place(self) -> str:
        return self.content.name

    @property
    def is_plain(self) -> bool:
        """Whether the ordinary reader would find the same cases and values in the file."""
        return not self.annotations

    def __iter__(self) -> Iterator[BitLines | TextLine]:
        from scmlearn.kernels.bits.text import parse_lines

        number, cases, separator, blanks = 2, len(self.cases), ord(self.separator), 0
        for later, block in enumerate(whole_lines(self.content)):
            at, text = 0 if later else block.index(b"\n") + 1, np.frombuffer(block, np.uint8)
            room = len(block) // (2 * cases) + 1
            names, starts = np.empty(len(block), np.uint8), np.empty(room + 1, np.int64)
            words = np.empty((room, words_for(cases)), np.uint64)
            while at < len(block):
                count = end = 0
                if self.is_plain:
                    count, end = parse_lines(text, at, separator, cases, names, starts, words)
                if count:
                    own, bounds = names[: starts[count]].copy(), starts[: count + 1].copy()
                    named = ColumnNames(own, bounds, name_hashes(own, bounds))
                    yield BitLines(number + np.arange(count), named, words[:count].copy())
                elif blank := _BLANK_LINES.match(block, at):
                    count, end = blank[0].count(b"\n"), blank.end()
                    if (blanks := blanks + count) > limits.MAX_BLANK_RUN:
                        raise limits.too_many_blanks(f"{self.place}, line {number}")
                else:
                    count, end = 1, block.index(b"\n", at) + 1
                    yield self._text_line(block[at:end], number)
                number, at = number + count, end

    def as_text(self) -> Iterator[TextLine]:
        for piece in self:
            if isinstance(piece, TextLine):
                yield piece
            else:
                yield from (piece.line(i, len(self.cases)) for i in range(len(piece.names)))

    def as_table(self, lines: Iterable[TextLine]) -> Table:
        """The header and just these lines, for the ordinary reader to turn."""
        records = ((line.number, [line.name, *line.cells]) for line in lines)
        header, origin = [self.corner, *self.cases], Origin(self.place)
        description = ", ".join(filter(None, [self.form, self.content.description]))
        chunks = chunks_of(records, len(header), origin)
        return Table(
            origin,
            "csv",
            description,
            header,
            chunks,
            separator=self.separator,
            notices=self.notices,
        )

    def count(self, most: int) -> int:
        """How many lines follow the header, but not many more than `most`."""
        lines = 0
        with closing(self.content.blocks()) as blocks:
            while lines <= most and (block := next(blocks, None)):
                lines += block.count(b"\n")
        return lines - 1

    def why_it_cannot_list(self, names: Sequence[str]) -> str | None:
        """What its header shows, if no case could have given it any of these features."""
        return None

    def _text_line(self, line: bytes, number: int) -> TextLine:
        place, wanted = f"{self.place}, line {number}", len(self.cases)
        if b"\0" in line:
            raise Unreadable(f"{place}: a NUL byte, so the file is binary or damaged.")
        try:
            name, *cells = cells_of(line, self.separator)
        except (UnicodeError, csv.Error):
            raise Unreadable(f"{place}: this is not UTF-8 text with closed quotes.") from None
        del cells[: len(self.annotations)]
        if len(cells) < wanted or any(cells[wanted:]):
            raise Unreadable(
                f"{place}: {len(cells):,} values follow the name, and the header has {wanted:,} "
                "cases. Check that the file is whole."
            )
        return TextLine(number, unicodedata.normalize("NFC", name), cells[:wanted])


def cells_of(line: bytes, separator: str) -> list[str]:
    text = line.decode("utf-8-sig").rstrip("\r\n")
    reader = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
    return list(map(str.strip, next(reader))) or [""]


def whole_lines(content: Content) -> Iterator[bytes]:
    """Blocks that each end with a line feed."""
    rest = b""
    with closing(content.blocks()) as blocks:
        for block in blocks:
            end = block.rfind(b"\n") + 1
            if end:
                yield b"".join([rest, memoryview(block)[:end]])
            rest = block[end:] if end else rest + block
            if len(rest) > limits.MAX_LINE_LENGTH:
                raise Unreadable(
                    f"{content.name}: a line is longer than the limit of "
                    f"{limits.MAX_LINE_LENGTH:,} characters."
                )
    if rest:
        yield rest + b"\n"


def numbered_lines(content: Content) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, without its end."""
    lines = (line for block in whole_lines(content) for line in block.splitlines())
    blanks = 0
    for number, line in enumerate(lines, start=1):
        if line.strip():
            yield number, line
        elif (blanks := blanks + 1) > limits.MAX_BLANK_RUN:
            raise limits.too_many_blanks(f"{content.name}, line {number}")
