"""Stream a new table, reading each column as training did."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from scmlearn.basics.wording import counted
from scmlearn.data.widened import unwidened
from scmsweep.reading import editions
from scmsweep.reading.aside import Aside
from scmsweep.reading.cases.opening import open_cases
from scmsweep.reading.cells import percentages
from scmsweep.reading.cells.codes import Codebook
from scmsweep.reading.cells.decimal_marks import decide_marks
from scmsweep.reading.cells.numbers import Numerals
from scmsweep.reading.cells.text import as_categories, as_text
from scmsweep.reading.columns.features import Values
from scmsweep.reading.columns.matching import feature_indices, label_index, names_in
from scmsweep.reading.columns.names import Names, is_position, name_key
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.source import Source, open_table
from scmsweep.reading.labels.column import read_labels
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import TEXT, Chunk, Column
from scmsweep.reading.wide.matrix import Data
from scmsweep.reading.wide.needed import narrowed


@dataclass(frozen=True)
class Batch:
    features: pd.DataFrame  # as in a Dataset, in the schema's order; only the needed ones
    labels: pd.Categorical | None
    kept: pd.DataFrame  # the text of the columns to keep, as it went in
    notices: tuple[str, ...] = ()  # those that no earlier batch has brought
    aside: Mapping[str, Aside] = field(default_factory=dict)
    names_cases: bool = False  # whether the file's header does, so that `case` can be kept


def read_batches(
    source: Data,
    schema: Schema,
    *,
    labelled: bool = False,
    keep: Sequence[str] = (),
    aside: Mapping[str, str] | None = None,
    needed: Collection[str] | None = None,
    options: ReadOptions | None = None,
) -> Iterator[Batch]:
    """At least one batch, and one row for each data row, except unlabelled ones if `labelled`.

    Of the options, only those about the file's form count: the schema settles the columns.
    Only the `needed` features, which are all by default, must be there and are read.
    `aside` names other columns to hand over, each with the option that asked for it.
    """
    aside = aside or {}
    wanted = set(schema.features if needed is None else needed)
    features = [name for name in schema.features if name in wanted]
    named = [name for name in (*keep, *aside) if not is_position(name)]
    expected = Expectation(
        names=frozenset(map(name_key, [*schema.features, schema.label, *named])),
        columns=len(schema.columns),
        separator=schema.separator,
        encoding=schema.encoding,
        positional=schema.positional,
        escapes=editions.knows_escapes(schema),
        percentages=any(schema.units.get(name) == "%" for name in features),
        sole_feature=name_key(*features) if len(features) == 1 else None,
    )
    options = (options or ReadOptions()).as_of(schema.edition)
    source, options = narrowed(source, schema, features, [*named, schema.label], options)
    turn = options.features_in_rows or (
        schema.features_in_rows and not _has_features_in_columns(source, options, expected)
    )
    options = options.model_copy(update={"features_in_rows": turn, "label": schema.label})
    with open_cases(source, options, expected, named, labelled) as table:
        first = next(table.chunks, None)
        names = names_in(table, first, schema, options)
        table.notices.extend(editions.about_respelt_categories(table, schema, features))
        reader = _ChunkReader(
            names=names,
            schema=schema,
            codebook=Codebook(schema),
            missing=_missing_by_index(names, schema, options),
            decimal=options.decimal,
            features=feature_indices(names, schema, features),
            needed=wanted,
            label=label_index(names, schema) if labelled else None,
            kept={name: names.resolve(name, "--keep") for name in keep},
            aside={name: names.resolve(name, option) for name, option in aside.items()},
            turned=turn,
        )
        chunk = first or _no_rows(len(table.header))
        # One chunk ahead, so that the last batch brings the notices about the whole table.
        for following in chain(table.chunks, [None]):
            yield reader.batch(chunk, last=following is None)
            chunk = following or chunk


def _has_features_in_columns(source: Source, options: ReadOptions, expected: Expectation) -> bool:
    """A model that was trained on features in rows takes a new table either way round."""
    with open_table(source, options, expected) as table:
        return expected.names_in(table.header[1:]) > 0 or (
            name_key(table.header[0]) == expected.sole_feature
        )


def _missing_by_index(
    names: Names, schema: Schema, options: ReadOptions
) -> dict[int, tuple[str, ...]]:
    missing = dict.fromkeys(range(len(names.names)), (*schema.missing, *options.missing_everywhere))
    known = set(map(name_key, [*schema.columns, *schema.missing_codes]))
    by_column = (schema.missing_by_column, schema.missing_codes, options.missing_by_column)
    for name, values in chain.from_iterable(each.items() for each in by_column):
        if (index := names.find(name)) is not None:
            missing[index] += values
        elif name_key(name) not in known and not is_position(name):
            names.resolve(name, "data.missing")  # refuses the name
    return missing


def _no_rows(width: int) -> Chunk:
    return Chunk([pa.array([], TEXT)] * width, np.empty(0, dtype=np.int64))


@dataclass
class _ChunkReader:
    names: Names
    schema: Schema
    codebook: Codebook
    missing: dict[int, tuple[str, ...]]  # by column
    decimal: DecimalMark | None
    features: dict[str, int]
    needed: set[str]
    label: int | None
    kept: dict[str, int]
    aside: dict[str, int]
    turned: bool
    # Once a column has been read with a mark, it keeps that mark to the end of the file.
    marks: dict[str, DecimalMark] = field(default_factory=dict)
    unlabelled: int = 0
    started: bool = False

    def batch(self, chunk: Chunk, last: bool) -> Batch:
        table, labels = self.names.table, None
        if self.label is not None:
            labels, chunk = self._labelled(chunk, self.label)
        if last and self.unlabelled:
            table.notices.append(f"Dropped {counted(self.unlabelled, 'row')} without a label.")
        rows = pd.RangeIndex(len(chunk.lines))
        features = pd.DataFrame(self._features(chunk), index=rows)
        kept = {name: as_text(chunk.columns[i]).to_pylist() for name, i in self.kept.items()}
        notices = tuple(table.notices)
        table.notices.clear()
        aside = {
            name: Aside(self._column(chunk, self.names.names[i], i), table, self.decimal)
            for name, i in self.aside.items()
        }
        return Batch(
            features, labels, pd.DataFrame(kept, index=rows, dtype=str), notices, aside, self.turned
        )

    def _column(self, chunk: Chunk, name: str, index: int) -> Column:
        table, cells = self.names.table, chunk.columns[index]
        declared = table.declaration(index)
        column = Column(name, cells, chunk.lines, table.origin, declared, self.missing[index])
        if self.schema.units.get(name) == "%":
            return percentages.as_shown(column, table.decimal or ".")
        is_read = name in self.needed or index == self.label
        return self.codebook.applied_to(column) if is_read else column

    def _labelled(self, chunk: Chunk, index: int) -> tuple[pd.Categorical, Chunk]:
        column = self._column(chunk, self.schema.label, index)
        labels = read_labels(column, self.schema.literal_labels)
        rows = np.flatnonzero(labels.codes >= 0)
        if len(rows) == len(labels):
            return labels, chunk
        self.unlabelled += len(labels) - len(rows)
        return labels[rows], Chunk([cells.take(rows) for cells in chunk.columns], chunk.lines[rows])

    def _features(self, chunk: Chunk) -> dict[str, Values]:
        schema = self.schema
        columns = [self._column(chunk, name, index) for name, index in self.features.items()]
        numerals = [
            Numerals(column, schema.units.get(column.name))
            for column in columns
            if schema.features[column.name] == "numeric"
        ]
        read = {each.column.name: each for each in numerals if each.column.name in self.needed}
        unread = (each for each in numerals if each.column.name not in self.needed)
        self.marks = decide_marks(
            list(read.values()), self.names.table, self.decimal, self.marks, schema, unread
        )
        numbers = {name: each.values(self.marks.get(name, ".")) for name, each in read.items()}
        for name, each in read.items():
            if each.unit == "%" and not self.started:
                self.names.table.notices.extend(
                    percentages.about_fractions(each.column, numbers[name])
                )
        if schema.unwidened:
            numbers = {name: unwidened(values) for name, values in numbers.items()}
        self.started = True
        return {
            column.name: numbers[column.name]
            if column.name in read
            else as_categories(column, schema.literal_categories.get(column.name, ()))
            for column in columns
            if column.name in self.needed
        }
