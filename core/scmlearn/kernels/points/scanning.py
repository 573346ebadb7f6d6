"""Each column's best condition, by the logistic score test, from one histogram of its bins.

A row carries channels: each free class's residual, each free class's curvature, and then perhaps
its whitened terms times its curvature. Summed over the rows where a condition holds, these give
the test: the loss falls by about residual² / (2 · the curvature that the terms leave unexplained).
Without whitened terms the test allows only for a constant on the scanned rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled, helper

MOST_ORDERINGS = 8  # classes by whose residuals a column's categories are put in order


class Columns(NamedTuple):
    codes: NDArray[np.uint8]  # [column, row]
    spare: IntArray  # the last bin: missing numbers, or categories that no set may hold
    categorical: BoolArray
    directions: IntArray  # the sign that the points of `x > cut` must have, or 0 for any
    charges: FloatArray  # [column, categories in the set, or 0]: what a condition must repay


class Test(NamedTuple):
    free: int  # classes that have weights of their own
    ridge: float


@compiled
def patterns(
    holds: BoolArray, labels: IntArray, classes: int
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Merge the rows that agree in holds[term, row], numbered in order of first appearance.

    Return design[pattern, term], counts[pattern, class] and each row's pattern.
    """
    terms, rows = holds.shape
    pattern, renamed, found = np.zeros(rows, np.int64), np.empty(2 * rows, np.int64), 1
    for term in range(terms):
        renamed[: 2 * found] = -1
        found = 0
        for row in range(rows):
            key = 2 * pattern[row] + holds[term, row]
            if renamed[key] < 0:
                renamed[key], found = found, found + 1
            pattern[row] = renamed[key]
    design, counts, filled = np.empty((found, terms)), np.zeros((found, classes)), 0
    for row in range(rows):
        counts[pattern[row], labels[row]] += 1
        if pattern[row] == filled:
            for term in range(terms):
                design[filled, term] = holds[term, row]
            filled += 1
    return design, counts, pattern


@compiled
def best_conditions(
    columns: Columns, scanned: IntArray, rows: IntArray, channels: FloatArray, test: Test
) -> tuple[FloatArray, BoolArray]:
    """For each scanned column, the best gain less its charge, and holds[column, bin] for it.

    The gain is −∞ if no condition splits the rows. Ties go to the first that is tried.
    """
    width = channels.shape[1]
    gains, holds = np.full(len(scanned), -np.inf), np.zeros((len(scanned), 256), np.bool_)
    sums, sizes, order = np.empty((256, width)), np.empty(256, np.int64), np.empty(256, np.int64)
    total, inside = np.zeros(width), np.empty(width)
    for row in rows:
        _add(total, channels, row)
    for place in range(len(scanned)):
        column = scanned[place]
        codes, spare, charges = (
            columns.codes[column],
            columns.spare[column],
            columns.charges[column],
        )
        sums[: spare + 1], sizes[: spare + 1] = 0.0, 0
        for row in rows:
            code = codes[row]
            sizes[code] += 1
            for channel in range(width):
                sums[code, channel] += channels[row, channel]
        filled = 0
        for code in range(spare - 1, -1, -1):
            if sizes[code]:
                order[filled], filled = code, filled + 1
        is_set = columns.categorical[column]
        tries = 2 * min(test.free, MOST_ORDERINGS) if is_set else 1 + (sizes[spare] > 0)
        for attempt in range(tries):
            with_spare = not is_set and attempt == 1
            if is_set:
                _sort(order, filled, sums, attempt // 2, 1 - 2 * (attempt % 2), test)
            inside[:] = 0.0
            if with_spare:
                _add(inside, sums, spare)
            # A set is the smaller side, and a cut leaves some numbers below it.
            most = min((filled + 1) // 2, filled - (sizes[spare] == 0)) if is_set else filled - 1
            for taken in range(0 if with_spare else 1, most + 1):
                if taken:
                    _add(inside, sums, order[taken - 1])
                gain = _gain(inside, total, test) - charges[taken if is_set else 0]
                if taken and columns.directions[column] * inside[0] < 0:
                    gain = -charges[0] - 1.0  # it serves only a column that must appear
                if gain > gains[place]:
                    gains[place] = gain
                    _mark(holds[place], order, taken, spare, is_set)
                    holds[place, spare] = with_spare
    return gains, holds


@helper
def _add(total: FloatArray, table: FloatArray, row: int) -> None:
    for channel in range(len(total)):
        total[channel] += table[row, channel]


@helper
def _mark(holds: BoolArray, order: IntArray, taken: int, spare: int, is_set: bool) -> None:
    for code in range(spare):
        holds[code] = not is_set and taken > 0 and code > order[taken]
    for i in range(taken):
        holds[order[i]] = True


@helper
def _sort(order: IntArray, filled: int, sums: FloatArray, k: int, sign: int, test: Test) -> None:
    """Put the bins in falling order of the signed Newton step that class k would take in each."""
    for i in range(1, filled):
        code, j = order[i], i
        step = sign * sums[code, k] / (sums[code, test.free + k] + test.ridge)
        while j and step > sign * sums[order[j - 1], k] / (
            sums[order[j - 1], test.free + k] + test.ridge
        ):
            order[j], j = order[j - 1], j - 1
        order[j] = code


@helper
def _gain(inside: FloatArray, total: FloatArray, test: Test) -> float:
    curvature = whole = explained = 1e-12
    for k in range(test.free):
        curvature += inside[test.free + k]
        whole += total[test.free + k]
    for channel in range(2 * test.free, len(inside)):
        explained += inside[channel] * inside[channel]
    share = curvature / whole
    unexplained = max(1 - max(explained / curvature, share * (len(inside) == 2 * test.free)), 0.0)
    gain = 0.0
    for k in range(test.free):
        residual = inside[k] - share * total[k]
        gain += residual * residual / (unexplained * inside[test.free + k] + test.ridge)
    return gain / 2
