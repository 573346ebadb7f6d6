"""Tallies: for each probe and class, a histogram of a set of training rows.

A tally moves to another set of rows by their difference, at a cost of that many rows × probes. So a
search keeps a few, and starts from whichever is nearest to the rows that it wants. Each has a
grain, which is a position in the falling list of levels, and can serve that grain or a coarser one.

A set of rows is words of 32 bits. Only the bins that `Tallies.occupied` lists are kept right.
"""

from typing import NamedTuple

from scmlearn.basics.arrays import LANES, Array, BoolArray, IntArray
from scmlearn.kernels import compiled_in_place, helper, inlined
from scmlearn.kernels.cover.binning import transpose
from scmlearn.kernels.cover.counting import (
    AT_ONCE,
    FEW_BINS,
    Batch,
    clear,
    coarsen,
    copy,
    count_rows,
)
from scmlearn.kernels.cover.lanes import (
    as_bits,
    count_bits,
    count_each,
    load,
    lowest_bit,
    store,
)

# Grain g owns tally 2g + ROOT, for a path's first search, and 2g + START, for its next. Its later
# searches use the last tally, NOW, which receives a copy of each START.
ROOT, START, NOW = range(3)
NOTHING = -1  # in place of a tally
OUT, IN = range(2)
COPY_COST = 12  # of one bin, in comparisons of a row with a bin
PIECE = 1024  # rows, whose bins stay in the cache from one tile to the next


class Tallies(NamedTuple):
    by_row: Array  # [row, 32·tile + lane]: the training rows' finest bins
    shifts: IntArray  # [grain]: the bits to drop from those
    classes: IntArray  # [class, word]: the training rows
    occupied: IntArray  # [grain, position]: the first bin, the last, and those that hold a row
    sizes: IntArray  # [grain]: how many of those there are
    counts: Array  # [tile, class, starts[tally] + 32·bin + lane]
    starts: IntArray  # [tally]
    held: IntArray  # [tally, word]: the rows that it counts, once its moves are made
    moves: Array  # [OUT or IN, class, position]: rows, for the tally that was last aimed
    listed: IntArray  # [OUT or IN, class]: how many moves there are
    made: IntArray  # [tile, OUT or IN, class]: how many of them it has had
    begun: BoolArray  # [tile]: whether it has been copied from the source
    spare: Array


class Route(NamedTuple):
    """How a tally gets to the rows that it is aimed at."""

    source: int  # it starts as a copy of this one, which may be itself or NOTHING
    target: int
    grain: int
    afresh: bool  # if so, every tile must be brought before the next `aim`


@helper
def count_common(one: IntArray, other: IntArray) -> int:
    total = 0
    for word in range(len(one)):
        total += count_bits(one[word] & other[word])
    return total


@helper
def cover(alive: IntArray, word: int, rows: int, groups: IntArray, newly_covered: IntArray) -> None:
    """Take these rows out of one word of the alive ones, and count them in each group."""
    covered = alive[word] & rows
    alive[word] ^= covered
    if covered:
        for group in range(len(groups)):
            newly_covered[group] += count_bits(covered & groups[group, word])


@helper
def aim(tallies: Tallies, alive: IntArray, grain: int, which: int) -> Route:
    """List the moves that take a grain's ROOT or START tally, or NOW, to the alive rows."""
    target = len(tallies.held) - 1 if which == NOW else 2 * grain + which
    source = _nearest(tallies.held, tallies.classes, tallies.sizes, alive, target, grain)
    afresh = which != NOW or source == NOTHING
    if afresh:  # otherwise the moves that some tiles still lack are kept
        tallies.listed[:], tallies.made[:], tallies.begun[:] = 0, 0, False
    list_moves(tallies.held, source, alive, tallies.classes, tallies.moves, tallies.listed)
    for word in range(len(alive)):
        tallies.held[target, word] = alive[word]
        if which == START:
            tallies.held[-1, word] = alive[word]
    return Route(source, target, grain, afresh)


@helper
def _nearest(
    held: IntArray, classes: IntArray, sizes: IntArray, alive: IntArray, target: int, grain: int
) -> int:
    """The cheapest source. NOW may continue, and another tally may copy any that is before it."""
    per_row = min(sizes[grain], FEW_BINS) + 8
    wanted = count_common(alive, classes[0]) + count_common(alive, classes[1])
    best, lowest = NOTHING, wanted * per_row
    for tally in range(target if target == len(held) - 1 else 0, target + 1):
        changed = 0
        for word in range(len(alive)):
            training = classes[0, word] | classes[1, word]
            changed += count_bits((held[tally, word] ^ alive[word]) & training)
        cost = changed * per_row + (0 if tally == target else COPY_COST * sizes[tally // 2])
        if cost < lowest:
            best, lowest = tally, cost
    return best


@helper
def list_moves(
    held: IntArray, source: int, alive: IntArray, classes: IntArray, moves: Array, listed: IntArray
) -> None:
    for way in range(2):
        for label in range(2):
            length, listing = listed[way, label], moves[way, label]
            for word in range(len(alive)):
                had = 0 if source == NOTHING else held[source, word]
                rows = (alive[word] & ~had) if way == IN else (had & ~alive[word])
                rows &= classes[label, word]
                while rows:
                    listing[length] = word * LANES + lowest_bit(rows)
                    rows &= rows - 1
                    length += 1
            listed[way, label] = length


@inlined
def histogram(tallies: Tallies, tally: int, tile: int, label: int) -> Array:
    return tallies.counts[tile, label, tallies.starts[tally] :]


@helper
def bring(tallies: Tallies, route: Route, tile: int) -> None:
    """Bring a tile of a tally to the rows that it is aimed at.

    If it lacks more rows than the cache holds, all the tiles take turns with each piece of them.
    """
    lacking = 1
    for way in range(2):
        for label in range(2):
            lacking = max(lacking, tallies.listed[way, label] - tallies.made[tile, way, label])
    tiles = range(len(tallies.counts)) if lacking > PIECE else range(tile, tile + 1)
    for _ in range(0, lacking, PIECE):
        for i in tiles:
            _move_piece(tallies, route, i)
    if route.target % 2 == START:
        for label in range(2):
            counts = histogram(tallies, route.target, tile, label)
            copy(counts, _occupied(tallies, route.grain), histogram(tallies, -1, tile, label))


@helper
def _move_piece(tallies: Tallies, route: Route, tile: int) -> None:
    shift, bins = tallies.shifts[route.grain], _occupied(tallies, route.grain)
    for label in range(2):
        counts = histogram(tallies, route.target, tile, label)
        if not tallies.begun[tile] and route.source != route.target:
            _begin(tallies, route, tile, label)
        for way in range(2):
            made = tallies.made[tile, way, label]
            tallies.made[tile, way, label] = end = min(made + PIECE, tallies.listed[way, label])
            for first in range(made, end, AT_ONCE):
                rows = tallies.moves[way, label, first : min(first + AT_ONCE, end)]
                batch = Batch(tallies.by_row, tile, rows, 1 if way == IN else -1)
                count_rows(counts, batch, shift, bins, tallies.spare)
    tallies.begun[tile] = True


@helper
def _begin(tallies: Tallies, route: Route, tile: int, label: int) -> None:
    counts, finer = histogram(tallies, route.target, tile, label), route.source // 2
    if route.source == NOTHING:
        clear(counts, _occupied(tallies, route.grain))
    else:
        shift = tallies.shifts[route.grain] - tallies.shifts[finer]
        source = histogram(tallies, route.source, tile, label)
        coarsen(source, _occupied(tallies, finer), shift, counts)


@inlined
def _occupied(tallies: Tallies, grain: int) -> IntArray:
    return tallies.occupied[grain, : tallies.sizes[grain]]


@compiled_in_place
def count_all_rows(tallies: Tallies, by_probe: Array, probes: IntArray, bins: int) -> None:
    """Take in by_probe[probes[tile, lane], row], whose rows are in whole words.

    Fill the first tally, of this many bins, empty the others, and list the occupied bins.
    """
    counts, m, spare = tallies.counts, tallies.moves.shape[2], tallies.spare
    for first in range(0, m, PIECE):
        for tile in range(len(counts)):
            for index in range(0 if first else bins):
                store(counts[tile, 0], index, 0)
                store(counts[tile, 1], index, 0)
            for start in range(first, min(first + PIECE, m), LANES):
                transpose(by_probe, probes[tile], start // LANES, spare)
                for i in range(LANES):
                    store(spare, i, load(spare, LANES + i) >> tallies.shifts[0])
                for i in range(min(m - start, LANES)):
                    store(tallies.by_row[start + i], tile, load(spare, LANES + i))
                    label = tallies.classes[1, start // LANES] >> i & 1
                    count_each(counts[tile, label], spare[i], 1)
    tallies.held[:], tallies.sizes[:], tallies.occupied[:, 0] = 0, 1, 0
    tallies.held[ROOT] = -1
    for index in range(1, bins):
        if index == bins - 1 or _holds_a_row(counts, index):
            for grain, occupied in enumerate(tallies.occupied):
                coarse = index >> (tallies.shifts[grain] - tallies.shifts[0])
                if coarse > occupied[tallies.sizes[grain] - 1]:
                    occupied[tallies.sizes[grain]] = coarse
                    tallies.sizes[grain] += 1


@helper
def _holds_a_row(counts: Array, index: int) -> bool:
    for tile in range(len(counts)):
        if as_bits(load(counts[tile, 0], index) + load(counts[tile, 1], index) > 0):
            return True
    return False
