"""The compiled twin of `scmlearn.data.distances`, for one pair of rows or for 32 at a time."""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper
from scmlearn.kernels.cover.lanes import Lanes, filled, load, store

L2, L1, LINF = range(3)
METRICS = {"l2": L2, "l1": L1, "linf": LINF}
CACHED_VALUES = 3072  # that stay in the nearest cache while every centre is compared with them


class Space(NamedTuple):
    """Scaled rows, and how their distances are measured."""

    x: FloatArray  # [row, column]
    blocks: FloatArray  # [row // 32, column, row % 32], padded with zeros
    categorical: BoolArray
    metric: int
    plain: bool  # whether the metric is l2 and every column is numeric


def space_of(x: FloatArray, categorical: BoolArray, metric: str) -> Space:
    plain = metric == "l2" and not categorical.any()
    return Space(np.ascontiguousarray(x), as_blocks(x), categorical, METRICS[metric], plain)


def as_blocks(x: FloatArray) -> FloatArray:
    whole, rest = divmod(len(x), LANES)
    blocks = np.zeros((whole + (rest > 0), x.shape[1], LANES))
    blocks[:whole] = x[: whole * LANES].reshape(whole, LANES, x.shape[1]).swapaxes(1, 2)
    blocks[whole:, :, :rest] = x[whole * LANES :].T
    return blocks


@helper
def blocks_at_once(space: Space) -> int:
    return max(CACHED_VALUES // (LANES * max(len(space.categorical), 1)), 4)


@helper
def _with_gap(total: Lanes, difference: Lanes, is_text: bool, metric: int) -> Lanes:
    if is_text:
        difference = min(np.ceil(abs(difference)), 1.0)
    if metric == L2:
        return total + difference * difference
    return total + abs(difference) if metric == L1 else max(total, abs(difference))


@helper
def sums_to_block(space: Space, center: int, block: int) -> Lanes:
    """The distances from one row to the 32 of a block, before any root is taken."""
    at, columns = space.x[center], space.blocks[block]
    total = filled(at, 0.0)
    if space.plain:  # the usual case, with no branch in its loop
        for j in range(len(at)):
            total = _with_gap(total, filled(at, at[j]) - load(columns, j), False, L2)
    else:
        for j in range(len(at)):
            total = _with_gap(total, load(columns, j) - at[j], space.categorical[j], space.metric)
    return total


@helper
def rooted(total: Lanes, metric: int) -> Lanes:
    return np.sqrt(total) if metric == L2 else total


@helper
def to_block(space: Space, center: int, block: int) -> Lanes:
    return rooted(sums_to_block(space, center, block), space.metric)


@helper
def between(space: Space, center: int, row: int) -> float:
    at, values, total = space.x[center], space.x[row], 0.0
    for j in range(len(at)):
        total = _with_gap(total, values[j] - at[j], space.categorical[j], space.metric)
    return rooted(total, space.metric)  # type: ignore[no-any-return]


@compiled_in_place
def to_all_blocks(space: Space, centers: IntArray, distances: FloatArray) -> None:
    """Fill distances[centre, row], which has room for whole blocks."""
    for i, center in enumerate(centers):
        for block in range(len(space.blocks)):
            store(distances[i], block, to_block(space, center, block))
