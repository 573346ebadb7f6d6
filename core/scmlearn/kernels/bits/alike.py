"""Find the columns that split some rows alike: those that are equal there, or opposite.

A column is compared by its pattern: its bits in those rows, inverted if the first row has a 1.
"""

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.bits import Bits
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.machine import prefetch

_BATCH = 32  # columns whose slots are asked for together
_ZERO, _ONE, _HALF, _LOW = np.uint64(0), np.uint64(1), np.uint64(32), np.uint64(2**32 - 1)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio


@helper
def _inversion(words: Bits, column: int, place: int) -> np.uint64:
    """All 1s if the column has a 1 in that place, and otherwise 0."""
    return np.uint64(_ZERO - (words[column, place >> 6] >> np.uint64(place & 63) & _ONE))


@helper
def _alike(words: Bits, rows: Bits, place: int, column: int, other: int) -> bool:
    inversion = _inversion(words, column, place) ^ _inversion(words, other, place)
    word = 0
    while (
        word < len(rows) and not (words[column, word] ^ words[other, word] ^ inversion) & rows[word]
    ):
        word += 1
    return word == len(rows)


@helper
def _pattern_hash(words: Bits, rows: Bits, place: int, column: int) -> np.uint64:
    """0 for a constant column, and for no other."""
    inversion, state, seen, factor = _inversion(words, column, place), _ZERO, _ZERO, _SPREAD
    for word in range(len(rows)):
        bits = (words[column, word] ^ inversion) & rows[word]
        seen |= bits
        mixed = (bits ^ bits >> _HALF) * factor
        state += mixed ^ mixed >> np.uint64(29)
        factor += _SPREAD + _SPREAD
    return state * _SPREAD | _ONE if seen else _ZERO


@compiled
def mark_distinct(words: Bits, hashes: Bits, rows: Bits, place: int, kept: BoolArray) -> None:
    """Of each set of alike columns that vary in `rows`, keep the one whose name hashes lowest.

    `place` is one of the rows. A slot of the hash table holds 32 bits of a pattern's hash above its
    column's number plus 1. Equal hashes are never trusted: the bits are compared.
    """
    size = np.uint64(len(words) + len(words) // 2 + 1)
    table, batch = np.zeros(size, np.uint64), np.empty(_BATCH, np.uint64)
    for first in range(0, len(words), _BATCH):
        count = min(_BATCH, len(words) - first)
        for i in range(count):
            batch[i] = _pattern_hash(words, rows, place, first + i)
            prefetch(table, (batch[i] >> _HALF) * size >> _HALF)
        for i in range(count):
            if not batch[i]:
                continue
            column, tag, slot = first + i, batch[i] << _HALF, (batch[i] >> _HALF) * size >> _HALF
            rival = -1
            while table[slot]:
                other = int(np.int64(table[slot] & _LOW)) - 1
                if table[slot] & ~_LOW == tag and _alike(words, rows, place, column, other):
                    rival = other
                    break
                slot = slot + _ONE if slot + _ONE < size else _ZERO
            if rival < 0 or hashes[column] < hashes[rival]:
                table[slot], kept[column] = tag | np.uint64(column + 1), True
                if rival >= 0:
                    kept[rival] = False


@compiled
def mark_alike(words: Bits, rows: Bits, place: int, column: int, signs: IntArray) -> None:
    """Set signs[other] to 1 if it equals the column in `rows`, and to −1 if it is opposite."""
    for other in range(len(words)):
        if _alike(words, rows, place, column, other):
            same = _inversion(words, column, place) == _inversion(words, other, place)
            signs[other] = 1 if same else -1
