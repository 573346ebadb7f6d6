"""Decide whether 1,234 is a little over one or a little over a thousand."""

from collections.abc import Iterable, Mapping, Sequence

from scmsweep.errors import InputError
from scmsweep.reading.cells.numbers import Numerals
from scmsweep.reading.cells.text import matches
from scmsweep.reading.options import DecimalMark
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Table
from scmsweep.text.phrases import quoted, setting


def decide_marks(
    columns: Sequence[Numerals],
    table: Table,
    given: DecimalMark | None,
    decided: Mapping[str, DecimalMark] | None = None,
    training: Schema | None = None,
    unread: Iterable[Numerals] = (),
) -> dict[str, DecimalMark]:
    """The decimal mark of each column in which it makes a difference, with those `decided` before.

    The option decides, or else the column's own cells, or else the other columns' cells, or else
    a training file of the same form. If none of them does, the file is ambiguous.
    The `unread` columns are looked at only if their cells are needed as evidence.
    """
    if given is not None:
        return {numerals.column.name: given for numerals in columns}
    marks = dict(decided or {})
    undecided = [numerals for numerals in columns if numerals.column.name not in marks]
    shown = {*marks.values(), *(numerals.evident_mark for numerals in undecided)} - {None}
    if any(numerals.evident_mark is None and len(numerals.ambiguous) for numerals in undecided):
        shown |= {numerals.evident_mark for numerals in unread} - {None}
    usual = next(iter(shown)) if len(shown) == 1 else None
    for numerals in undecided:
        name, mark = numerals.column.name, numerals.evident_mark
        trained = None
        if training is not None and training.separator == table.separator:
            trained = training.decimal.get(name, ".")
        if mark != "." and table.decimal == "." and _has_ambiguous_point(numerals):
            # A stored 1.234 has no thousands, whatever the text around it has.
            if mark is None and trained == ",":
                raise _ambiguous(numerals)
            mark = "."
        elif mark is None and len(numerals.ambiguous):
            mark = _settle(numerals, table, usual, trained)
        if mark is not None:
            marks[name] = mark
    return marks


def _has_ambiguous_point(numerals: Numerals) -> bool:
    rows = numerals.ambiguous
    return len(rows) > 0 and bool(matches(numerals.bare.take(rows), r"\.").any())


def _settle(
    numerals: Numerals, table: Table, usual: DecimalMark | None, trained: DecimalMark | None
) -> DecimalMark:
    cell = numerals.cell(int(numerals.ambiguous[0]))
    mark = usual or trained
    # Where semicolons do not hint at decimal commas, 1.234 is just a number.
    if "," not in cell and (mark == "." or (mark is None and table.separator != ";")):
        return "."
    if mark is None:
        raise _ambiguous(numerals)
    table.notices.append(
        f"The decimal mark in {quoted(numerals.column.name)}, which holds {quoted(cell)}, is "
        f"taken to be {quoted(mark)}, as in {'the other columns' if usual else 'training'}."
    )
    return mark


def _ambiguous(numerals: Numerals) -> InputError:
    return InputError(
        f"{numerals.holds(int(numerals.ambiguous[0]))}, and nothing in the file tells a decimal "
        f"mark from a thousands mark. Name the decimal mark with {setting('decimal', '.')} or "
        f"{setting('decimal', ',')}."
    )
