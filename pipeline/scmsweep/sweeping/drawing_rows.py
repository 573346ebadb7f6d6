"""Which of a table's rows a run uses, and which of those it tests on. No draw sees a row."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.data.draws import Draw, shuffled
from scmsweep.configuration.config import Config, DataConfig
from scmsweep.errors import InputError


class _Suite(NamedTuple):
    train_share: Fraction
    most_train_rows: int
    most_test_rows: int


_SUITES = {
    "suite": _Suite(Fraction(1, 2), 2000, 5000),
    "risk-suite": _Suite(Fraction(2, 3), 4000, 10_000),
}


def draw_rows(rows: IntArray, config: Config) -> tuple[IntArray, BoolArray]:
    """The rows in use, in their given order, and which of them are test rows.

    Under one seed, a smaller `train_rows` gives a subset of a larger, and the same test rows.
    """
    data, seed = config.data, config.sweep.seed
    count, wanted = len(rows), _test_rows(data, len(rows))
    train: IntArray
    test: IntArray
    if suite := _SUITES.get(data.split):
        m = count - wanted if wanted else min(int(count * suite.train_share), suite.most_train_rows)
        train, test = np.split(np.random.default_rng(seed).permutation(count), [m])
        test = test[: suite.most_test_rows]
    elif not wanted and data.train_rows is None:
        return rows, np.zeros(count, np.bool_)
    else:
        draw = Draw.FIRST_TEST if config.versions.test_rows == 1 else Draw.TEST
        test, train = np.split(shuffled(count, seed, draw), [wanted])
    if data.train_rows is not None and data.train_rows > len(train):
        raise InputError(
            f"train_rows is {data.train_rows:,}, and only {len(train):,} rows can be trained on."
        )
    used = np.sort(np.concatenate([train[: data.train_rows], test]))
    return rows[used], np.isin(used, test)


def _test_rows(data: DataConfig, rows: int) -> int:
    wanted = data.test_rows or round(data.test_fraction * rows)
    if wanted >= rows:
        key = "test_rows" if data.test_rows else "test_fraction"
        raise InputError(
            f"data.{key} holds out {wanted:,} rows of {rows:,}. Leave some to train on."
        )
    return wanted
