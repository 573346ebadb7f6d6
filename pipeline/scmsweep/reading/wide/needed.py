"""Cut a new table down to the few columns that a model needs, before it is read as usual."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmlearn.data.rows import name_hash
from scmsweep.errors import InputError
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.frames import open_frame
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Table
from scmsweep.reading.wide.lines import FeatureLines, OtherLine, feature_lines
from scmsweep.reading.wide.matrix import PLACE, Data, Matrix, as_data
from scmsweep.text.phrases import listed_names, quoted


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
    if not (schema.packed_columns or schema.columns_from_rows):
        return source, options
    if isinstance(source, pd.DataFrame):
        keys = set(map(name_key, wanted))
        if not options.features_in_rows and source.shape[1] > 1000:
            source = source.iloc[:, [name_key(str(name)) in keys for name in source.columns]]
        return source, options
    lines = feature_lines(source, options)
    if lines is None or not (options.features_in_rows or _has_features_in_rows(lines, schema)):
        return source, options
    turned = options.model_copy(update={"features_in_rows": True})
    return _of_lines(lines, schema, needed, wanted), turned


def _has_features_in_rows(lines: FeatureLines, schema: Schema) -> bool:
    header = set(map(name_key, [lines.corner, *lines.cases]))
    return schema.features_in_rows and header.isdisjoint(map(name_key, schema.features))


def _of_lines(
    lines: FeatureLines, schema: Schema, needed: Sequence[str], wanted: set[str]
) -> Table:
    hashes = np.array([name_hash(name) for name in wanted], np.uint64)
    keys, places = set(map(name_key, wanted)), np.arange(len(lines.cases))
    found: dict[str, OtherLine] = {}
    for piece in lines:
        if isinstance(piece, OtherLine):
            kept = [piece] if name_key(piece.name) in keys else []
        else:
            bits = BitRows.of(piece.names, piece.words, places)
            chosen = np.flatnonzero(np.isin(piece.names.hashes, hashes)).tolist()
            kept = [OtherLine.of_bits(bits, i, piece.first + i) for i in chosen]
        for line in kept:
            if found.setdefault(line.name, line) is not line:
                raise InputError(
                    f"{lines.place}: lines {found[line.name].number} and {line.number} are both "
                    f"called {quoted(line.name)}. Give each feature its own name."
                )
    for name, line in found.items():
        if schema.packed_columns and name in needed:
            found[name] = replace(line, cells=line.digits)
    present = set(map(name_key, found))
    absent = [name for name in needed if name_key(name) not in present]
    if not absent:
        return lines.as_table(found.values())
    subject = f"{counted(len(absent), 'feature')} that the model needs: {listed_names(absent)}"
    if not schema.columns_from_rows or any(schema.features[name] != "numeric" for name in absent):
        raise InputError(f"{lines.place}: no line has {subject}. Add them, with 0 for absent.")
    zeros = [OtherLine(0, name, ["0"] * len(places)) for name in absent]
    notice = (
        f"{lines.place}, read with a feature on each line, lacks {subject}. Training listed a "
        "feature only if some case had it, so these count as absent from every case. If they are "
        "just spelt otherwise, the predictions are wrong."
    )
    return replace(lines.as_table([*found.values(), *zeros]), notices=[notice])


def _of_matrix(
    matrix: Matrix, schema: Schema, needed: Sequence[str], options: ReadOptions
) -> Table:
    """Its columns are found by name if it has names, and otherwise by their place in training."""
    trained = [name for name in schema.columns if name != schema.label]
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
        positions = {name: known[name] for name in needed}
    labels = None if matrix.labels is None else matrix.labels.rename(schema.label)
    frame = replace(matrix, labels=labels).only(positions)
    # A frame with no column would have no rows either.
    return open_frame(frame if frame.shape[1] else frame.assign(row=frame.index), options, PLACE)
