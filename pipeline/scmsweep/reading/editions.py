"""How earlier releases read a table, so that their models and runs still read theirs alike.

Edition 2 is the reader of model formats 1 and 2, and edition 3 is the present one. A `Schema`
records its edition, and `versions.reader` asks for one. Edition 2 differs in these ways, each
behind a test of `options.old_edition`:

- It takes a SAS format for a date by a part of its name, and SPSS's and .xls's durations for dates.
- It reads an old Stata file's UTF-8 text as Windows-1252, where that can be done.
- It takes a title in a file of labels for the header.
- It reads NA as missing even where `data.categories` lists it.
- It packs a table by its width even under `data.columns_from_rows`.
- It knows neither VCF, Roary's CSV nor columns of annotations, and packs no missing value.
- Its `Schema` says nothing of how the file stored its columns.

The reader of format 1 is not kept: `Schema.corrected` is false for its models. Each place that now
reads otherwise says so in `Table.corrections`, and the functions here are all that use them.
"""

import re
from collections.abc import Iterator, Sequence

from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Table


def likely_cause(schema: Schema, corrections: Sequence[str]) -> str:
    """Why a model of format 1 may disagree with its own training file, or else ""."""
    if schema.corrected or not corrections:
        return ""
    return f". Likely cause: this version reads the file differently ({'; '.join(corrections[:3])})"


def about_respelt_categories(table: Table, schema: Schema, features: list[str]) -> Iterator[str]:
    """In these two formats, a correction can change how a category is spelt."""
    at_risk = table.format in ("excel", "arff") and not schema.corrected
    if at_risk and any(schema.features[name] == "categorical" for name in features):
        for correction in table.corrections:
            yield f"The version that trained the model read this otherwise: now {correction}."


def knows_escapes(schema: Schema) -> bool:
    """Whether the model knows a sheet's carriage return as _x000D_."""
    return not schema.corrected


def escaped(cell: str) -> str:
    """Control characters as Excel stores them, and as the reader of format 1 left them."""
    return re.sub(r"[\x00-\x08\x0b-\x1f]", lambda control: f"_x{ord(control[0]):04X}_", cell)
