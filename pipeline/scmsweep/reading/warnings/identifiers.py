"""Warn of identifiers that repeat, and of identifiers among the features."""

import math
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmsweep.reading.cells.text import as_categories, counts_of
from scmsweep.reading.columns.leaving_out import (
    FEW_VALUES,
    is_named_for_a_person,
    is_named_identifier,
)
from scmsweep.reading.survey import Survey
from scmsweep.reading.table import Column
from scmsweep.text.phrases import quoted, setting

_NAMED_FOR_AN_ID = re.compile(r"(?:[a-z]|enc|hh|pat|pt|rec|study|u?subj|visit)id", re.I)
_EXPECTED_TIES = 10  # so many, and none at all, has a chance of under e⁻¹⁰


def numbered_cases(found: Survey) -> Iterator[str]:
    """Features whose whole numbers never tie, though a measurement's would, or named like pid."""
    for candidate in found.candidates:
        name = candidate.column.name
        values = found.features.values.get(name)
        if candidate.kept or not isinstance(values, np.ndarray) or len(values) <= FEW_VALUES:
            continue
        if _NAMED_FOR_AN_ID.fullmatch(name):
            suspect = _are_whole(values) and len(pd.unique(values)) > FEW_VALUES
        else:
            suspect = _never_tie(values[:100]) and _never_tie(values) and _should_tie(values)
        if suspect:
            yield (
                f"The feature {quoted(name)} looks like an identifier. If it is one, the model may "
                f"learn the order of the cases: leave it out with {setting('drop', [name])}."
            )
            if found.groups is None:
                yield from _repeated_identifier(candidate.column, left_out=False)


def _are_whole(values: NDArray[np.float64]) -> bool:
    return np.array_equal(values, np.round(values), equal_nan=True)


def _never_tie(values: NDArray[np.float64]) -> bool:
    return _are_whole(values) and len(pd.unique(values)) == len(values)


def _should_tie(values: NDArray[np.float64]) -> bool:
    """No distribution over a range gives fewer ties than the even one."""
    return bool(math.comb(len(values), 2) / (np.ptp(values) + 1) >= _EXPECTED_TIES)


def repeated_identifiers(found: Survey) -> Iterator[str]:
    """Identifiers repeat just the same when the user has dropped or kept them."""
    if found.groups is not None:
        return
    # A level of an index, such as the visit's number, may well have a few values that repeat.
    levels = {candidate.column.name for candidate in found.candidates if candidate.unfit}
    for column in found.columns:
        left_out = found.features.left_out.get(column.name) == "identifier"
        if left_out or is_named_identifier(column.name):
            yield from _repeated_identifier(column, left_out and column.name not in levels)


def _repeated_identifier(column: Column, left_out: bool) -> Iterator[str]:
    counts = counts_of(as_categories(column))
    counts.pop("", None)
    filled = sum(counts.values())
    # Eight values of "ward_type_id" are categories, but eight of "patient" are eight patients.
    fewest = 0 if left_out else 2 if is_named_for_a_person(column.name) else FEW_VALUES
    if fewest < len(counts) < filled and filled > len(column.cells) / 2:
        yield (
            f"The identifier {quoted(column.name)} repeats: {counted(len(counts), 'value')} in "
            f"{filled:,} rows. Rows about one case are not independent, which makes the "
            f"certificate too good. Use one row of each with {setting('group', column.name)}."
        )
