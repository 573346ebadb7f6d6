"""The best question for each of some leaves of a tree, in one pass over the columns."""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.data.bits import Bits
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.bits.tiles import TILE, count_tile, fill_tile

# A leaf's best question so far. Before there is one, `column` is −1 and `cost` the cost to beat.
QUESTION = np.dtype([("cost", "i8"), ("column", "i8")])


class Leaves(NamedTuple):
    masks: Bits  # [leaf, class, word]
    counts: IntArray  # [leaf, class]
    entropy: IntArray  # n ln n for each count n, in whole units
    error_cost: int


@compiled
def best_questions(
    words: Bits, hashes: Bits, columns: IntArray, leaves: Leaves, best: Array
) -> None:
    """Improve best[leaf]. Ties go to the lowest hash."""
    tile = np.zeros((words.shape[1], TILE), np.uint64)
    ones = np.empty((leaves.counts.shape[1], TILE), np.int64)
    for first in range(0, len(columns), TILE):
        count = fill_tile(words, columns, first, tile)
        for leaf in range(len(best)):
            question, counts = best[leaf], leaves.counts[leaf]
            for label in range(len(counts)):
                count_tile(tile, leaves.masks[leaf, label], ones[label])
            for i in range(count):
                cost, column = _cost(ones, i, counts, leaves.entropy, leaves.error_cost), first + i
                if cost < question.cost or (
                    cost == question.cost
                    and question.column >= 0
                    and hashes[columns[column]] < hashes[question.column]
                ):
                    question.cost, question.column = cost, columns[column]


@helper
def _cost(ones: IntArray, i: int, counts: IntArray, entropy: IntArray, error_cost: int) -> int:
    """The log loss and the errors of the two leaves that the tile's column i would make."""
    yes = no = most_yes = most_no = loss = 0
    for label in range(len(counts)):
        said, unsaid = ones[label, i], counts[label] - ones[label, i]
        yes, no = yes + said, no + unsaid
        most_yes, most_no = max(most_yes, said), max(most_no, unsaid)
        loss -= entropy[np.uint64(said)] + entropy[np.uint64(unsaid)]
    loss += entropy[np.uint64(yes)] + entropy[np.uint64(no)]
    return int(loss + error_cost * (yes - most_yes + no - most_no))
