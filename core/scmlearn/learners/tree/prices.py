"""What the search minimises: each leaf's log loss and errors, and a price for each question.

All are in nats, rounded to whole units so that every machine adds and compares them alike.
"""

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Array, IntArray
from scmlearn.kernels.tree.splits import Table
from scmlearn.learners.conditions import Bins
from scmlearn.learners.proposing import CHARGED_NATS_SHARE

UNITS_IN_A_NAT = 2**12
ERROR_NATS = 1.0  # log loss sees progress where errors do not, but errors are what is certified
QUESTION_NATS = 3.0  # beside a share of the nats that name its column, and its cut or categories
NOISE_NATS = 0.2  # on a half a question costs this much more, times √(the training errors)


def units(nats: ArrayLike) -> IntArray:
    return np.rint(np.multiply(nats, UNITS_IN_A_NAT)).astype(np.int64)


def priced(bins: Bins, codes: Array, labels: IntArray, classes: int, question_nats: float) -> Table:
    """The table of rows whose bins are codes[column, row]."""
    counts = np.arange(len(labels) + 1)
    categorical = np.array(bins.rows.categorical)
    choice = CHARGED_NATS_SHARE * np.log(np.maximum(bins.spare - 1, 1))
    column = question_nats + CHARGED_NATS_SHARE * np.log(len(categorical))
    return Table(
        bins=codes,
        labels=labels.astype(np.uint32),
        classes=classes,
        widest=int(bins.spare.max()) + 1,
        widths=bins.spare + 1,
        categorical=categorical,
        question_costs=units(column + np.where(categorical, 0, choice)),
        category_costs=units(choice),
        n_log_n=units(counts * np.log(np.maximum(counts, 1))),
        error_cost=int(units(ERROR_NATS)),
    )


def leaf_costs(table: Table, counts: IntArray) -> IntArray:
    """The cost of each leaf, from its counts[…, class]."""
    rows = counts.sum(axis=-1)
    loss = table.n_log_n[rows] - table.n_log_n[counts].sum(axis=-1)
    return np.asarray(loss + table.error_cost * (rows - counts.max(axis=-1)))
