"""Greedy covers by balls whose radius is the distance to a border row, for `scm1`.

Each centre's rows are put in bins by distance, and tallied. A ball whose border is in some bin
covers at most the negatives up to the end of that bin, and at least the positives before it. Only
bins where that could win are sorted and walked, and all paths share those that have been sorted.

A centre's best utility can rise only by p for each positive that gets covered. So what is known of
it stays a ceiling, and a tile of the tally is brought up to date only when some ceiling could win.
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import LANES, Array, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper
from scmlearn.kernels.cover.binning import rows_below
from scmlearn.kernels.cover.distances import Space, between
from scmlearn.kernels.cover.lanes import as_bits, filled, load, lowest_bit, store, where
from scmlearn.kernels.cover.scoring import utility_of
from scmlearn.kernels.cover.tallies import (
    NOW,
    ROOT,
    Route,
    Tallies,
    aim,
    bring,
    count_common,
    cover,
    histogram,
)
from scmlearn.kernels.cover.walks import (
    COVERED,
    KEPT,
    NEGATIVE,
    NO_CHOICE,
    POSITIVE,
    RatedBall,
    put_in_order,
    walk,
)

SLACK = 1e-6  # far above rounding in a utility, so that a ceiling is never too low
VAST = 1e300  # stands in for ∞, which cannot be multiplied by 0
UNSORTED = -1


class Offer(NamedTuple):
    """The centres on offer, and the rows on which their balls are counted."""

    space: Space
    bins: Array  # [probe, row], with the training rows first, in whole blocks
    centers: IntArray  # [probe]: its row
    probes: IntArray  # [tile, lane], and −1 for padding
    labels: IntArray  # [tile]: the class of its centres
    groups: IntArray  # [group, word]


class Orders(NamedTuple):
    """The bins that have been sorted. They are all forgotten if there is no room for one more."""

    entries: Array
    starts: IntArray  # [probe, bin]: among the entries, or UNSORTED
    used: IntArray  # [0]: how many entries are in use
    distances: FloatArray  # room for those of one bin


class Scratch(NamedTuple):
    """The state of the path that is being grown."""

    alive: IntArray  # [word]: the rows that are not covered
    state: Array  # [training row]
    ceilings: FloatArray  # [tile, lane]
    tops: FloatArray  # [lane]: the ceilings that the tally alone gives to the tile in hand
    limits: Array  # [tile, lane]: the `_depth` of the first positive of the compression set


class _Turn(NamedTuple):
    """The path that is being grown."""

    negative: int  # the class to cover
    p: float
    last_bin: int


@compiled_in_place
def greedy_paths(
    offer: Offer,
    negative: IntArray,
    penalties: FloatArray,
    tallies: Tallies,
    orders: Orders,
    scratch: Scratch,
    rules: IntArray,
    newly_covered: IntArray,
) -> None:
    """Run one path for each class to cover and each penalty, once all the rows are tallied.

    rules[kind, p, v] receives a centre and its border, as rows; it keeps its −1 where a path has
    stopped. newly_covered[kind, p, v, group] counts what each covers.
    """
    for kind in range(len(negative)):
        for j, p in enumerate(penalties):
            turn = _Turn(negative[kind], p, orders.starts.shape[1] - 1)
            _start(offer, turn, tallies.classes[turn.negative], scratch)
            for v in range(rules.shape[2]):
                if not count_common(scratch.alive, tallies.classes[turn.negative]):
                    break
                route = aim(tallies, scratch.alive, 0, min(v, NOW))
                best, place = _best_ball(offer, turn, route, tallies, orders, scratch)
                if place < 0:
                    break
                rules[kind, j, v, 0], rules[kind, j, v, 1] = best.center, best.border
                _apply(offer, turn, best, place, scratch, newly_covered[kind, j, v])
                _keep(offer, turn, best.border, tallies, scratch)
                if scratch.state[best.center] == POSITIVE:
                    _keep(offer, turn, best.center, tallies, scratch)


@helper
def _start(offer: Offer, turn: _Turn, negatives: IntArray, scratch: Scratch) -> None:
    scratch.alive[:] = -1
    for row in range(len(scratch.state)):
        scratch.state[row] = NEGATIVE if negatives[row // LANES] >> row % LANES & 1 else POSITIVE
    for tile in range(len(offer.probes)):
        unknown = filled(scratch.ceilings, np.inf)
        store(scratch.ceilings, tile, where(load(offer.probes, tile) >= 0, unknown, -np.inf))
        store(scratch.limits, tile, turn.last_bin)


@helper
def _depth(index: int, inside: bool, last_bin: int) -> int:
    """A bin's position in the order in which a growing ball takes them."""
    return index if inside else last_bin - index


@helper
def _best_ball(
    offer: Offer, turn: _Turn, route: Route, tallies: Tallies, orders: Orders, scratch: Scratch
) -> tuple[RatedBall, int]:
    """The best ball, and its centre's 32·tile + lane, which is −1 if there is none."""
    best, winner, leader = NO_CHOICE, -1, _highest(scratch.ceilings) // LANES
    # The tile with the highest ceiling goes first, since it rules out most of the rest.
    for place in range(-1, len(offer.probes)):
        i = leader if place < 0 else place
        ceilings = scratch.ceilings[i]
        if place == leader or not (route.afresh or _hopeful(ceilings, best)):
            continue
        bring(tallies, route, i)
        lanes, inside = _hopeful(ceilings, best), offer.labels[i] == turn.negative
        occupied = tallies.occupied[0, : tallies.sizes[0]]
        tile = _Tile(
            histogram(tallies, route.target, i, turn.negative),
            histogram(tallies, route.target, i, 1 - turn.negative),
            occupied if inside else occupied[::-1],
            scratch.limits[i],
            inside,
        )
        if lanes:
            _bound(tile, turn, scratch.tops)
            store(ceilings, 0, min(load(ceilings, 0), load(scratch.tops, 0)))
        while lanes & _hopeful(ceilings, best):
            j = _highest_of(ceilings, lanes)
            lanes ^= 1 << j
            center = offer.centers[offer.probes[i, j]]
            if not inside and scratch.state[center] == COVERED:
                ceilings[j] = -np.inf
            else:
                best, ceilings[j] = _search(offer, turn, tile, i, j, tallies, orders, scratch, best)
                winner = i * LANES + j if best.center == center else winner
    return best, winner


class _Tile(NamedTuple):
    """32 centres of one class."""

    negatives: Array  # [32·bin + lane]
    positives: Array
    bins: IntArray  # those that are occupied, in the order in which a growing ball takes them
    limits: Array
    inside: bool


@helper
def _hopeful(ceilings: FloatArray, best: RatedBall) -> int:
    """The lanes that could beat `best`. One with a ceiling of −∞ has no ball."""
    lanes: int = as_bits(load(ceilings, 0) >= max(best.utility - SLACK, -VAST))
    return lanes


@helper
def _highest(ceilings: FloatArray) -> int:
    top, place = -np.inf, 0
    for tile in range(len(ceilings)):
        if as_bits(load(ceilings, tile) > top):
            j = _highest_of(ceilings[tile], (1 << LANES) - 1)
            top, place = ceilings[tile, j], tile * LANES + j
    return place


@helper
def _highest_of(ceilings: FloatArray, lanes: int) -> int:
    top: int = lowest_bit(lanes)
    while lanes:
        j = lowest_bit(lanes)
        top, lanes = j if ceilings[j] > ceilings[top] else top, lanes & (lanes - 1)
    return top


@helper
def _bound(tile: _Tile, turn: _Turn, tops: FloatArray) -> None:
    """For each lane, the highest ceiling of a bin that could hold its border."""
    q = r = filled(tile.negatives, 0)
    top, p = filled(tops, -np.inf), min(turn.p, VAST)
    for index in tile.bins:
        q, borders = q + load(tile.negatives, index), load(tile.positives, index)
        allowed = (borders > 0) & (
            load(tile.limits, 0) >= _depth(index, tile.inside, turn.last_bin)
        )
        top = where(allowed, max(top, filled(top, q) - filled(top, r) * p), top)
        r = r + borders
    store(tops, 0, top)


@helper
def _search(
    offer: Offer,
    turn: _Turn,
    tile: _Tile,
    i: int,
    j: int,
    tallies: Tallies,
    orders: Orders,
    scratch: Scratch,
    best: RatedBall,
) -> tuple[RatedBall, float]:
    """The better of `best` and the balls of lane j of tile i, and a ceiling on their utility."""
    probe, ceiling = offer.probes[i, j], -np.inf
    center = offer.centers[probe]
    for bar in (scratch.tops[j], -np.inf):  # the bin with the top ceiling goes first
        q, r, ceiling = 0, 0, -np.inf
        for index in tile.bins:
            at = np.uint64(index * LANES + j)
            if _depth(index, tile.inside, turn.last_bin) > tile.limits[j]:
                break
            if tile.positives[at] and q + tile.negatives[at]:
                most = utility_of(q + tile.negatives[at], r, turn.p)
                if most >= max(bar, best.utility):
                    size = histogram(tallies, ROOT, i, 0)[at] + histogram(tallies, ROOT, i, 1)[at]
                    if orders.starts[probe, index] == UNSORTED:
                        _sort(offer.space, center, offer.bins[probe], probe, index, size, orders)
                    order = orders.entries[orders.starts[probe, index] :][:size]
                    best, most = walk(
                        order, not tile.inside, scratch.state, center, q, r, turn.p, best
                    )
                ceiling = max(ceiling, most)
            q, r = q + tile.negatives[at], r + tile.positives[at]
            if r and turn.p == np.inf:
                break
    return best, ceiling


@helper
def _sort(
    space: Space, center: int, bins: Array, probe: int, index: int, size: int, orders: Orders
) -> None:
    """Add the `order` of one bin. Its `size` training rows come before any others in it."""
    if orders.used[0] + size > len(orders.entries):
        orders.starts[:], orders.used[0] = UNSORTED, 0
    orders.starts[probe, index] = orders.used[0]
    order, found, word = orders.entries[orders.used[0] :][:size], 0, 0
    orders.used[0] += size
    while found < size:
        rows = as_bits(load(bins, word) == index)
        while rows and found < size:
            order[found] = word * LANES + lowest_bit(rows)
            found, rows = found + 1, rows & (rows - 1)
        word += 1
    for i in range(size):
        orders.distances[i] = between(space, center, order[i])
    put_in_order(order, orders.distances)


@helper
def _apply(
    offer: Offer,
    turn: _Turn,
    ball: RatedBall,
    place: int,
    scratch: Scratch,
    newly_covered: IntArray,
) -> None:
    """Cover the rows that come strictly before the border, and lift the ceilings."""
    tile, lane = divmod(place, LANES)
    bins, inside = offer.bins[offer.probes[tile, lane]], offer.labels[tile] == turn.negative
    index, radius = bins[ball.border], between(offer.space, ball.center, ball.border)
    for word in range(len(scratch.alive)):
        below, level = rows_below(bins, word, index), as_bits(load(bins, word) == index)
        covered, level = below if inside else ~(below | level), level & scratch.alive[word]
        while level:
            bit, level = lowest_bit(level), level & (level - 1)
            if word * LANES + bit < len(offer.space.x):
                distance = between(offer.space, ball.center, word * LANES + bit)
                covered |= int(distance < radius if inside else distance > radius) << bit
        rows = covered & scratch.alive[word] & (offer.groups[0, word] | offer.groups[1, word])
        while rows:
            scratch.state[word * LANES + lowest_bit(rows)] = COVERED
            rows &= rows - 1
        cover(scratch.alive, word, covered, offer.groups, newly_covered)
    for i in range(len(scratch.ceilings) if ball.positives else 0):
        store(scratch.ceilings, i, load(scratch.ceilings, i) + turn.p * (ball.positives + SLACK))
    scratch.ceilings[tile, lane] = -np.inf


@helper
def _keep(offer: Offer, turn: _Turn, row: int, tallies: Tallies, scratch: Scratch) -> None:
    """Put a positive in the compression set, so that no later ball may pass it."""
    scratch.state[row] = KEPT
    for i in range(len(scratch.limits)):
        index, last = load(tallies.by_row[row], i), filled(scratch.limits, turn.last_bin)
        depth = filled(last, index) if offer.labels[i] == turn.negative else last - index
        store(scratch.limits, i, min(load(scratch.limits, i), depth))
