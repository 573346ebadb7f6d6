"""Warn of rows that repeat more often than chance explains.

Independent rows repeat too, when their columns have few values. Shuffling a few neighbouring
columns among the rows of a class leaves about as many such repeats, but parts a copy from its
original. Columns that depend on each other also lose repeats, so the mildest shuffle counts.
"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmsweep.reading.columns.leaving_out import FEW_VALUES
from scmsweep.reading.survey import Survey

Hashes = NDArray[np.uint64]  # by row; those of several columns add up

_MANY_REPEATS = 0.1  # of the rows
# The chance that two rows agree on the shuffled columns, and on the others, at most.
_ALIKE_IN_SHUFFLED = 0.25
_ALIKE_IN_OTHERS = 0.6
_MOST_SHUFFLES = 16
_ROWS_FOR_CHANCE = 2000


def copied_rows(found: Survey) -> Iterator[str]:
    labels, rows = found.labels, len(found.frame)
    if labels is None or found.groups is not None or found.frame.columns.empty:
        return
    answers, whole = [], labels.codes.astype(np.uint64)
    for count, hashes in enumerate(_answers(found.frame), start=1):
        answers.append(hashes)
        whole = whole + hashes
        # More columns only lower the repeats, so most tables are dismissed after a few.
        if count in (2, 4, 8, 16) and _repeats(whole) <= _MANY_REPEATS * rows:
            return
    if (repeats := _repeats(whole)) <= _MANY_REPEATS * rows:
        return
    classes = (labels.codes == code for code in range(len(labels.categories)))
    exact = any(_is_unrounded(column) for _, column in found.frame.items())
    if any(_has_copies([hashes[own] for hashes in answers], exact) for own in classes):
        yield (
            f"{repeats:,} of {rows:,} rows repeat an earlier row, which is more than chance "
            "explains. If rows were copied or oversampled, they are not independent and the "
            "certificate is too good: remove the copies."
        )


def _answers(features: pd.DataFrame) -> Iterator[Hashes]:
    """Each column's hashes. Neighbouring flags that exclude each other are one coded column."""
    pending: Hashes | None = None
    raised = None
    for place, (_, column) in enumerate(features.items()):
        own = pd.util.hash_pandas_object(column, index=False).to_numpy()
        hashes, flag = pd.util.hash_array(own + np.uint64(place)), _as_flag(column)
        if (
            pending is not None
            and flag is not None
            and raised is not None
            and not (flag & raised).any()
        ):
            pending, raised = pending + hashes, raised | flag
            continue
        if pending is not None:
            yield pending
        pending, raised = hashes, flag
    if pending is not None:
        yield pending


def _as_flag(column: "pd.Series[float]") -> NDArray[np.bool_] | None:
    no, yes = (0, 1) if column.dtype == np.float64 else ("False", "True")
    raised = (column == yes).to_numpy()
    return raised if (raised | (column == no).to_numpy()).all() else None


def _is_unrounded(column: "pd.Series[float]") -> bool:
    if column.dtype != np.float64:
        return False
    values = np.unique(column[:_ROWS_FOR_CHANCE].dropna())
    return len(values) > FEW_VALUES and bool(np.mean(values != values.round(6)) > 0.9)


def _has_copies(answers: list[Hashes], exact: bool) -> bool:
    """With too few columns to shuffle, repeats count only if some measurement is `exact`."""
    whole = np.add.reduce(answers)
    rows, repeats = len(whole), _repeats(whole)
    if repeats <= _MANY_REPEATS * rows:
        return False
    order = np.argsort(np.random.PCG64(0).random_raw(rows))
    by_chance = max(
        (_repeats(whole - part + part[order]) for part in _to_shuffle(answers, whole, order)),
        default=0 if exact else repeats,
    )
    excess = repeats - by_chance
    # Many copies of each row are parted less often, but the distinct rows then multiply.
    return excess > 2 * math.sqrt(repeats) and excess > min(repeats, rows - repeats) / 2


def _to_shuffle(answers: list[Hashes], whole: Hashes, order: NDArray[np.intp]) -> Iterator[Hashes]:
    """The shortest runs of columns that tell most rows apart, while the others still vary."""
    some = order[:_ROWS_FOR_CHANCE]
    for start in range(0, len(answers), math.ceil(len(answers) / _MOST_SHUFFLES)):
        part = np.zeros_like(whole)
        for hashes in answers[start:]:
            part += hashes
            if _chance_alike(part[some]) <= _ALIKE_IN_SHUFFLED:
                if _chance_alike(whole[some] - part[some]) <= _ALIKE_IN_OTHERS:
                    yield part
                break


def _repeats(hashes: Hashes) -> int:
    ordered = np.sort(hashes)  # several times as fast as a hash table
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def _chance_alike(hashes: Hashes) -> float:
    shares = np.unique(hashes, return_counts=True)[1] / len(hashes)
    return float(shares @ shares)
