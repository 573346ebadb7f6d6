"""Find training's columns in a new table."""

from collections import Counter
from collections.abc import Sequence

from scmlearn.basics.wording import counted
from scmsweep.errors import AbsentColumnError, InputError
from scmsweep.reading.cases.whole_table import is_blank
from scmsweep.reading.columns.names import Names, unique_names
from scmsweep.reading.formats import libsvm
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Chunk, Table
from scmsweep.text.phrases import listed_names, quoted, setting


def names_in(table: Table, first: Chunk | None, schema: Schema, options: ReadOptions) -> Names:
    """The new table's column names: its own, or training's where it has none."""
    sparse = table.format == "libsvm"
    if table.has_header and not (sparse and _is_foreign_to_libsvm(schema)):
        return Names(unique_names(table), table)
    if (sparse or not schema.positional) and options.header is not False:
        raise InputError(
            f"{table.origin.name}: no header names the model's columns, "
            f"{listed_names(list(schema.features))}. Add one or, if the columns are in the same "
            f"order as in training, use {setting('header', False)}."
        )
    if sparse:
        others = [name for name in schema.columns or schema.features if name != schema.label]
        return Names([schema.label, *others][: len(table.header)], table)
    return Names(_layout_by_width(table, first, schema), table)


def _is_foreign_to_libsvm(schema: Schema) -> bool:
    return not all(map(libsvm.FEATURE.fullmatch, schema.features))


def _layout_by_width(table: Table, first: Chunk | None, schema: Schema) -> Sequence[str]:
    """Training's columns, with or without the label, or its features alone."""
    whole = list(schema.columns or [*schema.features, schema.label])
    unlabelled = [name for name in whole if name != schema.label]
    width = least = len(table.header)
    while first is not None and least > 1 and is_blank(first.columns[least - 1]):
        least -= 1  # a trailing separator, or a last column that is missing in every row
    layouts = [
        layout
        for layout in (whole, unlabelled, list(schema.features))
        if least <= len(layout) <= width
    ]
    placings = {
        tuple(index for index, name in enumerate(layout) if name in schema.features)
        for layout in layouts
    }
    if len(placings) == 1:
        return layouts[0]
    if layouts:
        raise InputError(
            f"{table.origin.name}: every row ends with a separator, so it is not clear whether "
            f"the label column {quoted(schema.label)} is there. Remove the trailing separators, "
            "or write ? for a missing last value."
        )
    raise InputError(
        f"{table.origin.name}: {counted(width, 'column')} and no header, but training had "
        f"{len(whole)} with the label and {len(unlabelled)} without. Give the same columns."
    )


def feature_indices(names: Names, schema: Schema, needed: Sequence[str]) -> dict[str, int]:
    """The column of each feature that the table has. It must have the `needed` ones."""
    found = {name: names.find(name) for name in schema.features}
    # The column "Age" may stand for "age", but not where the model has both.
    uses = Counter(found.values())
    indices = {
        name: index
        for name, index in found.items()
        if index is not None and (uses[index] == 1 or names.names[index] == name)
    }
    if absent := [name for name in needed if name not in indices]:
        error = AbsentColumnError(
            f"{names.table.origin.name}: the model needs {counted(len(absent), 'column')} that "
            f"the table lacks: {listed_names(absent)}. {names.advice(absent[0])}"
        )
        error.columns = tuple(absent)
        raise error
    return indices


def label_index(names: Names, schema: Schema) -> int:
    index = names.find(schema.label) if names.table.label is None else names.table.label
    if index is None:
        raise InputError(
            f"{names.table.origin.name}: the label column {quoted(schema.label)} is needed to "
            f"count errors, and the table lacks it. The columns are {listed_names(names.names)}."
        )
    return index
