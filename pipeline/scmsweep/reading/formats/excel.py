"""Excel workbooks: .xlsx through openpyxl, which streams, and .xls through xlrd."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.grid import Grid, table_from
from scmsweep.reading.formats.header import Expectation, used_width
from scmsweep.reading.formats.records import Record, spelt
from scmsweep.reading.names import name_key
from scmsweep.reading.options import DecimalMark, ReadOptions
from scmsweep.reading.table import Origin, Table
from scmsweep.text.phrases import cause_of, listed_names, quoted, setting

XLSX_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_GLANCE_ROWS = 50
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class _Sheet:
    name: str
    visible: bool
    rows: Callable[[], Iterator[Sequence[object]]]


def open_workbook(
    path: Path, name: str, options: ReadOptions, expected: Expectation, files: ExitStack
) -> Table:
    file = files.enter_context(path.open("rb"))
    with _damage_explained(name):
        old = file.read(4) == XLS_SIGNATURE
        sheets = _xls_sheets(path, files) if old else _xlsx_sheets(file, name, files)
    notices: list[str] = []
    if options.sheet is None:
        sheet = _sheet_with_table(sheets, name, expected, notices)
    else:
        sheet = _named_sheet(sheets, name, options.sheet)
    grid = Grid(
        origin=Origin(f"{name}, sheet {quoted(sheet.name)}", "row"),
        format="excel",
        description="Excel",
        records=_records(sheet, name, options.decimal),
        notices=notices,
        decimal=options.decimal or ".",
    )
    return table_from(grid, options, expected)


@contextmanager
def _damage_explained(place: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            yield
    except InputError:
        raise
    except Exception as error:  # both libraries raise whatever a damaged file trips over
        raise InputError(
            f"{place}: the workbook is cut short, damaged or locked by a password "
            f"({cause_of(error)}). Copy it again, or save it anew from Excel."
        ) from error


def _xlsx_sheets(file: io.BufferedReader, name: str, files: ExitStack) -> list[_Sheet]:
    import openpyxl

    with zipfile.ZipFile(file) as archive:
        limits.check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), name)
        if not any(entry.endswith("workbook.xml") for entry in archive.namelist()):
            raise InputError(
                f"{name}: this zip archive is no .xlsx workbook. Unpack it and give the table "
                "inside or, if it is another kind of spreadsheet, save it as .xlsx or CSV."
            )
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    files.callback(book.close)
    return [
        _Sheet(sheet.title, sheet.sheet_state == "visible", partial(_xlsx_rows, sheet))
        for sheet in book.worksheets
    ]


def _xlsx_rows(sheet: Any) -> Iterator[Sequence[object]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table
    yield from sheet.iter_rows(values_only=True)


def _xls_sheets(path: Path, files: ExitStack) -> list[_Sheet]:
    import xlrd

    book = xlrd.open_workbook(path, logfile=io.StringIO(), ragged_rows=True, use_mmap=False)
    files.callback(book.release_resources)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> Iterator[Sequence[object]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    return [_Sheet(s.name, not s.visibility, partial(rows, s)) for s in book.sheets()]


def _records(sheet: _Sheet, name: str, decimal: DecimalMark | None = None) -> Iterator[Record]:
    rows = enumerate(sheet.rows(), start=1)
    place, last_filled = f"{name}, sheet {quoted(sheet.name)}", 0
    while True:
        with _damage_explained(place):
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
