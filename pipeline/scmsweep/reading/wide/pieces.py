"""What a file with a feature on each line is read into."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.bits import Bits, ColumnNames, words_for
from scmlearn.packing import listed_names
from scmsweep.errors import InputError
from scmsweep.reading.cells.text import NO_NUMBER

# In lower case. Roary's family of tools writes "-" for absent, and here missing counts as that.
DIGITS = dict.fromkeys(NO_NUMBER, "") | {"0.0": "0", "1.0": "1", "false": "0", "true": "1"}
_WITH_ZEROS = re.compile(r"([01])(?:\.0*)?(?:e[+-]?0+)?")  # as numpy.savetxt writes them


class Unreadable(InputError):
    """The file cannot be streamed into bits. The ordinary reader may take it, if it is small."""


@dataclass(frozen=True)
class TextLine:
    """A line whose cells may hold anything."""

    number: int
    name: str
    cells: list[str]  # one for each case

    @cached_property
    def digits(self) -> list[str]:
        """The cells, with 0 and 1 for their other spellings, and "" for a missing value."""
        digit = {cell: _digit(cell) for cell in set(self.cells)}
        return list(map(digit.__getitem__, self.cells))

    @cached_property
    def is_two_valued(self) -> bool:
        return set(self.digits) <= {"0", "1", ""}


@dataclass(frozen=True)
class BitLines:
    """Some lines of 0s and 1s."""

    numbers: IntArray  # in the file
    names: ColumnNames
    words: Bits  # [line, word]
    missing: Bits | None = None  # the cells without a value, which are 0 in `words`

    @classmethod
    def of(cls, line: TextLine) -> Self:
        """Any other value than 1 is 0 here."""
        cases = len(line.cells)
        ones = np.fromiter(map("1".__eq__, line.digits), np.bool_, cases)
        gaps = np.fromiter(map("".__eq__, line.digits), np.bool_, cases)
        return cls.of_ones(line.number, line.name, ones, gaps if gaps.any() else None)

    @classmethod
    def of_ones(
        cls, number: int, name: str, ones: BoolArray, gaps: BoolArray | None = None
    ) -> Self:
        missing = None if gaps is None else _words(gaps)
        return cls(np.array([number]), listed_names([name]), _words(ones), missing)

    def line(self, place: int, cases: int) -> TextLine:
        cells = np.where(unpacked(self.words[place], cases), "1", "0")
        if self.missing is not None:
            cells[unpacked(self.missing[place], cases)] = ""
        return TextLine(int(self.numbers[place]), self.names[place], cells.tolist())


def _digit(cell: str) -> str:
    found = _WITH_ZEROS.fullmatch(cell.lower())
    return found[1] if found else DIGITS.get(cell.lower(), cell)


def unpacked(words: Bits, cases: int) -> BoolArray:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=cases, bitorder="little").view(bool)


def _words(ones: BoolArray) -> Bits:
    eights, words = np.packbits(ones, bitorder="little"), np.zeros((1, words_for(len(ones))), "u8")
    words.view(np.uint8)[0, : len(eights)] = eights
    return words
