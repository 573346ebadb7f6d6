"""Rows in the user's own units, as one matrix of numbers.

A category is coded by a hash of its text. That is a fixed function of the text alone, so codes need
no fitted vocabulary and agree between files. A missing number is NaN; a missing category is "".
Nearly all work reads a column at a time, so each column lies in one piece of memory.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, Column, FloatArray, IntArray, Value, Words

FNV_START, FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
_GLANCE = 100  # rows, in which most columns are seen to vary


def category_code(text: str) -> float:
    """52 bits of the text's hash, which a float holds exactly."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()
    return float(int.from_bytes(digest) >> 4)


def name_hash(name: str) -> int:
    """The 64-bit FNV-1a hash of a column's name. It settles ties where their order may not."""
    state = FNV_START
    for byte in name.encode(errors="surrogatepass"):
        state = (state ^ byte) * FNV_PRIME % 2**64
    return state


@dataclass(frozen=True)
class RawRows:
    names: tuple[str, ...]
    categorical: tuple[bool, ...]
    values: FloatArray  # [row, column]. It may be shared, so it is never changed.
    texts: Mapping[float, str]  # each category code's text

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asfortranarray(self.values))

    @classmethod
    def from_columns(cls, columns: Mapping[str, Column]) -> Self:
        texts: dict[float, str] = {}
        numbers = []
        for column in columns.values():
            if isinstance(column, Words):
                words = (*column.words, "")
                codes = [category_code(word) for word in words]
                texts.update(zip(codes, words, strict=True))
                numbers.append(np.array(codes)[column.codes])
            else:
                numbers.append(np.asarray(column, np.float64))
        categorical = tuple(isinstance(column, Words) for column in columns.values())
        values = np.stack(numbers).T
        values += 0.0  # which turns −0.0 into 0.0, so that equal rows have equal bytes
        return cls(tuple(columns), categorical, values, texts)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return len(self.names)

    def column(self, name: str) -> FloatArray:
        return self.values[:, self.names.index(name)]

    def only(self, names: Sequence[str]) -> "RawRows":
        """These columns, in this order."""
        if tuple(names) == self.names:
            return self
        position = {name: i for i, name in enumerate(self.names)}
        chosen = [position[name] for name in names]
        categorical = tuple(self.categorical[i] for i in chosen)
        return RawRows(tuple(names), categorical, self.values.T[chosen].T, self.texts)

    def varying(self) -> "RawRows":
        """Without the columns that are constant here, and the texts of categories that are not."""
        varies = _varies(self.values[:_GLANCE])
        varies[~varies] = _varies(self.values[:, ~varies])
        kept = self.only([self.names[i] for i in np.flatnonzero(varies)])
        codes = np.unique(kept.values[:, np.flatnonzero(kept.categorical)]).tolist()
        return replace(kept, texts={code: self.texts[code] for code in codes})

    def by_name_hash(self) -> "RawRows":
        """The columns in an order that owes nothing to the one that they came in."""
        return self.only(sorted(self.names, key=lambda name: (name_hash(name), name)))

    def take(self, rows: IntArray) -> "RawRows":
        if len(rows) == len(self) and np.array_equal(rows, np.arange(len(self))):
            return self
        return RawRows(self.names, self.categorical, self.values.T.take(rows, 1).T, self.texts)

    def followed_by(self, *others: "RawRows") -> "RawRows":
        values = np.concatenate([part.values for part in (self, *others)])
        texts = {code: text for part in (self, *others) for code, text in part.texts.items()}
        return RawRows(self.names, self.categorical, values, texts)

    def record(self, row: int) -> dict[str, Value]:
        """One row as a person would write it."""
        cells = zip(self.names, self.categorical, self.values[row].tolist(), strict=True)
        return {
            name: self.texts[value] if is_text else None if math.isnan(value) else value
            for name, is_text, value in cells
        }


def _varies(values: FloatArray) -> BoolArray:
    first = values[:1]
    return np.asarray(((values != first) & ~(np.isnan(values) & np.isnan(first))).any(axis=0))


def coded(values: Sequence[Value]) -> list[float]:
    """The inverse of `RawRows.record`."""
    return [
        category_code(v) if isinstance(v, str) else math.nan if v is None else v for v in values
    ]
