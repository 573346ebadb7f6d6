"""The seeded draws: test rows, reference rows, folds, halves and candidate centres.

None looks at a row's values. All rest on PCG64's raw stream, which NumPy keeps the same in every
version, so a certificate can be checked years later.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import BoolArray, IntArray

ALL_ROWS = -1  # the fold of classifiers that are trained on all m rows


class Role(IntEnum):
    REFERENCE = 0
    TRAIN = 1
    TEST = 2


class Draw(IntEnum):
    """Each purpose has a stream of its own."""

    # Zeros at a seed's end are padding, so this is the stream of NumPy's `default_rng(seed)`, and
    # it sorts a table that was simulated with that seed. Only runs that began with it use it.
    FIRST_TEST = 0
    REFERENCE = 1
    FOLDS = 2
    CENTERS = 3
    GROUPS = 4
    BASELINE = 5
    HALVES = 6
    GOAL = 7
    MADE_UP_ROWS = 8
    TEST = 9
    DEALS = 10


def shuffled(count: int, seed: int, draw: Draw, *repeat: int) -> IntArray:
    keys = _keys(count, seed, draw, *repeat)
    order = np.argsort(keys)  # several times as fast as a stable sort, and the same but for ties
    return order if np.diff(keys[order]).all() else np.argsort(keys, kind="stable")


def chosen(count: int, wanted: int, seed: int, draw: Draw, *repeat: int) -> BoolArray:
    """Which rows are the first `wanted` of `shuffled`. Finding that takes no sort."""
    if not 0 < wanted < count:
        return np.full(count, wanted > 0)
    keys = _keys(count, seed, draw, *repeat)
    last = np.partition(keys, wanted - 1)[wanted - 1]
    mask = np.asarray(keys < last)
    mask[np.flatnonzero(keys == last)[: wanted - np.count_nonzero(mask)]] = True
    return mask


def _keys(count: int, seed: int, draw: Draw, *repeat: int) -> NDArray[np.uint64]:
    return np.random.PCG64([seed, int(draw), *repeat]).random_raw(count)


def one_per_group(groups: IntArray, seed: int) -> IntArray:
    """A random row of each group, in the input's order."""
    order = shuffled(len(groups), seed, Draw.GROUPS)
    return np.sort(order[np.unique(groups[order], return_index=True)[1]])


def default_reference_rows(rows: int) -> int:
    return min(1000, rows // 4, max(20, rows // 20))


@dataclass(frozen=True)
class Roles:
    role: IntArray
    fold: IntArray  # ALL_ROWS for a row that is in no fold

    def rows(self, role: Role) -> IntArray:
        return np.flatnonzero(self.role == role)


def draw_roles(test: BoolArray, reference_rows: int, folds: int, seed: int) -> Roles:
    role = np.where(test, Role.TEST, Role.TRAIN).astype(np.int8)
    others = np.flatnonzero(~test)
    role[others[chosen(len(others), reference_rows, seed, Draw.REFERENCE)]] = Role.REFERENCE
    train = np.flatnonzero(role == Role.TRAIN)
    fold = np.full(len(test), ALL_ROWS, np.int32)
    if folds:
        fold[train[shuffled(len(train), seed, Draw.FOLDS)]] = np.arange(len(train)) % folds
    return Roles(role, fold)
