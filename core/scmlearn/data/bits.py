"""Rows of 0s and 1s in up to millions of columns, held as one bit for each value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.rows import RawRows, name_hash

Bytes = NDArray[np.uint8]
Bits = NDArray[np.uint64]
WORD = 64  # bits


def words_for(places: int) -> int:
    return -(-places // WORD)


@dataclass(frozen=True)
class ColumnNames:
    """Names in three arrays, which workers can share. No two have the same hash."""

    text: Bytes  # all of them in UTF-8, end to end
    starts: NDArray[np.int64]  # of each in `text`, and then the end of the last
    hashes: Bits  # `name_hash` of each

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, column: int) -> str:
        return self.text[self.starts[column] : self.starts[column + 1]].tobytes().decode()

    def __contains__(self, name: str) -> bool:
        found = np.flatnonzero(self.hashes == np.uint64(name_hash(name))).tolist()
        return name in map(self.__getitem__, found)

    def index(self, name: str) -> int:
        found = np.flatnonzero(self.hashes == np.uint64(name_hash(name)))
        if not len(found) or self[found[0]] != name:
            raise LookupError(f'there is no column "{name}"')
        return int(found[0])


@dataclass(frozen=True)
class BitRows(RawRows):
    """Raw rows whose columns are all packed, so `names` and `values` list none.

    `column` and `only` unpack the columns that they are asked for, which is all that a classifier
    needs. Taking some of the rows copies no bits.
    """

    columns: ColumnNames
    words: Bits  # [column, word]: place i is bit i % 64 of word i // 64
    places: IntArray  # each row's

    @classmethod
    def of(cls, columns: ColumnNames, words: Bits, places: IntArray) -> Self:
        return cls((), (), np.empty((len(places), 0)), {}, columns, words, places)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def bytes(self) -> int:
        return self.words.nbytes + sum(array.nbytes for array in vars(self.columns).values())

    def column(self, name: str) -> FloatArray:
        return self.only([name]).values[:, 0]

    def only(self, names: Sequence[str]) -> RawRows:
        values = self.unpacked(np.array([self.columns.index(name) for name in names], np.int64))
        return RawRows(tuple(names), (False,) * len(names), values.T.astype(np.float64), {})

    def varying(self) -> Self:
        """The learners of packed rows pass over constant columns themselves."""
        return self

    def by_name_hash(self) -> Self:
        """The learners of packed rows settle ties by the hashes already."""
        return self

    def take(self, rows: IntArray) -> Self:
        return replace(self, values=self.values[rows], places=self.places[rows])

    def unpacked(self, columns: IntArray) -> BoolArray:
        """values[…, row] of the columns with these numbers."""
        bits = np.unpackbits(self.words[columns].view(np.uint8), axis=-1, bitorder="little")
        return bits[..., self.places].view(np.bool_)

    def mask(self, chosen: BoolArray) -> Bits:
        """mask[…, word] of chosen[…, row]. It has no bit but those of these rows."""
        bits = np.zeros((*chosen.shape[:-1], WORD * self.words.shape[1]), np.bool_)
        bits[..., self.places] = chosen
        return np.packbits(bits, axis=-1, bitorder="little").view(np.uint64)
