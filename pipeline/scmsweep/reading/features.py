"""Decide which columns are features, and of what kind. The labels play no part."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmsweep.reading import doubts, leaving_out
from scmsweep.reading.cells import as_categories, counts_of, matches
from scmsweep.reading.decimal_marks import decide_marks
from scmsweep.reading.leaving_out import Reason
from scmsweep.reading.numbers import Numerals, with_evident_unit
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.schema import Kind
from scmsweep.reading.table import Column, Table
from scmsweep.text.phrases import listed_names

Values = NDArray[np.float64] | pd.Categorical


@dataclass(frozen=True)
class Candidate:
    """A column that may become a feature."""

    column: Column
    kind: Kind | None  # as declared by the options or the format
    kept: bool  # the options overrule leaving it out
    first: bool
    unnamed: bool
    unfit: Reason | None = None  # why the format says that it is no feature


@dataclass
class Features:
    values: dict[str, Values] = field(default_factory=dict)
    left_out: dict[str, Reason] = field(default_factory=dict)
    decimal: dict[str, DecimalMark] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)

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
        and (numerals := _as_numerals(candidate, options.missing)) is not None
    }
    marks = decide_marks(list(numeric.values()), table, options.decimal)
    features = Features()
    for candidate in candidates:
        name = candidate.column.name
        if candidate.unfit and not candidate.kept:
            features.left_out[name] = candidate.unfit
            continue
        numerals = numeric.pop(name, None)
        values: Values
        reason: Reason | None
        if numerals is None:
            values = as_categories(candidate.column.cells, options.missing)
            counts = {text: count for text, count in counts_of(values).items() if text}
            reason = leaving_out.reason_for_text(name, counts)
            if candidate.kind is None and reason != "date":
                table.notices.extend(doubts.about_text(candidate.column, values, reason is None))
        else:
            values = numerals.values(marks.get(name, "."), declarable=True)
            reason = leaving_out.reason_for_numbers(
                name, values, candidate.first, candidate.unnamed
            )
            if reason == "identifier" and len(candidates) == 1:
                reason = None  # nothing else could be meant to be the feature
        if reason is not None and not candidate.kept:
            features.left_out[name] = reason
            continue
        features.values[name] = values
        if marks.get(name) == ",":
            features.decimal[name] = ","
        if numerals is not None:
            table.notices.extend(doubts.about_numbers(numerals))
            if numerals.unit:
                features.units[name] = numerals.unit
    if features.units:
        table.notices.append(
            f"Read the numbers in {listed_names(list(features.units))} "
            "without their currency or percent sign."
        )
    return features


def _as_numerals(candidate: Candidate, missing: Sequence[str]) -> Numerals | None:
    """The column as numerals if it is meant to hold numbers, even with a stray word among them."""
    if candidate.kind == "categorical":
        return None
    numerals = with_evident_unit(candidate.column, missing)
    if candidate.kind == "numeric":
        return numerals
    if numerals.plain is None and not matches(numerals.text, "[0-9０-９]").any():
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
