"""Extra rows for a tree to learn from: made up from the real ones, and labelled by a committee.

Many trees that vote predict better than one, and a deep question has few real rows to go by. So a
tree that imitates the committee errs less than one grown on the real rows alone (Breiman and
Shang's "born again" trees). All of it works on bins, and reads only the training rows and the seed.
"""

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.kernels.tree.growth import grow, reach
from scmlearn.kernels.tree.splits import Table
from scmlearn.learners.tree.effort import COMMITTEE, MEMBER_QUESTIONS, SHARE_OF_COLUMNS
from scmlearn.learners.tree.prices import units

BORROWED = 0.3  # the chance that a made-up row takes a column from another row
JITTER = 0.17  # the furthest that its numbers move, as a share of their column's bins
MEMBER_QUESTION_NATS = 0.5


def with_imitations(
    table: Table, repeats: int, copies: int, stream: np.random.PCG64
) -> tuple[Array, IntArray]:
    """The bins and labels of each real row `repeats` times, and of `copies` made up from each."""
    bins = _made_up(table, copies, stream)
    labels = _voted(table, bins, stream)
    return (
        np.ascontiguousarray(np.hstack([np.tile(table.bins, repeats), bins])),
        np.concatenate([np.tile(table.labels, repeats), labels]),
    )


def _made_up(table: Table, copies: int, stream: np.random.PCG64) -> Array:
    """Each mixes a real row with another, which half of the time is drawn from the same class."""
    labels = np.tile(table.labels, copies)
    counts, by_class = np.bincount(table.labels), np.argsort(table.labels, kind="stable")
    alike = _uniform(stream, len(labels)) < 0.5
    first = np.where(alike, (np.cumsum(counts) - counts)[labels], 0)
    choices = np.where(alike, counts[labels], len(table.labels))
    lenders = by_class[first + (_uniform(stream, len(labels)) * choices).astype(np.intp)]
    bins = np.tile(table.bins, copies)
    for column, (real, made) in enumerate(zip(table.bins, bins, strict=True)):
        made[:] = np.where(_uniform(stream, len(made)) < BORROWED, real[lenders], made)
        if not table.categorical[column]:
            missing = int(table.widths[column]) - 1
            shift = (_uniform(stream, len(made)) - _uniform(stream, len(made))) * (JITTER * missing)
            made[:] = np.where(made == missing, made, np.rint(made + shift).clip(0, missing - 1))
    return bins


def _voted(table: Table, made_up: Array, stream: np.random.PCG64) -> IntArray:
    """Each member draws more often the rows that earlier ones got wrong (Breiman's arcing)."""
    real, columns = len(table.labels), len(table.widths)
    table = table._replace(
        question_costs=units(np.full(columns, MEMBER_QUESTION_NATS)),
        category_costs=np.zeros(columns, np.int64),
        error_cost=0,
    )
    bins = np.ascontiguousarray(np.hstack([table.bins, made_up]))
    votes, misses = np.zeros((made_up.shape[1], table.classes), np.int64), np.zeros(real, np.int64)
    for _ in range(COMMITTEE):
        weights = np.cumsum(1 + misses**2)
        drawn = np.searchsorted(weights, np.sort(_uniform(stream, real)) * weights[-1])
        lots = _uniform(stream, 2 * MEMBER_QUESTIONS + 1, columns)
        allowed = (lots < SHARE_OF_COLUMNS) | (lots == lots.min(axis=1, keepdims=True))
        member = grow(table, drawn.astype(np.uint32), MEMBER_QUESTIONS, allowed, 0)
        shares = (member.counts << 16) // np.maximum(member.counts.sum(axis=1, keepdims=True), 1)
        leaves = reach(member, bins)
        misses += shares.argmax(axis=1)[leaves[:real]] != table.labels
        votes += shares.take(leaves[real:], axis=0)
    return np.asarray(votes.argmax(axis=1))


def _uniform(stream: np.random.PCG64, *shape: int) -> FloatArray:
    """Numbers in [0, 1), from the top 53 bits of the raw stream, which NumPy never changes."""
    return np.asarray((stream.random_raw(shape) >> np.uint64(11)) * 2.0**-53)
