"""Excel workbooks: .xlsx through calamine, and .xls through xlrd."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from scmsweep.errors import InputError
from scmsweep.reading import editions, limits
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.damage import damage_explained
from scmsweep.reading.formats.grid import Grid, table_from
from scmsweep.reading.formats.header import Expectation, used_width
from scmsweep.reading.formats.records import Record, spelt
from scmsweep.reading.formats.xlsx_scan import ESCAPES_DECODED, scan_xlsx
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.table import Origin, Table
from scmsweep.text.phrases import listed_names, quoted, setting

_GLANCE_ROWS = 50
_ROWS_AT_ONCE = 256


# In a number format, a sign between quotes or after a backslash is only text.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.I)
_Formatted = tuple[int, int, str]  # a cell's row from 1, its column from 0, and its format


@dataclass(frozen=True)
class _Sheet:
    name: str
    visible: bool
    rows: Callable[[], Iterator[Sequence[object]]]
    number_formats: Callable[[], Iterator[_Formatted]]


def open_workbook(
    path: Path, name: str, options: ReadOptions, expected: Expectation, files: ExitStack
) -> Table:
    with path.open("rb") as file:
        old = file.read(2) != b"PK"
    # A workbook with a password is stored in the old container, whatever its version.
    with damage_explained(name, "workbook is locked by a password, or it" if old else "workbook"):
        corrections = [] if old else scan_xlsx(path, name)
        sheets = _xls_sheets(path, options, files) if old else _xlsx_sheets(path, files)
    notices: list[str] = []
    if options.sheet is None:
        sheet = _sheet_with_table(sheets, name, expected, notices)
    else:
        sheet = _named_sheet(sheets, name, options.sheet)
    records = _records(sheet, name, options.decimal)
    if expected.escapes and ESCAPES_DECODED in corrections:
        corrections.remove(ESCAPES_DECODED)
        records = ((number, list(map(editions.escaped, cells))) for number, cells in records)
    grid = Grid(
        origin=Origin(f"{name}, sheet {quoted(sheet.name)}", "row"),
        format="excel",
        description="Excel",
        records=records,
        notices=notices,
        corrections=corrections,
        decimal=options.decimal or ".",
    )
    table = table_from(grid, options, expected)
    return _with_percentages(table, sheet) if expected.percentages else table


def _with_percentages(table: Table, sheet: _Sheet) -> Table:
    lines: dict[int, set[int]] = {}
    with damage_explained(table.origin.name, "workbook, whose percent formats are needed,"):
        for line, column, code in sheet.number_formats():
            if "%" in code and "%" in _LITERAL.sub("", code):
                lines.setdefault(column, set()).add(line)
    shown = {i: replace(table.declaration(i), percent_lines=each) for i, each in lines.items()}
    return replace(table, declared={**table.declared, **shown})


def _xlsx_sheets(path: Path, files: ExitStack) -> list[_Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Given a path, calamine would go by its suffix.
    try:
        with path.open("rb") as file:
            book = files.enter_context(CalamineWorkbook.from_filelike(file))
    except CalamineError:
        book = files.enter_context(CalamineWorkbook.from_filelike(_zipped_anew(path)))
    loaded = lru_cache(maxsize=1)(partial(book.get_sheet_by_name, load_merged_cells=False))

    def rows(name: str) -> Iterator[Sequence[object]]:
        sheet = loaded(name)
        if sheet.start is not None:
            margin = [""] * sheet.start[1]
            yield from ([*margin, *map(_as_shown, row)] for row in sheet.iter_rows())

    return [
        _Sheet(
            sheet.name,
            sheet.visible == SheetVisibleEnum.Visible,
            partial(rows, sheet.name),
            partial(_xlsx_number_formats, path, sheet.name),
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _zipped_anew(path: Path) -> io.BytesIO:
    """calamine refuses an archive whose two lists of its entries differ, if only in their times."""
    copy = io.BytesIO()
    with ZipFile(path) as old, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as new:
        for entry in old.namelist():
            new.writestr(entry, old.read(entry))
    copy.seek(0)
    return copy


def _xlsx_number_formats(path: Path, name: str) -> Iterator[_Formatted]:
    """calamine gives no formats, and openpyxl, which does, is far slower."""
    from openpyxl import load_workbook

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        sheet: Any = load_workbook(file, read_only=True, data_only=True)[name]
        sheet.reset_dimensions()  # some programs state them wrongly
        for cell in chain.from_iterable(sheet.iter_rows()):
            if cell.value is not None:
                yield cell.row, cell.column - 1, cell.number_format


def _as_shown(value: object) -> object:
    if type(value) is date:
        return datetime.combine(value, time())  # spelt like the column's other moments
    if type(value) is float and 1e16 <= value < 1e21:
        return int(Decimal(repr(value)))  # a long identifier keeps its digits
    return value


def _xls_sheets(path: Path, options: ReadOptions, files: ExitStack) -> list[_Sheet]:
    import xlrd

    book = xlrd.open_workbook(
        path, logfile=io.StringIO(), ragged_rows=True, use_mmap=False, formatting_info=True
    )
    files.callback(book.release_resources)

    def number_format(cell: Any) -> str:
        known = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return (known and known.format_str) or ""

    def number_formats(sheet: Any) -> Iterator[_Formatted]:
        for line, row in enumerate(sheet.get_rows(), start=1):
            for column, cell in enumerate(row):
                if cell.value != "":
                    yield line, column, number_format(cell)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            if _ELAPSED.search(number_format(cell)) and not options.old_edition:
                return timedelta(milliseconds=round(cell.value * 86_400_000))
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> Iterator[Sequence[object]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    return [
        _Sheet(s.name, not s.visibility, partial(rows, s), partial(number_formats, s))
        for s in book.sheets()
    ]


def _records(sheet: _Sheet, name: str, decimal: DecimalMark | None = None) -> Iterator[Record]:
    rows = enumerate(sheet.rows(), start=1)
    place, last_filled = f"{name}, sheet {quoted(sheet.name)}", 0
    while True:
        with damage_explained(place, "workbook"):
            some = list(islice(rows, _ROWS_AT_ONCE))
        if not some:
            return
        for number, values in some:
            cells = [spelt(value, decimal) for value in values]
            if width := used_width(cells):
                last_filled = number
                yield number, cells[:width]
            elif number - last_filled > limits.MAX_BLANK_RUN:
                raise limits.too_many_blanks(place)


def _named_sheet(sheets: list[_Sheet], name: str, wanted: str | int) -> _Sheet:
    for sheet in sheets:
        if name_key(sheet.name) == name_key(str(wanted)):
            return sheet
    if isinstance(wanted, int) and wanted <= len(sheets):
        return sheets[wanted - 1]
    raise InputError(
        f"{name}: there is no sheet {quoted(str(wanted))}. "
        f"Set data.sheet to one of {listed_names([sheet.name for sheet in sheets])}."
    )


def _sheet_with_table(
    sheets: list[_Sheet], name: str, expected: Expectation, notices: list[str]
) -> _Sheet:
    """The first sheet with the expected column names, or else the first that holds a table."""

    def promise(sheet: _Sheet) -> tuple[bool, int, int]:
        rows = [row for _, row in islice(_records(sheet, name), _GLANCE_ROWS)]
        known = [expected.names_in(row) for row in rows]
        wide_rows = sum(len(row) > 1 for row in rows)
        return sheet.visible and wide_rows > 1, max(known, default=0), min(wide_rows, 10)

    if not sheets:
        raise InputError(
            f"{name}: the workbook has no sheet of cells. Check that it is the right one."
        )
    promises = [promise(sheet) for sheet in sheets]
    chosen = sheets[promises.index(max(promises))]
    others = [s.name for s, p in zip(sheets, promises, strict=True) if p[0] and s is not chosen]
    if others:
        notices.append(
            f"Read the sheet {quoted(chosen.name)}, and not {listed_names(others)}. "
            f"For another, use {setting('sheet', others[0])}."
        )
    return chosen
