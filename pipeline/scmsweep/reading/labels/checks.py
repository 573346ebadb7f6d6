"""Refuse a label whose values are no classes."""

from collections.abc import Sequence

import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cells.notation import looks_numeric
from scmsweep.reading.cells.text import counts_of
from scmsweep.reading.columns.leaving_out import FEW_VALUES
from scmsweep.reading.labels.classes import choose_classes
from scmsweep.reading.table import Column
from scmsweep.text.phrases import listed_counts, quoted, setting

_FEW_FRACTIONS = 10  # ratings from 0.5 to 5 are classes


def check_classes(
    labels: pd.Categorical, column: Column, positives: Sequence[str], declared: bool = False
) -> None:
    """`column` has the labels' rows. A label `declared` categorical is taken at its word."""
    counts = counts_of(labels)
    subject = f"{column.origin.name}: the label column {quoted(column.name)}"
    if len(counts) < 2:
        has = f"has only one value: {listed_counts(counts)}" if counts else "is empty"
        raise InputError(f"{subject} {has}. Choose a column with two or more classes with --label.")
    if positives:
        try:
            choose_classes(counts, positives)
        except InputError as error:
            raise InputError(f"{column.origin.name}: {error}") from None
        return
    likeness = None if declared else _likeness(counts)
    too_many = len(counts) > limits.MAX_CLASSES
    if likeness or too_many:
        commonest = dict(sorted(counts.items(), key=lambda item: -item[1]))
        fault = f"looks like {likeness}" if likeness else "has too many classes"
        as_classes = f"If they are classes, say so with {setting('categorical', [column.name])}."
        raise InputError(
            f"{subject} {fault}: it has {len(counts):,} values in {len(labels):,} rows, "
            f"{listed_counts(commonest)}. Choose another with --label, group its values into "
            "classes, or tell one from the rest with --positive VALUE. "
            + (f"The limit is {limits.MAX_CLASSES} classes." if too_many else as_classes)
        )


def _likeness(counts: dict[str, int]) -> str | None:
    """What the values are, if they are no classes."""
    numbers = [text for text in counts if looks_numeric(text)]
    mostly_different = len(counts) > max(5, sum(counts.values()) / 2)
    if len(numbers) < 0.9 * len(counts):
        return "an identifier or free text" if mostly_different else None
    if any(text.replace(",", ".").partition(".")[2].strip("0") for text in numbers):
        return "a measurement" if mostly_different or len(counts) > _FEW_FRACTIONS else None
    if mostly_different:
        return "a measurement or an identifier"
    return "a measurement" if len(counts) > FEW_VALUES else None
