"""Give every column of a table its role. Training and `inspect` both start from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import hazards
from scmsweep.reading.cells import as_categories, counts_of, literal_categories
from scmsweep.reading.features import Features, infer_features
from scmsweep.reading.label_checks import check_classes, rare_classes
from scmsweep.reading.labels import classes_read_as_missing, literal_labels, read_labels
from scmsweep.reading.leaks import label_leaks
from scmsweep.reading.leaving_out import Reason, is_named_identifier
from scmsweep.reading.names import Names
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.roles import Candidate, candidates, label_index, no_label, roles_of
from scmsweep.reading.source import Source
from scmsweep.reading.table import Column, Table
from scmsweep.reading.whole_table import read_whole
from scmsweep.text.phrases import listed, quoted, setting

_LEFT_OUT_AS: dict[Reason, str] = {
    "identifier": "like an identifier",
    "free text": "free text",
    "date": "a date or time",
    "empty": "empty",
    "dropped": "marked so in the file",
}


@dataclass(frozen=True)
class Labelling:
    name: str
    labels: pd.Categorical
    literal: tuple[str, ...]
    usable: bool = True  # whether a run would take the labels for classes


@dataclass(frozen=True)
class Survey:
    table: Table
    columns: list[str]
    input_rows: int
    rows: NDArray[np.int64]
    labelling: Labelling | None
    features: Features
    frame: pd.DataFrame
    groups: NDArray[np.int64] | None
    warnings: list[str]
    missing_by_column: dict[str, tuple[str, ...]]

    @property
    def form(self) -> str:
        return self.table.description + (", decimal commas" if self.features.decimal else "")


def survey(source: Source, options: ReadOptions, *, for_training: bool) -> Survey:
    """Unless it is `for_training`, a table needs neither a label nor classes."""
    table, columns = read_whole(source, options)
    names = Names([column.name for column in columns], table)
    input_rows = len(columns[0].lines)
    missing = {
        names.names[names.resolve(reference, "data.missing")]: values
        for reference, values in options.missing_by_column.items()
    }
    columns = [
        replace(c, missing=(*options.missing_everywhere, *missing.get(c.name, ()))) for c in columns
    ]
    label = label_index(names, columns, options)
    if label is None and for_training:
        raise no_label(columns, table)
    roles = roles_of(names, label, options)

    labelling, rows = None, np.arange(input_rows)
    warnings: list[str] = []
    if label is not None:
        labelling, rows = _labelled_rows(columns[label], options, table)
        if len(rows) < input_rows:
            lines = columns[0].lines[rows]
            columns = [replace(c, cells=c.cells.take(rows), lines=lines) for c in columns]
        declared = table.declaration(label).type == "categorical" or label in {
            names.resolve(reference, "data.categorical") for reference in options.categorical
        }
        try:
            check_classes(labelling.labels, columns[label], options.positive, declared)
        except InputError as error:
            if for_training or not len(rows):
                raise
            warnings.append(f"A run would stop: {error}")
            labelling = replace(labelling, usable=False)
        else:
            warnings += rare_classes(labelling.labels, columns[label], options.positive)

    possible = candidates(columns, roles, table)
    features = infer_features(possible, table, options)
    # That the cases' names are no feature goes without saying.
    cases = columns[0].name if options.features_in_rows or options.labels else None
    table.notices[:0] = _left_out_notices(
        {n: r for n, r in features.left_out.items() if n != cases}
    )
    frame = pd.DataFrame(features.values, index=pd.RangeIndex(len(rows)))
    group = next((index for index, role in roles.items() if role == "group"), None)
    groups = None if group is None else _group_codes(columns[group])
    warnings += [] if group is not None else _repeats(columns, possible, features)
    if labelling is not None and labelling.usable and features.values:
        if group is None:
            warnings += hazards.duplicate_rows(frame, labelling.labels)
        warnings += label_leaks(features.values, labelling.labels, options.positive)
    for index, role in roles.items():
        if role in ("drop", "group"):
            features.left_out[names.names[index]] = "dropped" if role == "drop" else "group"
    return Survey(
        table,
        list(names.names),
        input_rows,
        rows,
        labelling,
        features,
        frame,
        groups,
        warnings,
        missing,
    )


def _labelled_rows(
    column: Column, options: ReadOptions, table: Table
) -> tuple[Labelling, NDArray[np.int64]]:
    literal = literal_labels(column, options.positive)
    if literal:
        table.notices.append(f"The label {quoted(literal[0])} is a class, not a missing value.")
    if set(literal) & set(literal_categories(column)):
        table.corrections.append(f"the declared label {quoted(literal[0])} is not missing")
    labels = read_labels(column, literal)
    rows = np.flatnonzero(labels.codes >= 0)
    if len(lines := column.lines[labels.codes < 0]):
        table.notices.append(
            f"Dropped {counted(len(lines), 'row')} without a label "
            f"({table.origin.unit} {listed([str(line) for line in lines], most=5)})."
        )
        table.notices.extend(classes_read_as_missing(column, labels))
    return Labelling(column.name, labels[rows], literal), rows


def _left_out_notices(left_out: dict[str, Reason]) -> list[str]:
    if not left_out:
        return []
    reasons = [f"{quoted(name)} ({_LEFT_OUT_AS[reason]})" for name, reason in left_out.items()]
    likeliest = min(left_out, key=is_named_identifier)
    example = setting("keep", [likeliest])
    return [f"Left out {listed(reasons)}. To use a column anyway: {example}."]


def _repeats(
    columns: Sequence[Column], possible: Sequence[Candidate], features: Features
) -> list[str]:
    """Identifiers repeat just the same when the user has dropped or kept them."""
    warnings: list[str] = []
    # A level of an index, such as the visit's number, may well have a few values that repeat.
    levels = {candidate.column.name for candidate in possible if candidate.unfit}
    for column in columns:
        left_out = features.left_out.get(column.name) == "identifier"
        if left_out or is_named_identifier(column.name):
            warnings += hazards.repeated_identifier(column, left_out and column.name not in levels)
    return warnings


def _group_codes(column: Column) -> NDArray[np.int64]:
    """Codes in order of first appearance, so that they do not depend on the groups' spelling."""
    groups = as_categories(column)
    if absent := counts_of(groups).get(""):
        raise InputError(
            f"{column.place(int(np.argmax(np.asarray(groups == ''))))}: the group column "
            f"{quoted(column.name)} has no value ({counted(absent, 'row')} in all). "
            "Fill in the group, or remove those rows."
        )
    return pd.factorize(groups.codes)[0].astype(np.int64)
