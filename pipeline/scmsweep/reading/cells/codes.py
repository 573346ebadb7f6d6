"""Read a new file's codes as the training file declared them: as categories, or as missing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from scmsweep.errors import InputError
from scmsweep.reading.cells.text import as_text, plain, tidied
from scmsweep.reading.options import Range
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Column
from scmsweep.text.phrases import quoted


@dataclass
class Codebook:
    """The training file's value labels and missing ranges, applied to one new file."""

    schema: Schema
    # Whether a column holds codes, where a code is also a name. Its first rows decide for all.
    holds_codes: dict[str, bool] = field(default_factory=dict)

    def applied_to(self, column: Column) -> Column:
        if span := self.schema.missing_ranges.get(column.name):
            column = _blanked(column, span)
        labels = self.schema.value_labels.get(column.name)
        if not labels or column.declared.value_labels:
            return column
        distinct = pc.unique(column.cells)
        texts = [plain(tidied(text)) for text in as_text(distinct).to_pylist()]
        if not self._holds_codes(column, set(texts), labels):
            return column
        cells = zip(distinct.to_pylist(), texts, strict=True)
        names = {cell: labels[text] for cell, text in cells if text in labels}
        return replace(column, declared=replace(column.declared, value_labels=names))

    def _holds_codes(self, column: Column, texts: set[str], labels: Mapping[str, str]) -> bool:
        names = set(labels.values())
        twofold = sorted(text for text in texts & names if labels.get(text, text) != text)
        if twofold and column.name not in self.holds_codes:
            only_codes, only_names = texts & (labels.keys() - names), texts & (names - set(labels))
            if bool(only_codes) == bool(only_names):
                raise InputError(
                    f"{column.origin.name}: {quoted(twofold[0])} in {quoted(column.name)} may be "
                    f"that category, or training's code for {quoted(labels[twofold[0]])}. Give a "
                    "Stata, SPSS or SAS file with its value labels, or more rows."
                )
            self.holds_codes[column.name] = bool(only_codes)
        return self.holds_codes.get(column.name, True)


def _blanked(column: Column, span: Range) -> Column:
    low = -np.inf if span[0] is None else span[0]
    high = np.inf if span[1] is None else span[1]
    encoded = pc.dictionary_encode(column.cells, null_encoding="encode")
    numbers = np.array([_number(text) for text in as_text(encoded.dictionary).to_pylist()])
    inside = ((low <= numbers) & (numbers <= high))[encoded.indices.to_numpy()]
    return replace(column, cells=pc.if_else(inside, None, column.cells))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
