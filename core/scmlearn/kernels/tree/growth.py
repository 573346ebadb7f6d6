"""Grow a tree best-first: always ask the question that lowers the cost most.

Each leaf owns a stretch of one list of rows, and remembers its best question, so a step prices only
its two new leaves. The root is node 0, and step s makes nodes 2s + 1 (yes) and 2s + 2 (no).
"""

from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, IntArray
from scmlearn.kernels import compiled, helper
from scmlearn.kernels.tree.splits import (
    NO_QUESTION,
    Scratch,
    Table,
    best_question,
    leaf_cost,
    rank_classes,
)


class Growth(NamedTuple):
    costs: IntArray  # [s]: of the tree after s steps
    parted: IntArray  # [step]: the node that it parts
    columns: IntArray  # [node]: its best question's
    yes: BoolArray  # [node, bin]: that question's answers
    counts: IntArray  # [node, class]
    openings: IntArray  # [column]: the cost after one step that asks about it


@compiled
def grow(table: Table, rows: IntArray, most: int, allowed: BoolArray, slack: int) -> Growth:
    """Take at most `most` steps. After the first, none may raise the cost by `slack` or more.

    A node may ask only about the columns of allowed[node, column].
    """
    columns, width = len(table.widths), table.widest
    nodes, rows = 2 * most + 1, rows.copy()
    work = Scratch(
        ranks=np.zeros(table.classes, np.int64),
        ranked=np.empty_like(rows),
        totals=np.zeros(table.classes, np.int64),
        running=np.zeros(table.classes, np.int64),
        counts=np.zeros((table.classes, width), np.int64),
        sizes=np.zeros(width, np.int64),
        line=np.zeros(width, np.int64),
        keys=np.zeros(width, np.int64),
    )
    costs, parted = np.zeros(most + 1, np.int64), np.zeros(most, np.int64)
    asked, yes = np.zeros(nodes, np.int64), np.zeros((nodes, width), np.bool_)
    counts, openings = np.zeros((nodes, table.classes), np.int64), np.zeros(columns, np.int64)
    starts, stops = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    changes = np.zeros(nodes, np.int64)  # [node]: what its best question adds to the cost
    stops[0], steps = len(rows), 0
    while True:
        for node in range(max(2 * steps - 1, 0), 2 * steps + 1):
            own = rows[starts[node] : stops[node]]
            present = rank_classes(table, own, counts[node], work)
            best, as_leaf = NO_QUESTION, leaf_cost(table, len(own), present, work)
            for column in range(columns):
                cost = NO_QUESTION
                if present > 1 and steps < most and allowed[node, column]:
                    cost = best_question(table, column, own, present, work, best, yes[node])
                if cost < best:
                    best, asked[node] = cost, column
                if node == 0:
                    openings[column] = cost
            changes[node] = NO_QUESTION if best == NO_QUESTION else best - as_leaf
            if node == 0:
                costs[0] = as_leaf
        node = _lowest(changes[: 2 * steps + 1])
        if steps == most or changes[node] >= (slack if steps else NO_QUESTION):
            return Growth(costs[: steps + 1], parted[:steps], asked, yes, counts, openings)
        own = rows[starts[node] : stops[node]]
        middle = starts[node] + _part(own, table.bins[asked[node]], yes[node], work.ranked)
        starts[2 * steps + 1], stops[2 * steps + 1] = starts[node], middle
        starts[2 * steps + 2], stops[2 * steps + 2] = middle, stops[node]
        costs[steps + 1], parted[steps] = costs[steps] + changes[node], node
        changes[node] = NO_QUESTION
        steps += 1


@compiled
def reach(growth: Growth, bins: Array) -> IntArray:
    """The leaf that each row of bins[column, row] reaches."""
    nodes, rows = len(growth.columns), np.arange(bins.shape[1]).astype(np.uint32)
    starts, stops = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    reached, spare = np.zeros(len(rows), np.int64), np.empty_like(rows)
    stops[0] = len(rows)
    for step, node in enumerate(growth.parted):
        own = rows[starts[node] : stops[node]]
        middle = starts[node] + _part(own, bins[growth.columns[node]], growth.yes[node], spare)
        starts[2 * step + 1], stops[2 * step + 1] = starts[node], middle
        starts[2 * step + 2], stops[2 * step + 2] = middle, stops[node]
        stops[node] = starts[node]
    for node in range(nodes):
        for i in range(starts[node], stops[node]):
            reached[rows[i]] = node
    return reached


@helper
def _lowest(values: IntArray) -> int:
    best = 0
    for i in range(len(values)):
        if values[i] < values[best]:
            best = i
    return best


@helper
def _part(rows: IntArray, bins: Array, yes: BoolArray, spare: IntArray) -> int:
    """Put the rows that answer yes first, keeping their order, and return how many they are."""
    kept = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[kept], spare[i - kept] = row, row
        kept += yes[bins[row]]
    for i in range(kept, len(rows)):
        rows[i] = spare[i - kept]
    return kept
