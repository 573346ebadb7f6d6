"""Grow the greedy covers of many paths side by side, with one pass over the columns for a step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.learners.cover.family import to_cover
from scmlearn.learners.wide.patterns import Patterns

if TYPE_CHECKING:
    from scmlearn.kernels.bits.covering import Tiles


@dataclass(frozen=True)
class BitRules:
    """Rule [path, step] covers the rows where that column has that value."""

    column: IntArray  # −1 once the path has stopped
    value: IntArray


def grow_covers(
    patterns: Patterns, y: BoolArray, kinds: Sequence[str], penalties: Sequence[float], steps: int
) -> BitRules:
    """There is a path for each kind and penalty, the penalty changing fastest."""
    negative = np.repeat([to_cover(y, kind) for kind in kinds], len(penalties), axis=0)
    negative_class = np.repeat([int(kind == "disjunction") for kind in kinds], len(penalties))
    p = np.tile(np.asarray(penalties, np.float64), len(kinds))
    search = CoverSearch(patterns, sorted_tiles(patterns, y), negative, negative_class, p)
    rules = BitRules(np.full((len(p), steps), -1), np.zeros((len(p), steps), np.int64))
    left, going = np.ones_like(negative), np.arange(len(p))
    for step in range(steps):
        going = going[(left[going] & negative[going]).any(axis=1)]
        if not len(going):
            break
        best = search.step(going, left[going])
        going, best = going[best["column"] >= 0], best[best["column"] >= 0]
        rules.column[going, step], rules.value[going, step] = best["column"], best["value"]
        left[going] &= patterns.rows.unpacked(best["column"]) != best["value"][:, None]
    return rules


@dataclass(frozen=True)
class CoverSearch:
    patterns: Patterns
    tiles: "Tiles"
    negative: BoolArray  # [path, row]
    negative_class: IntArray
    p: FloatArray

    def step(self, paths: IntArray, left: BoolArray) -> Array:
        """The best rule of each of these paths, which have the rows left[path, row] uncovered."""
        from scmlearn.kernels.bits.covering import RULE, Paths, best_rules

        negative = self.negative[paths]
        sides = np.stack([left & negative, left & ~negative], axis=1)
        masks, counts = self.patterns.rows.mask(sides), sides.sum(axis=2)
        states: dict[bytes, int] = {}
        state = np.array([states.setdefault(mask.tobytes(), len(states)) for mask in masks])
        # An infinite penalty is a large one, under which a rule must be worth at least 1.
        strict = np.isinf(self.p[paths])
        unsorted = Paths(
            state=state,
            p=np.where(strict, left.shape[1], self.p[paths]),
            negative_class=self.negative_class[paths],
            negatives=counts[:, 0],
            positives=counts[:, 1],
            spent=(~negative).sum(axis=1) - counts[:, 1],
            masks=masks,
        )
        order, best = np.argsort(state), np.zeros(len(paths), RULE)
        best["column"], best["utility"] = -1, np.where(strict[order], 1, -np.inf)
        together = Paths._make(field[order] for field in unsorted)
        best_rules(self.patterns.words, self.patterns.hashes, self.tiles, together, best)
        return best[np.argsort(order)]


def sorted_tiles(patterns: Patterns, y: BoolArray) -> "Tiles":
    """Columns with like counts share a tile. The order changes the time taken, and nothing else."""
    from scmlearn.kernels.bits.covering import Tiles
    from scmlearn.kernels.bits.tiles import TILE

    ones, totals = patterns.count_ones(np.array([~y, y])), np.bincount(y, minlength=2)
    # Sorting numbers that end in their own position is far quicker than argsort.
    keys, coarse = np.zeros(ones.shape[1], np.int64), max(len(y).bit_length() - 15, 0)
    for counts, bits in zip(ones, (15, 32), strict=True):
        keys |= counts >> coarse
        keys <<= bits
    keys |= np.arange(len(keys), dtype=np.int32)
    keys.sort()
    keys &= 2**32 - 1
    ones, starts = ones.take(keys, axis=1), np.arange(0, len(keys), TILE)
    high, low = (f.reduceat(ones, starts, axis=1).T for f in (np.maximum, np.minimum))
    shares = high / np.maximum(totals, 1)
    return Tiles(
        columns=patterns.columns[keys],
        order=np.argsort(-np.abs(shares[:, 0] - shares[:, 1]), kind="stable"),
        most=np.ascontiguousarray(np.stack([totals - low, high], axis=2)),
        fewest=np.ascontiguousarray(np.stack([totals - high, low], axis=2)),
    )
