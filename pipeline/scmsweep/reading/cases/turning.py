"""Turn a table that has a feature on each line into one that has a case on each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cells.text import as_text, joined
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.table import Cells, Chunk, Declaration, Origin, Table

CASE_COLUMN = "case"


def turned(table: Table) -> Table:
    """The first column of the result holds the cases' names, which were the header."""
    place = table.origin.name
    cases = [name.strip() for name in table.header[1:]]
    while table.has_header and cases and not cases[-1]:
        cases.pop()  # trailing separators
    if not cases:
        raise InputError(
            f"{place}: under data.features_in_rows, the first column names the features and each "
            "other column is a case, but there is no other column."
        )
    features: list[str] = []
    columns: list[Cells] = []
    size = 0
    for chunk in table.chunks:
        features += as_text(chunk.columns[0]).to_pylist()
        limits.check_turned_features(len(features), place)
        size += sum(cells.nbytes for cells in chunk.columns)
        limits.check_training_size(len(cases), len(features), size, place)
        columns += _lines_of(chunk, len(cases))
    positions = np.arange(2, len(cases) + 2)
    return replace(
        table,
        origin=Origin(place, "column"),
        description=f"{table.description}, features in rows",
        header=[CASE_COLUMN, *features],
        chunks=iter([Chunk([text_array(cases), *columns], positions)]),
        has_header=True,
        declared={0: Declaration("identifier")},
        rows=len(cases),
        label=None,
    )


def _lines_of(chunk: Chunk, cases: int) -> Iterator[Cells]:
    by_case = joined(chunk.columns[1 : cases + 1])
    starts = np.arange(cases) * len(chunk.lines)
    return (by_case.take(starts + line) for line in range(len(chunk.lines)))
