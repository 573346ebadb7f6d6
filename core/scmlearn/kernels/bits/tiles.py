"""Count the 1s of many columns under many masks, in one pass over the memory.

TILE columns at a time are turned into tile[word, column], which stays in the cache. Counting under
a mask is then an AND and a population count along each of its lines, several columns to a vector.
"""

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.bits import Bits
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.machine import ones_in, prefetch

TILE = 128
_AHEAD = 24  # columns between asking for memory and using it
_LINE = 8  # words in a cache line


@helper
def fill_tile(words: Bits, columns: IntArray, first: int, tile: Bits) -> int:
    """Take up to TILE of the listed columns from `first` on, and return how many."""
    count, length = min(TILE, len(columns) - first), words.shape[1]
    for i in range(count):
        later = columns[min(first + i + _AHEAD, len(columns) - 1)] * length
        for word in range(0, length + _LINE - 1, _LINE):
            prefetch(words, later + min(word, length - 1))
        column = np.uint64(columns[first + i])
        for word in range(length):
            tile[word, i] = words[column, word]
    return count


@helper
def count_tile(tile: Bits, mask: Bits, ones: IntArray) -> None:
    """ones[column] of the tile, in the mask's rows."""
    for i in range(TILE):
        ones[i] = 0
    for word in range(len(mask)):
        rows = mask[word]
        if rows:
            for i in range(TILE):
                ones[i] += ones_in(tile[word, i] & rows)


@compiled
def count_ones(words: Bits, columns: IntArray, masks: Bits, ones: IntArray) -> None:
    """Fill ones[mask, listed column]."""
    tile, counted = np.zeros((words.shape[1], TILE), np.uint64), np.empty(TILE, np.int64)
    for first in range(0, len(columns), TILE):
        count = fill_tile(words, columns, first, tile)
        for mask in range(len(masks)):
            count_tile(tile, masks[mask], counted)
            for i in range(count):
                ones[mask, first + i] = counted[i]
