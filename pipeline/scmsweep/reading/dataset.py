"""A labelled table, read whole for training."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmsweep.errors import InputError
from scmsweep.reading.cells.text import counts_of
from scmsweep.reading.columns.as_stored import as_stored
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import Schema
from scmsweep.reading.survey import Part, Survey, survey
from scmsweep.reading.warnings import review
from scmsweep.text.phrases import listed, listed_counts, quoted, setting

_MOST_MESSAGES = 10


@dataclass(frozen=True)
class Dataset:
    features: pd.DataFrame  # float64 with NaN, or categorical with "", where missing
    labels: pd.Categorical
    rows: NDArray[np.int64]  # each row's number among the input's data rows, from 0
    input_rows: int
    groups: NDArray[np.int64] | None
    classes: dict[str, int]
    schema: Schema
    notices: tuple[str, ...]
    warnings: tuple[str, ...]
    description: str  # the source and its form
    # Where this reading differs from that of format 1: '"rec" is left out', say. Those that
    # were found last, which concern single columns and are the surest, come first.
    corrections: tuple[str, ...] = ()

    packable: bool = False  # whether it has only 0s and 1s, and is of a kind that may be packed

    @property
    def two_valued(self) -> bool:
        return self.packable or all(column.nunique() <= 2 for _, column in self.features.items())

    def summary(self) -> list[str]:
        """How the table was read, in two lines that are safe to print."""
        kinds = Counter(self.schema.features.values())
        return [
            f"{self.description}: {counted(len(self.rows), 'row')}, "
            f"{counted(len(self.schema.features), 'feature')} "
            f"({', '.join(f'{count:,} {kind}' for kind, count in sorted(kinds.items())[::-1])})",
            f"Label {quoted(self.schema.label)}: {listed_counts(self.classes)}",
        ]


@dataclass(frozen=True)
class PackedDataset(Dataset):
    """`features` and the schema list no column, since all of them are in `bits`."""

    bits: BitRows = field(kw_only=True)

    def summary(self) -> list[str]:
        return [
            f"{self.description}: {counted(len(self.rows), 'row')}, "
            f"{counted(self.bits.width, 'feature')} of 0 and 1, packed as bits",
            f"Label {quoted(self.schema.label)}: {listed_counts(self.classes)}",
        ]


def read_dataset(source: Source, options: ReadOptions, part: Part | None = None) -> Dataset:
    """The table as a frame, however wide it is."""
    found = survey(source, options, for_training=True, part=part)
    if not found.features.values:
        raise _no_features(found)
    return dataset_of(found)


def dataset_of(found: Survey) -> Dataset:
    table, labelling, features = found.table, found.labelling, found.features
    options = found.options
    assert labelling is not None
    notices, warnings = review(found)
    schema = Schema(
        label=labelling.column.name,
        features=features.kinds,
        columns=tuple(column.name for column in found.columns),
        positional=not table.has_header,
        separator=table.separator,
        encoding=options.encoding,
        decimal=features.decimal,
        units=features.units,
        missing=options.missing_everywhere,
        missing_by_column=found.missing_by_column,
        literal_categories=features.literal,
        literal_labels=labelling.literal,
        features_in_rows=options.features_in_rows,
        corrected=True,
        **({} if options.old_edition else {"edition": 3, **as_stored(found)}),
    )
    return Dataset(
        features=found.frame,
        labels=labelling.labels,
        rows=found.rows,
        input_rows=found.input_rows,
        groups=found.groups,
        classes=counts_of(labelling.labels),
        schema=schema,
        notices=_first_few(notices, "notice"),
        warnings=_first_few(warnings, "warning"),
        description=table.origin.name + (f" ({found.form})" if table.format else ""),
        corrections=tuple(reversed(table.corrections))[:_MOST_MESSAGES],
    )


def _first_few(messages: list[str], noun: str) -> tuple[str, ...]:
    """A wide table can have something to say about each of thousands of columns."""
    if len(messages) <= _MOST_MESSAGES:
        return tuple(messages)
    more = counted(len(messages) - _MOST_MESSAGES, f"more {noun}")
    return (*messages[:_MOST_MESSAGES], f"`scmsweep inspect` shows {more}.")


def _no_features(found: Survey) -> InputError:
    left_out = found.features.left_out
    fault = f"{found.table.origin.name}: no column is left to be a feature."
    if not left_out:
        return InputError(f"{fault} The table needs a column besides its label.")
    reasons = listed([f"{quoted(name)} ({reason})" for name, reason in left_out.items()])
    return InputError(
        f"{fault} Left out: {reasons}. Drop fewer, or use one anyway with "
        f"{setting('keep', [next(iter(left_out))])}."
    )
