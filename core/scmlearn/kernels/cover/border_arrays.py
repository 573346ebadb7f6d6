"""Lay out the arrays that `borders` works in, and run it."""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, BoolArray, FloatArray, IntArray
from scmlearn.basics.memory import recycled
from scmlearn.kernels.cover import borders
from scmlearn.kernels.cover.binning import bin_by_rank
from scmlearn.kernels.cover.distances import Space, as_blocks, to_all_blocks
from scmlearn.kernels.cover.tallies import count_all_rows
from scmlearn.kernels.cover.workspace import as_words, empty_tallies, tiled

ROWS_FOR_SPREAD = 64


class Request(NamedTuple):
    """The paths to grow: one for each class to cover and each penalty."""

    negative: IntArray
    penalties: FloatArray
    depth: int
    room: int  # for sorted rows; at least those of one centre


def grow_paths(
    space: Space, centers: IntArray, y: BoolArray, groups: BoolArray, request: Request
) -> tuple[IntArray, IntArray]:
    """rules[kind, p, v], each a centre and its border, and newly_covered[kind, p, v, group].

    y labels the training rows, which come first. Groups 0 and 1 of groups[group, row] are those.
    """
    level = min(max(len(y).bit_length() - 5, 1), 7)  # a few rows for each bin, in up to 256 bins
    bins, tiles = _bins(space, centers, 2 << level), tiled(y[None, centers])
    tallies = empty_tallies(bins, y, len(tiles), np.array([level]), level, np.int32)
    count_all_rows(tallies, bins, tiles, 2 << level)
    labels = y[centers[tiles[:, 0]]].astype(np.int64)
    offer = borders.Offer(space, bins, centers, tiles, labels, as_words(groups))
    orders = borders.Orders(
        entries=np.empty(request.room, np.int32),
        starts=np.full((len(centers), 2 << level), borders.UNSORTED),
        used=np.zeros(1, np.int64),
        distances=np.empty(len(y)),
    )
    scratch = borders.Scratch(
        alive=np.empty_like(offer.groups[0]),
        state=np.empty(len(y), np.uint8),
        ceilings=np.empty(tiles.shape),
        tops=np.empty(LANES),
        limits=np.empty(tiles.shape, np.int32),
    )
    axes = (len(request.negative), len(request.penalties), request.depth)
    rules, newly_covered = np.full((*axes, 2), -1), np.zeros((*axes, len(groups)), np.int32)
    borders.greedy_paths(
        offer, request.negative, request.penalties, tallies, orders, scratch, rules, newly_covered
    )
    return rules, newly_covered


def _bins(space: Space, centers: IntArray, steps: int) -> Array:
    """bins[centre, row]. A few rows show where a centre's distances lie, which only speed feels."""
    some = np.linspace(0, len(space.x) - 1, ROWS_FOR_SPREAD).astype(np.int64)
    few = space._replace(blocks=as_blocks(space.x[some]))
    distances = np.empty((len(centers), ROWS_FOR_SPREAD))
    to_all_blocks(few, centers, distances)
    rising, tenth = np.sort(distances), ROWS_FOR_SPREAD // 10
    middle, spread = rising[:, ROWS_FOR_SPREAD // 2].copy(), rising[:, -tenth] - rising[:, tenth]
    bins = recycled("bins", (len(centers), len(space.blocks) * LANES), np.uint8)
    bin_by_rank(space, centers, middle, np.where(spread > 1e-100, spread, 1.0), steps, bins)
    return bins
