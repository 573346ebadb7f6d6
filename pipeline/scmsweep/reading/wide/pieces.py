"""What a file with a feature on each line is read into."""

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
        digit = {cell: DIGITS.get(cell.lower(), cell) for cell in set(self.cells)}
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
        missing = _words(gaps) if gaps.any() else None
        return cls(np.array([line.number]), listed_names([line.name]), _words(ones), missing)

    def line(self, place: int, cases: int) -> TextLine:
        cells = np.where(unpacked(self.words[place], cases), "1", "0")
        if self.missing is not None:
            cells[unpacked(self.missing[place], cases)] = ""
        return TextLine(int(self.numbers[place]), self.names[place], cells.tolist())


def unpacked(words: Bits, cases: int) -> BoolArray:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=cases, bitorder="little").view(bool)


def _words(ones: BoolArray) -> Bits:
    eights, words = np.packbits(ones, bitorder="little"), np.zeros((1, words_for(len(ones))), "u8")
    words.view(np.uint8)[0, : len(eights)] = eights
    return words
