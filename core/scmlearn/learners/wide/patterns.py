"""The distinct ways in which packed columns split the training rows: all that a search is shown.

A column that is constant in those rows is not among them, and of columns that are equal or opposite
there, only the one whose name hashes lowest is. So neither the other rows nor the columns' order
can reach a search, or its count of columns.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.bits import BitRows, Bits
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.packing import read_only

BYTES_PER_COLUMN = 40  # that a search holds beside the bits: lists of columns, and their counts


def packed(rows: RawRows) -> BitRows:
    assert isinstance(rows, BitRows)
    return rows


def pass_seconds(shape: Shape) -> float:
    """A guess at one pass over all the columns."""
    return shape.packed_columns * (8e-9 + 2e-11 * shape.rows)


@dataclass(frozen=True)
class Patterns:
    rows: BitRows  # the training rows. Kernels see words only through masks of these.
    columns: IntArray  # rising

    @classmethod
    def of(cls, sample: Sample) -> Self:
        from scmlearn.kernels.bits.alike import mark_distinct

        rows = packed(sample.raw).take(np.arange(sample.m))
        kept, mask = np.zeros(rows.width, np.bool_), rows.mask(np.ones(len(rows), np.bool_))
        words, hashes = read_only(rows.words), read_only(rows.columns.hashes)
        mark_distinct(words, hashes, mask, int(rows.places[0]), kept)
        return cls(rows, np.flatnonzero(kept))

    @property
    def words(self) -> Bits:
        return read_only(self.rows.words)

    @property
    def hashes(self) -> Bits:
        return read_only(self.rows.columns.hashes)

    def count_ones(self, chosen: BoolArray) -> IntArray:
        """ones[set, pattern], in the rows chosen[set, row]."""
        from scmlearn.kernels.bits.tiles import count_ones

        ones = np.empty((len(chosen), len(self.columns)), np.int32)
        count_ones(self.words, self.columns, self.rows.mask(chosen), ones)
        return ones
