"""The columns that stand between the features' names and the cases, and describe the features."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, takewhile

from scmsweep.reading.cells.text import as_text
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.table import Cells, Chunk, Table
from scmsweep.reading.wide import roary
from scmsweep.reading.wide.pieces import TextLine
from scmsweep.text.phrases import listed_names

LINES_LOOKED_AT = 20


def count_annotations(rows: Sequence[Sequence[str]]) -> int:
    """How many columns of other values come before the 0s and 1s. The rows have no names."""
    columns = (set(TextLine(0, "", list(cells)).digits) for cells in zip(*rows, strict=True))
    count = len(list(takewhile(lambda seen: seen.isdisjoint("01") and seen != {""}, columns)))
    plain = sum(TextLine(0, "", list(row[count:])).is_two_valued for row in rows)
    return count if 2 * plain > len(rows) and count < len(rows[0]) else 0


def about_annotations(names: Sequence[str]) -> list[str]:
    notice = f"These columns describe the features, and are no cases: {listed_names(names)}."
    return [notice] if names else []


def without_annotations(table: Table) -> Table:
    """For a table with features in rows that could not be streamed, such as a workbook."""
    if (first := next(table.chunks, None)) is None:
        return table
    header, chunks = [name.strip() for name in table.header], chain([first], table.chunks)
    if is_roary := bool(roary.SIGNATURE.match(",".join(header[:2]).encode())):
        count = len(roary.annotations_in(header[1:]))
        table.notices.append(roary.NOTICE)
    else:
        top = [_texts(cells[:LINES_LOOKED_AT]) for cells in first.columns[1:]]
        count = count_annotations(list(zip(*top, strict=True)))
        table.notices.extend(about_annotations(header[1 : 1 + count]))

    def of_cases(chunk: Chunk) -> Chunk:
        cases = chunk.columns[1 + count :]
        if is_roary:
            cases = [text_array(roary.as_digits(_texts(cells))) for cells in cases]
        return Chunk([chunk.columns[0], *cases], chunk.lines)

    return replace(table, header=[header[0], *header[1 + count :]], chunks=map(of_cases, chunks))


def _texts(cells: Cells) -> list[str]:
    return [text.strip() for text in as_text(cells).to_pylist()]
