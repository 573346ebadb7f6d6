"""Decide which columns are features, and of what kind. The labels play no part."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmlearn.data.widened import unwidened
from scmsweep.reading.cells.decimal_marks import decide_marks
from scmsweep.reading.cells.notation import SECONDS
from scmsweep.reading.cells.numbers import Numerals, with_evident_unit
from scmsweep.reading.cells.text import as_categories, counts_of, literal_categories, matches
from scmsweep.reading.columns import leaving_out
from scmsweep.reading.columns.leaving_out import Reason
from scmsweep.reading.columns.roles import Candidate
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.schema import Kind
from scmsweep.reading.table import TEXT, THREADS, Column, Table
from scmsweep.text.phrases import listed_names, quoted

Values = NDArray[np.float64] | pd.Categorical

_DIGIT = "[0-9０-９]"
_ROWS_FOR_THREADS = 2**16


@dataclass(frozen=True)
class TextColumn:
    values: pd.Categorical
    unfit: Reason | None  # why it would be left out, unless the user keeps it


@dataclass
class Features:
    values: dict[str, Values] = field(default_factory=dict)
    left_out: dict[str, Reason] = field(default_factory=dict)
    decimal: dict[str, DecimalMark] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    literal: dict[str, tuple[str, ...]] = field(default_factory=dict)
    texts: dict[str, TextColumn] = field(default_factory=dict)  # left out or not
    corrections: list[str] = field(default_factory=list)

    def add(self, other: "Features") -> None:
        self.values |= other.values
        self.left_out |= other.left_out
        self.decimal |= other.decimal
        self.units |= other.units
        self.literal |= other.literal
        self.texts |= other.texts
        self.corrections += other.corrections

    @property
    def kinds(self) -> dict[str, Kind]:
        return {
            name: "categorical" if isinstance(values, pd.Categorical) else "numeric"
            for name, values in self.values.items()
        }


def infer_features(candidates: Sequence[Candidate], table: Table, options: ReadOptions) -> Features:
    numeric = {
        candidate.column.name: numerals
        for candidate in candidates
        if (candidate.kept or not candidate.unfit)
        and (numerals := _as_numerals(candidate)) is not None
    }
    marks = decide_marks(list(numeric.values()), table, options.decimal)

    def alone(candidate: Candidate) -> Features:
        own, name = Features(), candidate.column.name
        if candidate.unfit and not candidate.kept:
            _leave_out(own, candidate, candidate.unfit)
        elif name in numeric:
            numerals, mark = numeric.pop(name), marks.get(name, ".")
            _add_numbers(own, candidate, numerals, mark, options, sole=len(candidates) == 1)
        else:
            _add_categories(own, candidate)
        return own

    features = Features()
    is_long = bool(candidates) and len(candidates[0].column.cells) > _ROWS_FOR_THREADS
    with ThreadPoolExecutor(THREADS) as threads:
        for own in (threads.map if is_long else map)(alone, candidates):
            features.add(own)
    table.corrections.extend(features.corrections)
    if durations := [name for name, unit in features.units.items() if unit == SECONDS]:
        table.corrections.append(f"the durations in {listed_names(durations)} are numbers")
    return features


def _add_numbers(
    features: Features,
    candidate: Candidate,
    numerals: Numerals,
    mark: DecimalMark,
    options: ReadOptions,
    sole: bool,
) -> None:
    name, values = candidate.column.name, numerals.values(mark, declarable=True)
    reason = leaving_out.reason_for_numbers(name, values, candidate.first, candidate.unnamed)
    # Of a sole column, nothing else could be meant to be the feature.
    if reason and not candidate.kept and not (sole and reason == "identifier"):
        features.left_out[name] = reason
        return
    features.values[name] = values if options.old_edition else unwidened(values)
    if mark == ",":
        features.decimal[name] = ","
    if numerals.unit:
        features.units[name] = numerals.unit


def _add_categories(features: Features, candidate: Candidate) -> None:
    column, literal = candidate.column, literal_categories(candidate.column)
    values = as_categories(column, literal)
    reason = leaving_out.reason_for_text(column.name, _filled_counts(values))
    features.texts[column.name] = TextColumn(values, reason)
    if reason and not candidate.kept:
        features.left_out[column.name] = reason
        return
    features.values[column.name] = values
    if used := [text for text in literal if text in values.categories]:
        features.literal[column.name] = tuple(used)
        features.corrections.append(f"{listed_names(used)} in {quoted(column.name)} is not missing")


def _leave_out(features: Features, candidate: Candidate, unfit: Reason) -> None:
    """Leaving the column out is a correction if its values alone would have made it a feature."""
    column = candidate.column
    if (values := Numerals(column).plain) is None:
        usual = leaving_out.reason_for_text(column.name, _filled_counts(as_categories(column)))
    else:
        finite = values[np.isfinite(values)]
        usual = leaving_out.reason_for_numbers(
            column.name, finite, candidate.first, candidate.unnamed
        )
    if usual is None:
        features.corrections.append(f"{quoted(column.name)} is left out ({unfit})")
    features.left_out[column.name] = "empty" if usual == "empty" else unfit


def _filled_counts(values: pd.Categorical) -> dict[str, int]:
    return {text: count for text, count in counts_of(values).items() if text}


def _has_only_words(column: Column) -> bool:
    """The quick way past a column of categories, which looks at each distinct cell once."""
    if column.cells.type != TEXT or matches(column.cells[:100], _DIGIT).any():
        return False
    distinct = replace(column, cells=pc.unique(column.cells))
    return Numerals(distinct).plain is None and not matches(distinct.cells, _DIGIT).any()


def _as_numerals(candidate: Candidate) -> Numerals | None:
    """The column as numerals if it is meant to hold numbers, even with a stray word among them."""
    if candidate.kind == "categorical":
        return None
    if candidate.kind is None and _has_only_words(candidate.column):
        return None
    numerals = with_evident_unit(candidate.column)
    if candidate.kind == "numeric":
        return numerals
    if numerals.plain is None and not matches(numerals.text, _DIGIT).any():
        return None
    words, filled = int(numerals.words.sum()), int(numerals.present.sum())
    if not words:
        return numerals
    if leaving_out.is_named_identifier(candidate.column.name):
        return None
    distinct_words = len(pc.unique(numerals.text.filter(numerals.words)))
    distinct_numbers = len(pc.unique(numerals.text.filter(numerals.present & ~numerals.words)))
    rare = words <= 0.05 * filled or (words == 1 and filled > 2)
    # 0, 1, 2 and "3+" are categories. Many numbers beside a word or two are measurements.
    measured = distinct_numbers > 10 and distinct_numbers > 4 * distinct_words
    return (
        numerals if rare or (measured and (distinct_words <= 5 or words <= 0.1 * filled)) else None
    )
