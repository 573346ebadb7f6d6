"""Cut a new table down to the few columns that a model needs, before it is read as usual."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.frames import open_frame
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Table
from scmsweep.reading.wide.layouts import as_plain_table, feature_lines
from scmsweep.reading.wide.lines import FeatureLines
from scmsweep.reading.wide.matrix import PLACE, Data, Matrix, as_data
from scmsweep.reading.wide.picking import picked


def narrowed(
    source: Data,
    schema: Schema,
    needed: Sequence[str],
    others: Collection[str],
    options: ReadOptions,
) -> tuple[Source, ReadOptions]:
    """The source and its options, or smaller ones with the needed features and any of `others`."""
    source, wanted = as_data(source), {*needed, *others}
    if isinstance(source, Matrix):
        return _of_matrix(source, schema, needed, options), options
    is_wide = bool(schema.packed_columns or schema.columns_from_rows)
    if isinstance(source, pd.DataFrame):
        keys = set(map(name_key, wanted))
        if is_wide and not options.features_in_rows and source.shape[1] > 1000:
            source = source.iloc[:, [name_key(str(name)) in keys for name in source.columns]]
        return source, options
    may_be_turned = is_wide or schema.features_in_rows
    if not may_be_turned or (lines := feature_lines(source, options)) is None:
        return as_plain_table(source, options)
    is_turned = options.features_in_rows or _has_features_in_rows(lines, schema)
    if not is_turned or (lines.is_plain and not is_wide):
        return source, options
    turned = options.model_copy(update={"features_in_rows": True})
    return picked(lines, schema, needed, others), turned


def _has_features_in_rows(lines: FeatureLines, schema: Schema) -> bool:
    header = set(map(name_key, [lines.corner, *lines.cases]))
    as_trained = schema.features_in_rows and header.isdisjoint(map(name_key, schema.features))
    return as_trained or lines.holds_only_bits


def _of_matrix(
    matrix: Matrix, schema: Schema, needed: Sequence[str], options: ReadOptions
) -> Table:
    """Its columns are found by name if it has names, and otherwise by their place in training."""
    trained = [name for name in schema.columns if name != schema.label]
    trained = trained or list(schema.features)  # a card lists no others
    if matrix.columns is not None:
        wanted = set(needed)
        positions = {name: i for i, name in enumerate(matrix.names()) if name in wanted}
    else:
        width = matrix.values.shape[1]
        names = list(schema.features) if width == len(schema.features) else trained
        if width != (schema.packed_columns or len(names)):
            raise InputError(
                f"{PLACE} has {counted(width, 'column')}, and training had "
                f"{schema.packed_columns or len(trained):,}. Give the same columns in the same "
                "order, or name them with columns=."
            )
        known = schema.positions or {name: i for i, name in enumerate(names)}
        positions = {name: known[name] for name in needed if name in known}
    labels = None if matrix.labels is None else matrix.labels.rename(schema.label)
    frame = replace(matrix, labels=labels).only(positions)
    # A frame with no column would have no rows either.
    return open_frame(frame if frame.shape[1] else frame.assign(row=frame.index), options, PLACE)
