"""Show how a table is read, whether or not it could be trained on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading.cells.text import counts_of
from scmsweep.reading.columns.features import Values
from scmsweep.reading.columns.leaving_out import Reason
from scmsweep.reading.formats.source import Source
from scmsweep.reading.labels.classes import Classes, choose_classes
from scmsweep.reading.options import Format, ReadOptions
from scmsweep.reading.schema import Kind
from scmsweep.reading.warnings import copies, identifiers, review
from scmsweep.reading.wide.inspecting import surveys_of
from scmsweep.reading.wide.matrix import Data, Matrix
from scmsweep.text.phrases import listed, shortened


@dataclass(frozen=True)
class Inspection:
    """The fields are the keys of `inspect --json`."""

    format: Format | None
    form: str
    rows: int
    input_rows: int
    groups: int | None
    label: str | None
    classes: dict[str, int]
    positive: str | None
    positive_reason: str | None
    features: dict[str, Kind]
    missing: dict[str, int]
    values: dict[str, str]  # each feature's range or commonest categories, for a reader's eye
    left_out: dict[str, Reason]
    notices: list[str]
    warnings: list[str]
    unlisted_features: int = 0  # of a wide table of 0s and 1s


def inspect_table(source: Source, options: ReadOptions) -> Inspection:
    surveys = surveys_of(source, options)
    found = surveys.shown
    counts = {} if found.labelling is None else counts_of(found.labelling.labels)
    classes: Classes | None = None
    if found.labels is not None and (len(counts) == 2 or options.positive is not None):
        classes = choose_classes(counts, options.positive)
    features = found.features.values
    notices, warnings = review(surveys.judged)
    return Inspection(
        format=found.table.format,
        form=found.form,
        rows=len(found.rows),
        input_rows=found.input_rows,
        groups=None if found.groups is None else int(found.groups.max()) + 1,
        label=None if found.labelling is None else found.labelling.column.name,
        classes=counts,
        positive=None if classes is None else classes.positive,
        positive_reason=None if classes is None else classes.reason,
        features=found.features.kinds,
        missing={name: _missing(values) for name, values in features.items()},
        values={name: _sketch(values) for name, values in features.items()},
        left_out=found.features.left_out,
        notices=notices,
        warnings=warnings,
        unlisted_features=surveys.unlisted,
    )


def doubts_about_independence(source: Data, options: ReadOptions) -> list[str]:
    """Warnings of repeated rows and cases. A table that no run could read gets none."""
    try:
        found = surveys_of(source.frame() if isinstance(source, Matrix) else source, options).judged
    except InputError:
        return []
    return [*identifiers.repeated_identifiers(found), *copies.copied_rows(found)]


def _missing(values: Values) -> int:
    if isinstance(values, pd.Categorical):
        return counts_of(values).get("", 0)
    return int(np.isnan(values).sum())


def _sketch(values: Values) -> str:
    if isinstance(values, pd.Categorical):
        counts = counts_of(values)
        commonest = sorted(filter(None, counts), key=counts.__getitem__, reverse=True)
        return listed([shortened(name) for name in commonest], most=4)
    return "" if np.isnan(values).all() else f"{np.nanmin(values):.8g} to {np.nanmax(values):.8g}"
