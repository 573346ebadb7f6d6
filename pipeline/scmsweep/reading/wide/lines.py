"""Stream a text file that has a feature on each line.

Compiled code reads the plain lines, of a name and 0s and 1s. It hands any other line to Python.
"""

import csv
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from scmlearn.data.bits import BitRows, Bits, ColumnNames, words_for
from scmlearn.packing import name_hashes
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.formats.records import chunks_of
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Origin, Table
from scmsweep.text.escaping import for_terminal

_SEPARATORS = "\t;|,"
_DIGITS = {"0.0": "0", "1.0": "1", "false": "0", "true": "1"}
_BLANK_LINES = re.compile(rb"(?:[ \t\r]*+\n)++")
_NOT_A_HEADER = re.compile(rb'[\x00-\x08]|^PAR1|^[{@%]|^"?sep=')


@dataclass(frozen=True)
class PlainLines:
    first: int  # the number of the first of them
    names: ColumnNames
    words: Bits  # [line, word]


@dataclass(frozen=True)
class OtherLine:
    number: int
    name: str
    cells: list[str]  # one for each case

    @property
    def digits(self) -> list[str]:
        """The cells, with 0 and 1 for their other spellings."""
        return [_DIGITS.get(cell.lower(), cell) for cell in self.cells]

    @property
    def is_two_valued(self) -> bool:
        return set(self.digits) <= {"0", "1"}

    @classmethod
    def of_bits(cls, bits: BitRows, column: int, number: int) -> Self:
        cells = np.where(bits.unpacked(np.array(column)), "1", "0").tolist()
        return cls(number, bits.columns[column], cells)


class Unreadable(InputError):
    """The file cannot be streamed into bits. The ordinary reader may take it, if it is small."""


@dataclass(frozen=True)
class FeatureLines:
    content: Content
    separator: str
    corner: str  # the header's cell above the names
    cases: list[str]

    @property
    def place(self) -> str:
        return self.content.name

    def __iter__(self) -> Iterator[PlainLines | OtherLine]:
        from scmlearn.kernels.bits.text import parse_lines

        number, cases, separator, blanks = 2, len(self.cases), ord(self.separator), 0
        for later, block in enumerate(_whole_lines(self.content)):
            at, text = 0 if later else block.index(b"\n") + 1, np.frombuffer(block, np.uint8)
            room = len(block) // (2 * cases) + 1
            names, starts = np.empty(len(block), np.uint8), np.empty(room + 1, np.int64)
            words = np.empty((room, words_for(cases)), np.uint64)
            while at < len(block):
                count, end = parse_lines(text, at, separator, cases, names, starts, words)
                if count:
                    own, bounds = names[: starts[count]].copy(), starts[: count + 1].copy()
                    named = ColumnNames(own, bounds, name_hashes(own, bounds))
                    yield PlainLines(number, named, words[:count].copy())
                elif blank := _BLANK_LINES.match(block, at):
                    count, end = blank[0].count(b"\n"), blank.end()
                    if (blanks := blanks + count) > limits.MAX_BLANK_RUN:
                        raise limits.too_many_blanks(f"{self.place}, line {number}")
                else:
                    count, end = 1, block.index(b"\n", at) + 1
                    yield self._other_line(block[at:end], number)
                number, at = number + count, end

    def as_table(self, lines: Iterable[OtherLine]) -> Table:
        """The header and just these lines, for the ordinary reader to turn."""
        records = [(line.number, [line.name, *line.cells]) for line in lines]
        header, origin = [self.corner, *self.cases], Origin(self.place)
        description = ", ".join(filter(None, ["text", self.content.description]))
        chunks = chunks_of(records, len(header), origin)
        return Table(origin, "csv", description, header, chunks, separator=self.separator)

    def count(self, most: int) -> int:
        """How many lines follow the header, but not many more than `most`."""
        lines = 0
        with closing(self.content.blocks()) as blocks:
            while lines <= most and (block := next(blocks, None)):
                lines += block.count(b"\n")
        return lines - 1

    def _other_line(self, line: bytes, number: int) -> OtherLine:
        place, wanted = f"{self.place}, line {number}", len(self.cases)
        if b"\0" in line:
            raise Unreadable(f"{place}: a NUL byte, so the file is binary or damaged.")
        try:
            name, *cells = _cells(line, self.separator)
        except (UnicodeError, csv.Error):
            raise Unreadable(f"{place}: this is not UTF-8 text with closed quotes.") from None
        if len(cells) < wanted or any(cells[wanted:]):
            raise Unreadable(
                f"{place}: {len(cells):,} values follow the name, and the header has {wanted:,} "
                "cases. Check that the file is whole."
            )
        return OtherLine(number, unicodedata.normalize("NFC", name), cells[:wanted])


def feature_lines(source: object, options: ReadOptions) -> FeatureLines | None:
    """None unless the source is UTF-8 text whose first line is a header that fits the second."""
    if not isinstance(source, str | os.PathLike) or options.format not in (None, "csv"):
        return None
    path = Path(source).expanduser()
    if not (path.is_file() and os.access(path, os.R_OK)) or options.header not in (None, 1):
        return None
    content = Content.of(path, for_terminal(str(path)), limited=False)
    with content.open() as stream:
        top = list(islice(iter(lambda: stream.readline(limits.MAX_LINE_LENGTH), b""), 2))
    if len(top) < 2 or _NOT_A_HEADER.search(top[0]) or not _is_utf8(options.encoding):
        return None
    separator = options.separator or _commonest_separator(top[1])
    try:
        header, first = (_without_trailing(_cells(line, separator)) for line in top)
    except (UnicodeError, csv.Error):
        return None
    if len(first) == len(header) + 1:  # R writes no cell above the names
        header.insert(0, "")
    if len(header) < 2 or len(first) > len(header) or not separator.isascii():
        return None
    return FeatureLines(content, separator, header[0], header[1:])


def _commonest_separator(line: bytes) -> str:
    """Spaces may just pad the cells, so each counts for a third."""
    counts = {mark: line.count(mark.encode()) for mark in _SEPARATORS} | {" ": line.count(b" ") / 3}
    return max(counts, key=counts.__getitem__)


def _is_utf8(encoding: str | None) -> bool:
    return encoding is None or "é".encode(encoding, "replace").endswith("é".encode())


def _cells(line: bytes, separator: str) -> list[str]:
    text = line.decode("utf-8-sig").rstrip("\r\n")
    reader = csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(reader)] or [""]


def _without_trailing(cells: list[str]) -> list[str]:
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell), default=0)]


def _whole_lines(content: Content) -> Iterator[bytes]:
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
