"""One step of the IVM, with the very arithmetic of `Posterior`: the same terms in the same order.

Exponentials and the normal distribution are left to NumPy and SciPy, whose rounding is their own.
Taking a row costs O(rows × (coordinates + rows taken)), and choosing one costs O(rows).
"""

import math

import numpy as np

from scmlearn.basics.arrays import Array, BoolArray, FloatArray, IntArray
from scmlearn.kernels import compiled_in_place, helper

PIECE = 1024  # rows whose sums stay in the nearest cache
FARTHEST, PER_UNIT = 32, 64  # the table of curvatures spans −32 ≤ u ≤ 32, in steps of 1/64
MARGIN = 1e-6  # far above the relative rounding error of ν·s within the table
NEGLIGIBLE, LARGEST_VARIANCE = 1e-200, 1e50  # within these, ν does not underflow


@helper
def _sum_piece(terms: FloatArray, at: int, first: int, squared: bool, sums: FloatArray) -> None:
    for i in range(len(sums)):
        sums[i] = 0.0
    k, end = 0, first + len(sums)
    while k + 4 <= len(terms) and not squared:  # four streams from memory are faster than one
        a, b = terms[k, first:end], terms[k + 1, first:end]
        c, d = terms[k + 2, first:end], terms[k + 3, first:end]
        a_at, b_at, c_at, d_at = terms[k, at], terms[k + 1, at], terms[k + 2, at], terms[k + 3, at]
        for i in range(len(sums)):
            sums[i] = sums[i] + a[i] * a_at + b[i] * b_at + c[i] * c_at + d[i] * d_at
        k += 4
    for values in terms[k:]:
        piece, other = values[first:end], values[at]
        for i in range(len(sums)):
            sums[i] += (piece[i] - other) * (piece[i] - other) if squared else piece[i] * other


@compiled_in_place
def sum_with(terms: FloatArray, at: int, squared: bool, sums: FloatArray) -> None:
    """For each row of terms[term, row], sum its products with row `at`, or its squared gaps."""
    for first in range(0, len(sums), PIECE):
        _sum_piece(terms, at, first, squared, sums[first : first + PIECE])


@compiled_in_place
def condition(
    a: FloatArray, g: float, nu: float, factor: FloatArray, mean: FloatArray, variance: FloatArray
) -> None:
    """Take a row whose covariances with all are `a`, less what `factor` holds on entry."""
    root = math.sqrt(nu)
    for i in range(len(a)):
        left = a[i] - factor[i]
        factor[i] = root * left
        variance[i] -= nu * left * left
        mean[i] += g * left


@compiled_in_place
def contenders(
    mean: FloatArray,
    variance: FloatArray,
    y: BoolArray,
    free: BoolArray,
    curvatures: FloatArray,
    ceilings: FloatArray,
    rows: IntArray,
) -> int:
    """List the free rows that could have the most information, and count them.

    Information rises with ν·s = h(u)·s / (1 + s), and h falls with u. So a table of h brackets it.
    A row that is off the table, or whose variance rounding has spoilt, is always listed.
    """
    floor, count = 0.0, 0
    for row in range(len(y)):
        s = variance[row]
        if not free[row]:
            continue
        u, ceiling = (2.0 * y[row] - 1.0) * mean[row] / math.sqrt(1 + s), np.inf
        if u > -FARTHEST and 0 < s < LARGEST_VARIANCE:
            place = np.uint32((min(u, FARTHEST) + FARTHEST) * PER_UNIT)
            share = s / (1 + s)
            ceiling = curvatures[place] * share * (1 + MARGIN) + NEGLIGIBLE
            if ceiling < floor:
                continue
            floor = max(floor, curvatures[place + 1] * share)
        rows[count], ceilings[count] = row, ceiling
        count += 1
    kept = 0
    for i in range(count):
        rows[kept] = rows[i]
        kept += ceilings[i] >= floor
    return kept


@compiled_in_place
def count_errors(mean: FloatArray, groups: Array, errors: IntArray) -> None:
    """Add up the wrong rows of each group, which is 2·part + y."""
    for first in range(0, len(mean), 512):
        means, kinds = mean[first : first + 512], groups[first : first + 512]
        packed = np.int64(0)  # six counts of 10 bits, which is a sum that vectorises
        for i in range(len(means)):
            packed += np.int64((means[i] >= 0) != (kinds[i] & 1)) << np.int64(kinds[i]) * 10
        for group in range(len(errors)):
            errors[group] += packed >> group * 10 & 1023
