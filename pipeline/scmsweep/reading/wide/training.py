"""Read a table for training: into bits if it is two-valued and wide, and else as usual."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmlearn.packing import pack
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.dataset import Dataset, dataset_of, read_dataset
from scmsweep.reading.formats.frames import open_frame
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.source import Source
from scmsweep.reading.survey import survey
from scmsweep.reading.table import Table
from scmsweep.reading.wide.gathering import gathered_from
from scmsweep.reading.wide.matrix import PLACE, Data, Matrix
from scmsweep.reading.wide.sizes import check_packed_size, fits_unpacked
from scmsweep.text.phrases import listed_counts, quoted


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


@dataclass(frozen=True)
class TrainingTable:
    dataset: Dataset
    packable: bool = True  # whether it has only 0s and 1s, and is of a kind that may be packed

    @property
    def two_valued(self) -> bool:
        features = self.dataset.features
        return self.packable or all(column.nunique() <= 2 for _, column in features.items())


@dataclass(frozen=True)
class TrainingReader:
    options: ReadOptions
    packed: bool | None  # as the user says
    packs_from: float  # features, if the user does not say and the table fits unpacked
    progress: Callable[[int], None] = lambda features: None

    def read(self, source: Data) -> TrainingTable:
        if isinstance(source, pd.DataFrame) and not fits_unpacked(len(source), source.shape[1] - 1):
            source = self._as_matrix(source)
        if isinstance(source, Matrix):
            return self._read_matrix(source)
        options = self.options
        found = None if self.packed is False else gathered_from(source, options, self.progress)
        if found and self._packs(len(found.bits), found.bits.width):
            table = found.lines.as_table(found.aside)
            return TrainingTable(_labelled(found.bits, table, found.options))
        return self._read_unpacked(source, options, bool(options.features_in_rows or self.packed))

    def _packs(self, rows: int, features: int) -> bool:
        if self.packed is not None:
            return self.packed
        return features >= self.packs_from or not fits_unpacked(rows, features)

    def _read_unpacked(self, source: Source, options: ReadOptions, may_pack: bool) -> TrainingTable:
        dataset = read_dataset(source, options)
        frame, kinds = dataset.features, set(dataset.schema.features.values())
        bits = pack(frame.to_numpy(), frame.columns) if may_pack and kinds == {"numeric"} else None
        if bits is None and self.packed:
            raise InputError(
                f"{dataset.description}: data.packed needs every feature to be 0 or 1, with none "
                "missing. Drop the others, or do without it."
            )
        if bits is not None and self._packs(*frame.shape):
            dataset = _with_bits(dataset, bits)
        return TrainingTable(dataset, packable=bits is not None)

    def _read_matrix(self, matrix: Matrix) -> TrainingTable:
        rows, features = matrix.values.shape
        if matrix.labels is None:
            raise InputError("with a matrix as the data, give its labels as an array: label=y.")
        if self.options.features_in_rows or self.options.labels:
            raise InputError(
                "data.features_in_rows and data.labels are for files. Give a matrix with a row for "
                "each case, such as X.T, and its labels as label=y."
            )
        options = self.options.model_copy(update={"label": str(matrix.labels.name)})
        plain = options.model_copy(update={"keep": (), "numeric": ()})
        about_columns = options.drop or options.group or options.categorical or options.missing
        if self._packs(rows, features) and not about_columns:
            check_packed_size(rows, features, PLACE)
            try:
                bits = pack(matrix.values, matrix.columns)
            except ValueError as error:
                raise InputError(f"{PLACE}: {error}.") from None
            if bits is not None:
                table = open_frame(matrix.labels.to_frame(), options, PLACE)
                return TrainingTable(_labelled(bits, table, plain))
        if not fits_unpacked(rows, features):
            raise InputError(
                f"{PLACE} has {rows:,} rows of {features:,} columns. Past "
                f"{limits.MAX_COLUMNS - 1:,} columns or {limits.MAX_CELLS:,} cells it must be "
                "packed, so every value must be 0 or 1, as in `X > 0`, and no setting may name a "
                "column."
            )
        return self._read_unpacked(open_frame(matrix.frame(), options, PLACE), options, True)

    def _as_matrix(self, frame: pd.DataFrame) -> pd.DataFrame | Matrix:
        """The frame itself, which is then refused, unless it is numbers beside a named label."""
        label = str(self.options.label)
        if self.options.features_in_rows or list(frame.columns).count(label) != 1:
            return frame
        features = frame.drop(columns=[label])
        if any(kind.kind not in "biuf" for kind in set(features.dtypes)):
            return frame
        return Matrix.of(features.to_numpy(), frame[label], list(features.columns))


def _labelled(bits: BitRows, table: Table, options: ReadOptions) -> PackedDataset:
    """The table has the labels and any groups, which are read as in any other table."""
    dataset = dataset_of(survey(table, options, for_training=True), options)
    return _with_bits(dataset, bits.take(dataset.rows))


def _with_bits(dataset: Dataset, bits: BitRows) -> PackedDataset:
    update: dict[str, Any] = {"features": {}, "columns": (), "packed_columns": bits.width}
    schema = dataset.schema.model_copy(update=update)
    emptied = replace(dataset, features=dataset.features[[]], schema=schema)
    return PackedDataset(**vars(emptied), bits=bits)
