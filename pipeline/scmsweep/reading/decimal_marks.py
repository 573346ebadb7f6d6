"""Decide whether 1,234 is a little over one or a little over a thousand."""

from collections.abc import Mapping, Sequence

from scmsweep.errors import InputError
from scmsweep.reading.cells import matches
from scmsweep.reading.numbers import Numerals
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.phrases import quoted, setting
from scmsweep.reading.table import Table


def decide_marks(
    columns: Sequence[Numerals],
    table: Table,
    given: DecimalMark | None,
    trained: Mapping[str, DecimalMark] | None = None,
) -> dict[str, DecimalMark]:
    """The decimal mark of each column in which it makes a difference.

    The option decides, or else the column's own cells, or else the other columns' cells, or else
    the training file. If none of them does, the file is ambiguous.
    """
    if given is not None:
        return {numerals.column.name: given for numerals in columns}
    elsewhere = {numerals.evident_mark for numerals in columns} - {None}
    marks: dict[str, DecimalMark] = {}
    for numerals in columns:
        name = numerals.column.name
        if numerals.evident_mark == ".":
            marks[name] = "."
        elif table.decimal == "." and _first_dotted(numerals) is not None:
            marks[name] = "."  # a stored 1.234 has no thousands, whatever the text around it has
        elif numerals.evident_mark == ",":
            marks[name] = ","
        elif len(numerals.ambiguous):
            usual = next(iter(elsewhere)) if len(elsewhere) == 1 else None
            known = None if trained is None else trained.get(name, ".")
            marks[name] = _settle(numerals, table, usual, known)
    return marks


def _first_dotted(numerals: Numerals) -> int | None:
    rows = numerals.ambiguous
    dotted = rows[matches(numerals.bare.take(rows), r"\.")] if len(rows) else rows
    return int(dotted[0]) if len(dotted) else None


def _settle(
    numerals: Numerals, table: Table, usual: DecimalMark | None, trained: DecimalMark | None
) -> DecimalMark:
    row = int(numerals.ambiguous[0])
    cell = numerals.cell(row)
    # A comma-separated file has no decimal commas unless it shows one, so its 1.234 is plain.
    if usual is None and "," not in cell and table.separator == ",":
        return "."
    mark = usual or trained
    if mark is None and "," not in cell and table.separator != ";":
        return "."
    if mark is None:
        raise InputError(
            f"{numerals.holds(row)}, and nothing in the file tells a decimal mark from a "
            f"thousands mark. Name the decimal mark with {setting('decimal', '.')} or "
            f"{setting('decimal', ',')}."
        )
    if mark == "," or "," in cell:
        table.notices.append(
            f"The decimal mark in {quoted(numerals.column.name)}, which holds {quoted(cell)}, is "
            f"taken to be {quoted(mark)}, as in {'the other columns' if usual else 'training'}."
        )
    return mark
