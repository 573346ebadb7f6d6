"""Warn about data on which a certificate would mislead."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from scmlearn.basics.wording import counted
from scmsweep.reading.cells import as_categories, counts_of
from scmsweep.reading.classes import class_key
from scmsweep.reading.leaving_out import FEW_VALUES, is_named_for_a_person
from scmsweep.reading.table import Column
from scmsweep.text.phrases import quoted, setting

_MANY_DUPLICATES = 0.1
_MOST_COPY_VALUES = 10


def duplicate_rows(features: pd.DataFrame, labels: pd.Categorical) -> Iterator[str]:
    hashes = pd.util.hash_pandas_object(features, index=False).to_numpy()
    repeats = len(hashes) - len(pd.unique(hashes + labels.codes.astype(np.uint64)))
    if repeats > _MANY_DUPLICATES * len(hashes):
        yield (
            f"{repeats:,} of {len(hashes):,} rows repeat an earlier row. That is harmless if "
            "different cases just look alike. If rows were copied or oversampled, they are not "
            "independent and the certificate is too good: remove the copies."
        )


def repeated_identifier(column: Column, missing: Sequence[str], left_out: bool) -> Iterator[str]:
    counts = counts_of(as_categories(column.cells, missing))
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


def label_copies(
    features: pd.DataFrame, labels: pd.Categorical, positive: str | None
) -> Iterator[str]:
    """Columns with a few values, from which the label can all but be read off."""
    if positive is None and len(labels.categories) != 2:
        return
    wanted = class_key(positive or labels.categories[0])
    side = np.array([class_key(name) == wanted for name in labels.categories])[labels.codes]
    minority = min(side.sum(), (~side).sum())
    most_values = min(max(_MOST_COPY_VALUES, len(labels.categories)), max(2, len(labels) // 10))
    for name, column in features.items():
        if column.iloc[:200].nunique() > most_values:
            continue
        codes, values = pd.factorize(column, use_na_sentinel=False)
        if len(values) > most_values or not minority:
            continue
        joint = np.bincount(codes * 2 + side, minlength=len(values) * 2)
        agreeing = int(joint.reshape(-1, 2).max(axis=1).sum())
        if len(labels) - agreeing <= 0.02 * minority:
            yield (
                f"The column {quoted(str(name))} gives away the label in {agreeing:,} of "
                f"{len(labels):,} rows. If it is not known before the outcome is, the model "
                f"will be useless: leave it out with {setting('drop', [str(name)])}."
            )
