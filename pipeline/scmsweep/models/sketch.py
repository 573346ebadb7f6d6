"""A small sketch of the training rows, which tells whether another table holds many of them.

No row can be read from it. One in eight of all other rows gets the same answer as a training row.
"""

import base64
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.special import chdtr
from scmlearn.data.rows import RawRows
from scmlearn.measures.intervals import highest_rate
from scmsweep.models.shares import Count

Hashes = NDArray[np.uint64]

MOST_MARKED = 2048  # rows, at a byte each
BUCKETS = 32
FALSE_ALARM = 1e-4  # for each test, on rows that were drawn afresh


class Sketch(Record):
    columns: tuple[str, ...] = Field(min_length=1)
    # A Bloom filter with one hash function, of the rows whose hash ends in `skipped_bits` zeros.
    marks: str
    skipped_bits: int = Field(ge=0, le=63)
    marked: Count
    repeated: Count  # of the marked rows, those that equal another
    # How many rows fall in each, by a hash of their values and class.
    buckets: tuple[Count, ...] = Field(min_length=BUCKETS, max_length=BUCKETS)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not base64.b64decode(self.marks, validate=True):
            raise ValueError("marks is empty")
        if not self.repeated <= self.marked <= sum(self.buckets):
            raise ValueError("it counts more rows than it has")
        return self

    @classmethod
    def of(cls, columns: Sequence[str], hashes: Hashes, labels: IntArray) -> Self:
        distinct, copies = np.unique(hashes, return_counts=True)
        skipped_bits = ((len(distinct) - 1) // MOST_MARKED).bit_length()
        chosen = distinct % 2**skipped_bits == 0
        marks = np.zeros(8 * max(int(chosen.sum()), 1), np.bool_)
        marks[(distinct[chosen] >> 32) % len(marks)] = True
        return cls(
            columns=tuple(columns),
            marks=base64.b64encode(np.packbits(marks).data).decode(),
            skipped_bits=skipped_bits,
            marked=int(copies[chosen].sum()),
            repeated=int(copies[chosen & (copies > 1)].sum()),
            buckets=tuple(_bucket_counts(hashes, labels).tolist()),
        )

    def recognises(self, hashes: Hashes, labels: IntArray) -> bool:
        """Whether these rows are more like the training rows than fresh ones would be."""
        return self._too_many_marked(hashes) or self._too_alike(_bucket_counts(hashes, labels))

    def finds_copies(self, hashes: Hashes) -> bool:
        """Whether these rows repeat each other far more than training's did.

        The share of rows that repeat grows at most in proportion to the table.
        """
        copies = self._chosen(hashes)[1]
        rows, repeated = int(copies.sum()), int(copies[copies > 1].sum())
        usual = self._repeating() * max(1.0, rows / max(self.marked, 1))
        return repeated > max(10, (usual + 0.2) * rows)

    def _chosen(self, hashes: Hashes) -> tuple[Hashes, IntArray]:
        """The distinct hashes of the kind that is marked, and the rows with each."""
        return np.unique(hashes[hashes & 2**self.skipped_bits - 1 == 0], return_counts=True)

    def _repeating(self) -> float:
        """An upper bound on the share of rows that equal another, in a table like training's."""
        return highest_rate(self.marked, self.repeated, 0.05)

    def _too_many_marked(self, hashes: Hashes) -> bool:
        """A fresh row equals a training row about as often as those equal each other."""
        marks = np.unpackbits(np.frombuffer(base64.b64decode(self.marks), np.uint8))
        asked = self._chosen(hashes)[0]
        unmarked = len(asked) - int(marks[(asked >> 32) % len(marks)].sum())
        most_unmarked = highest_rate(len(asked), unmarked, FALSE_ALARM)
        return bool(most_unmarked < (1 - self._repeating()) * (1 - marks.mean()))

    def _too_alike(self, counts: IntArray) -> bool:
        """Where rows repeat anyway, a copy shows in counts that agree better than chance allows.

        This is the lower tail of Pearson's test of homogeneity. The 1/12, the variance of
        rounding to a whole count, keeps a few rows from agreeing too well.
        """
        table = np.array([self.buckets, counts], np.float64)
        table = table[:, table.sum(axis=0) > 0]
        expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
        statistic = (((table - expected) ** 2 + 1 / 12) / expected).sum()
        return bool(table.shape[1] > 1 and chdtr(table.shape[1] - 1, statistic) < FALSE_ALARM)


def row_hashes(rows: RawRows, columns: Sequence[str]) -> Hashes:
    """Numbers count to about seven digits, since saving a table again can change the last ones."""
    hashes = np.zeros(len(rows), np.uint64)
    for name in columns:
        values = rows.column(name)
        bits = np.where(np.isnan(values), np.inf, values).view(np.uint64)
        hashes = _mixed(hashes + ((bits + 2**28) >> 29))
    return hashes


def _bucket_counts(hashes: Hashes, labels: IntArray) -> IntArray:
    buckets = _mixed(hashes + labels.astype(np.uint64)) & BUCKETS - 1
    return np.bincount(buckets.astype(np.int64), minlength=BUCKETS)


def _mixed(z: Hashes) -> Hashes:
    """One step of SplitMix64."""
    z = z + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(z ^ (z >> 31), np.uint64)
