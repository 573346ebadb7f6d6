"""Warn of rows that seem not to be independent, on which a certificate would be too good."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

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

_MANY_DUPLICATES = 0.1


def copied_rows(found: Survey) -> Iterator[str]:
    features, labels = found.frame, found.labels
    if labels is None or found.groups is not None or features.columns.empty:
        return
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    repeats = len(hashes) - len(pd.unique(hashes + labels.codes.astype(np.uint64)))
    if repeats > _MANY_DUPLICATES * len(hashes):
        yield (
            f"{repeats:,} of {len(hashes):,} rows repeat an earlier row. That is harmless if "
            "different cases just look alike. If rows were copied or oversampled, they are not "
            "independent and the certificate is too good: remove the copies."
        )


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
