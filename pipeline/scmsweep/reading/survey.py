"""Give every column of a table its role. Training and `inspect` both start from this."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading.cases.whole_table import read_whole
from scmsweep.reading.cells.text import as_categories, counts_of, literal_categories
from scmsweep.reading.columns.features import Features, infer_features
from scmsweep.reading.columns.names import Names
from scmsweep.reading.columns.roles import Candidate, candidates, label_index, no_label, roles_of
from scmsweep.reading.formats.source import Source
from scmsweep.reading.labels.checks import check_classes
from scmsweep.reading.labels.column import classes_read_as_missing, literal_labels, read_labels
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Column, Table
from scmsweep.reading.wide.layouts import as_plain_table
from scmsweep.text.phrases import listed, quoted

# From the labelled rows' numbers and groups, to the places of some of them.
Part = Callable[[IntArray, IntArray | None], IntArray]


@dataclass(frozen=True)
class Labelling:
    column: Column  # with the labelled rows only
    labels: pd.Categorical
    literal: tuple[str, ...]
    refusal: str | None = None  # why a run would not take the labels for classes


@dataclass(frozen=True)
class Survey:
    """A table as it is read. All but `input_rows` describe the labelled rows only."""

    table: Table
    options: ReadOptions
    columns: list[Column]
    input_rows: int
    rows: NDArray[np.int64]
    labelling: Labelling | None
    candidates: list[Candidate]
    features: Features
    frame: pd.DataFrame
    groups: NDArray[np.int64] | None
    missing_by_column: dict[str, tuple[str, ...]]

    @property
    def labels(self) -> pd.Categorical | None:
        """The labels, if a run would take them for classes."""
        return None if self.labelling is None or self.labelling.refusal else self.labelling.labels

    @property
    def form(self) -> str:
        return self.table.description + (", decimal commas" if self.features.decimal else "")


def survey(
    source: Source, options: ReadOptions, *, for_training: bool, part: Part | None = None
) -> Survey:
    """Unless it is `for_training`, a table needs neither a label nor classes.

    With a `part`, the labelled rows outside it are as if the table did not have them.
    """
    source, options = as_plain_table(source, options)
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
    for name, listed_values in {} if options.old_edition else options.categories.items():
        if (index := names.find(name)) is not None:
            own = columns[index].declared
            declaration = replace(own, categories=(*own.categories, *listed_values))
            columns[index] = replace(columns[index], declared=declaration)
    label = label_index(names, columns, options)
    if label is None and for_training:
        raise no_label(columns, table)
    roles = roles_of(names, label, options)

    labelling, rows = None, np.arange(input_rows)
    if label is not None:
        labels, literal, rows = _labelled_rows(columns[label], options, table)
        if len(rows) < input_rows:
            columns = _only(columns, rows)
        if part is not None:
            group = (_group_codes(columns[i]) for i, role in roles.items() if role == "group")
            kept = part(rows, next(group, None))
            input_rows -= len(rows) - len(kept)
            columns, rows = _only(columns, kept), rows[kept]
            labels = read_labels(columns[label], literal)
        labelling = Labelling(columns[label], labels, literal)
        declared = table.declaration(label).type == "categorical" or label in {
            names.resolve(reference, "data.categorical") for reference in options.categorical
        }
        try:
            check_classes(labels, columns[label], options.positives, declared)
        except InputError as error:
            if for_training or not len(rows):
                raise
            labelling = replace(labelling, refusal=str(error))

    possible = candidates(columns, roles, table)
    features = infer_features(possible, table, options)
    groups = None
    for index, role in roles.items():
        if role == "group":
            groups = _group_codes(columns[index])
        if role in ("drop", "group"):
            features.left_out[names.names[index]] = "dropped" if role == "drop" else "group"
    return Survey(
        table=table,
        options=options,
        columns=columns,
        input_rows=input_rows,
        rows=rows,
        labelling=labelling,
        candidates=possible,
        features=features,
        frame=pd.DataFrame(features.values, index=pd.RangeIndex(len(rows)), copy=False),
        groups=groups,
        missing_by_column=missing,
    )


def _only(columns: list[Column], rows: IntArray) -> list[Column]:
    lines = columns[0].lines[rows]
    return [replace(column, cells=column.cells.take(rows), lines=lines) for column in columns]


def _labelled_rows(
    column: Column, options: ReadOptions, table: Table
) -> tuple[pd.Categorical, tuple[str, ...], NDArray[np.int64]]:
    """The labels, the classes that are spelt like a missing value, and the labelled rows."""
    literal = literal_labels(column, options.positives)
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
    return labels[rows], literal, rows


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
