"""Read a training table of 0s and 1s into bits: from lines of text, a matrix or a frame."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from scmlearn.data.bits import BitRows
from scmlearn.packing import pack
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.dataset import Dataset, PackedDataset, dataset_of, read_dataset
from scmsweep.reading.formats.frames import open_frame
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import AS_STORED
from scmsweep.reading.survey import survey
from scmsweep.reading.table import Table
from scmsweep.reading.wide.gathering import gathered_from, missing_is_absent
from scmsweep.reading.wide.matrix import PLACE, Data, Matrix
from scmsweep.reading.wide.sizes import check_packed_size, fits_unpacked
from scmsweep.text.phrases import listed_names, quoted, setting


@dataclass(frozen=True)
class Packing:
    """When a table of 0s and 1s is to be held as bits."""

    asked: bool | None = None  # what the user says
    from_features: float = math.inf  # if the user does not say, and the table fits unpacked
    progress: Callable[[int], None] = lambda features: None
    any_layout: bool = False  # whether even a table with a case on each line is packed unasked

    def suits(self, rows: int, features: int) -> bool:
        if self.asked is not None:
            return self.asked
        return features >= self.from_features or not fits_unpacked(rows, features)


def lines_as_bits(source: Source, options: ReadOptions, packing: Packing) -> PackedDataset | None:
    """None unless the source is text with a feature of 0s and 1s on each line, to be packed."""
    found = None if packing.asked is False else gathered_from(source, options, packing.progress)
    if found is None or not packing.suits(len(found.bits), found.bits.width):
        return None
    return _labelled(found.bits, *found.labels_table(options))


def frame_as_bits(dataset: Dataset, packing: Packing) -> Dataset:
    """A table that was read in the usual way, packed afterwards if it can and should be."""
    frame, kinds = dataset.features, set(dataset.schema.features.values())
    schema = dataset.schema
    of_presence = schema.features_in_rows or packing.asked or packing.any_layout
    takes_gaps = of_presence and schema.edition > 2 and packing.suits(*frame.shape)
    bits = None
    if kinds == {"numeric"}:
        bits = pack((frame.fillna(0) if takes_gaps else frame).to_numpy(), frame.columns)
    if bits is None and packing.asked:
        raise InputError(
            f"{dataset.description}: data.packed needs every feature to be 0 or 1. Drop the "
            "others, or do without it."
        )
    if bits is not None and packing.suits(*frame.shape):
        return _with_bits(replace(dataset, notices=(*dataset.notices, *_gaps_in(dataset))), bits)
    if bits is None and schema.features_in_rows and takes_gaps:
        dataset = replace(dataset, notices=(*dataset.notices, *_why_unpacked(frame)))
    return replace(dataset, packable=bits is not None)


def _why_unpacked(frame: pd.DataFrame) -> Iterator[str]:
    """If a few lines, such as totals, are all that stands in the way."""
    others = frame.columns[~(frame.isin([0, 1]) | frame.isna()).all()]
    if 0 < 2 * len(others) < frame.shape[1]:
        yield (
            "The table is not packed, since these have other values than 0 and 1: "
            f"{listed_names(list(others))}. If they are no features, name them with --drop. If "
            "they are, and a feature is listed because some case has it, use "
            f"{setting('columns_from_rows', True)}."
        )


def _gaps_in(dataset: Dataset) -> Iterator[str]:
    missing = dataset.features.isna()
    if len(columns := missing.columns[missing.any()]):
        row = dataset.rows[missing[columns[0]].argmax()] + 1
        first = f"{quoted(columns[0])} of case number {row:,}"
        yield missing_is_absent(int(missing.sum().sum()), len(columns), first)


def read_matrix(matrix: Matrix, options: ReadOptions, packing: Packing) -> Dataset:
    rows, features = matrix.values.shape
    if matrix.labels is None:
        raise InputError("with a matrix as the data, give its labels as an array: label=y.")
    if options.features_in_rows or options.labels:
        raise InputError(
            "data.features_in_rows and data.labels are for files. Give a matrix with a row for "
            "each case, such as X.T, and its labels as label=y."
        )
    options = options.model_copy(update={"label": str(matrix.labels.name)})
    plain = options.model_copy(update={"keep": (), "numeric": ()})
    about_columns = options.drop or options.group or options.categorical or options.missing
    if packing.suits(rows, features) and not about_columns:
        check_packed_size(rows, features, PLACE)
        try:
            bits = pack(matrix.values, matrix.columns)
        except ValueError as error:
            raise InputError(f"{PLACE}: {error}.") from None
        if bits is not None:
            return _labelled(bits, open_frame(matrix.labels.to_frame(), options, PLACE), plain)
    if not fits_unpacked(rows, features):
        raise InputError(
            f"{PLACE} has {rows:,} rows of {features:,} columns. Past "
            f"{limits.MAX_COLUMNS - 1:,} columns or {limits.MAX_CELLS:,} cells it must be "
            "packed, so every value must be 0 or 1, as in `X > 0`, and no setting may name a "
            "column."
        )
    return frame_as_bits(read_dataset(open_frame(matrix.frame(), options, PLACE), options), packing)


def matrix_if_large(data: Data, options: ReadOptions) -> Data:
    """A frame that is too large for the usual way, if it is numbers beside a named label."""
    if not isinstance(data, pd.DataFrame) or fits_unpacked(len(data), data.shape[1] - 1):
        return data
    label = str(options.label)
    if options.features_in_rows or list(data.columns).count(label) != 1:
        return data
    features = data.drop(columns=[label])
    if any(kind.kind not in "biuf" for kind in set(features.dtypes)):
        return data
    return Matrix.of(features.to_numpy(), data[label], list(features.columns))


def _labelled(bits: BitRows, table: Table, options: ReadOptions) -> PackedDataset:
    """The table has the labels and any groups, which are read as in any other table."""
    dataset = dataset_of(survey(table, options, for_training=True))
    return _with_bits(dataset, bits.take(dataset.rows))


def _with_bits(dataset: Dataset, bits: BitRows) -> PackedDataset:
    update: dict[str, Any] = {"features": {}, "columns": (), "packed_columns": bits.width}
    for field in AS_STORED:
        label, by_name = dataset.schema.label, getattr(dataset.schema, field)
        update[field] = {label: by_name[label]} if label in by_name else {}
    schema = dataset.schema.model_copy(update=update)
    emptied = replace(dataset, features=dataset.features[[]], schema=schema, packable=True)
    return PackedDataset(**vars(emptied), bits=bits)
