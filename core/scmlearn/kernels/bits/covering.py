"""One greedy step of many covers at once, in one pass over the columns.

A rule covers the rows where a column has a given value. Paths that have the same rows left share
one count of a tile. And most tiles are never read: a rule covers no more negatives than it did at
the start, and no fewer positives than it did then less those that its path has covered since. So
the columns are sorted by their first counts, and each tile's extremes bound its utility.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.data.bits import Bits
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.tiles import TILE, count_tile, fill_tile

# A path's best rule so far. Before there is one, `column` is −1 and `utility` the least to accept.
RULE = np.dtype([("utility", "f8"), ("positives", "i8"), ("column", "i8"), ("value", "i8")])


class Tiles(NamedTuple):
    columns: IntArray  # TILE after TILE
    order: IntArray  # the tiles, likeliest first
    most: IntArray  # [tile, class, value]: the most rows that one of its rules covers at the start
    fewest: IntArray


class Paths(NamedTuple):
    """Those with the same rows left are neighbours, and have the same `state`."""

    state: IntArray
    p: FloatArray  # finite
    negative_class: IntArray  # the class to cover
    negatives: IntArray  # how many are left
    positives: IntArray
    spent: IntArray  # how many positives are covered
    masks: Bits  # [path, 0 for the negatives left or 1 for the positives, word]


@compiled
def best_rules(words: Bits, hashes: Bits, tiles: Tiles, paths: Paths, best: Array) -> None:
    """Improve best[path]. Ties go to fewer positives, then to the lowest hash, then to value 0."""
    tile, ones = np.zeros((words.shape[1], TILE), np.uint64), np.empty((2, TILE), np.int64)
    for number in tiles.order:
        count, counted_state = 0, -1
        for path in range(len(best)):
            rule, p, own = best[path], paths.p[path], paths.negative_class[path]
            negatives, positives, hope = paths.negatives[path], paths.positives[path], -np.inf
            for value in range(2):
                q = min(tiles.most[number, own, value], negatives)
                r = max(tiles.fewest[number, 1 - own, value] - paths.spent[path], 0)
                hope = max(hope, q - p * r)
            if hope < rule.utility:
                continue
            count = count or fill_tile(words, tiles.columns, number * TILE, tile)
            if counted_state != paths.state[path]:
                counted_state = paths.state[path]
                for side in range(2):
                    count_tile(tile, paths.masks[path, side], ones[side])
            if _any_reaches(ones, negatives, positives, p, rule.utility):
                for i in range(count):
                    column = tiles.columns[number * TILE + i]
                    for value in range(2):
                        q = ones[0, i] if value else negatives - ones[0, i]
                        r = ones[1, i] if value else positives - ones[1, i]
                        if q and _beats(q - p * r, r, hashes, column, rule):
                            rule.utility, rule.positives = q - p * r, r
                            rule.column, rule.value = column, value


@helper
def _any_reaches(ones: IntArray, negatives: int, positives: int, p: float, utility: float) -> bool:
    """A quick look, in vectors, at whether the tile has a rule that is as good."""
    found = 0
    for i in range(TILE):
        # Only 32-bit numbers can be made floats in a vector.
        q, r = float(np.int32(ones[0, i])), float(np.int32(ones[1, i]))
        found += (q > 0) & (q - p * r >= utility)
        q, r = negatives - q, positives - r
        found += (q > 0) & (q - p * r >= utility)
    return found > 0


@helper
def _beats(utility: float, positives: int, hashes: Bits, column: int, rule: np.record) -> bool:
    if utility != rule.utility:
        return bool(utility > rule.utility)
    if rule.column < 0 or positives != rule.positives:
        return bool(rule.column < 0 or positives < rule.positives)
    return bool(hashes[column] < hashes[rule.column])
