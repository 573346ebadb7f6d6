"""Make a table of the rows of a text file or a sheet: skip what is no data, refuse ragged rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.header import Expectation, Layout, find_layout, used_width
from scmsweep.reading.formats.records import Record, chunks_of
from scmsweep.reading.formats.subheaders import Subheaders, find_subheaders
from scmsweep.reading.options import DecimalMark, Format, ReadOptions
from scmsweep.reading.table import Chunk, Origin, Table, rows_per_chunk
from scmsweep.text.phrases import quoted, setting

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class Grid:
    """Rows of cells, among which may be titles, a header and blank rows."""

    origin: Origin
    format: Format
    description: str
    records: Iterator[Record]
    notices: list[str]
    corrections: list[str]
    separator: str | None = None  # None in a sheet, whose rows end at their last filled cell
    decimal: DecimalMark | None = None
    rows: int | None = None
    # Given the width and the first one's rows, the next chunks, while there is a quick way to them.
    quick_chunks: Callable[[int, int], Iterable[Chunk]] = lambda width, rows: ()


def table_from(grid: Grid, options: ReadOptions, expected: Expectation) -> Table:
    records = _without_blank_rows(grid)
    if not isinstance(options.header, bool | None):
        first_line = options.header
        records = (record for record in records if record[0] >= first_line)
    sample = _sample(records, grid)
    layout = find_layout(sample, options.header, expected, grid.origin)
    grid.notices.extend(layout.notices)
    below, subheaders = sample[layout.first_data :], Subheaders()
    if layout.has_header:
        line = sample[layout.first_data - 1][0]
        # Giving the header's line is the way to say that a line of words below it is data.
        known = (
            expected
            if isinstance(options.header, bool | None) and not options.features_in_rows
            else None
        )
        subheaders = find_subheaders(layout.header, line, below, known, grid.origin)
    if subheaders.count:
        grid.notices.append(subheaders.notice)
        grid.corrections.append("the lines that continue the header are no rows")
    rows = _data_rows(chain(below[subheaders.count :], records), layout, grid)
    return Table(
        origin=grid.origin,
        format=grid.format,
        description=grid.description + ("" if layout.has_header else ", no header"),
        header=layout.header,
        chunks=_chunks(rows, len(layout.header), grid, last_sampled=sample[-1][0]),
        has_header=layout.has_header,
        separator=grid.separator,
        decimal=grid.decimal,
        rows=grid.rows,
        declared=subheaders.declared,
        notices=grid.notices,
        corrections=grid.corrections,
    )


def _chunks(rows: Iterator[Record], width: int, grid: Grid, last_sampled: int) -> Iterator[Chunk]:
    """No record past the sample is read ahead, so the quick way and the records can take turns."""
    size, sampled = rows_per_chunk(width), []
    for record in islice(rows, size):
        sampled.append(record)
        if record[0] >= last_sampled:
            break
    quick = iter(grid.quick_chunks(width, size - len(sampled)) if 0 < len(sampled) < size else ())
    if rest := next(quick, None):
        [start] = chunks_of(sampled, width, grid.origin)
        columns = list(map(pa.concat_arrays, zip(start.columns, rest.columns, strict=True)))
        yield Chunk(columns, np.append(start.lines, rest.lines))
        yield from quick
        sampled = []
    for chunk in chunks_of(chain(sampled, rows), width, grid.origin):
        yield chunk
        if chunk.lines[-1] >= last_sampled:
            yield from grid.quick_chunks(width, size)


def _without_blank_rows(grid: Grid) -> Iterator[Record]:
    bare_separators = blanks = 0
    one_column = False
    for line, row in grid.records:
        if row and (row[0].strip() or used_width(row)):
            one_column, blanks = len(row) == 1, 0
            yield line, row
        elif one_column and row == [""]:  # a table of one column writes a missing value as ""
            yield line, row
        elif (blanks := blanks + 1) > limits.MAX_BLANK_RUN:
            raise limits.too_many_blanks(grid.origin.at(line))
        elif len(row) > 1:
            bare_separators += 1
    if bare_separators:
        grid.notices.append(f"Skipped {counted(bare_separators, 'row')} of nothing but separators.")


def _sample(records: Iterator[Record], grid: Grid) -> list[Record]:
    sample: list[Record] = []
    cells = 0
    for line, row in records:
        limits.check_columns(len(row), grid.origin.at(line))
        sample.append((line, row))
        cells += len(row)
        if len(sample) >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(sample) >= 10):
            break
    if grid.separator is None:
        width = max((used_width(row) for _, row in sample), default=0)
        return [(line, (row + [""] * width)[:width]) for line, row in sample]
    return sample


def _data_rows(records: Iterable[Record], layout: Layout, grid: Grid) -> Iterator[Record]:
    width = len(layout.header)
    comments, blanks, previous = 0, 0, None
    for line, row in records:
        blanks, previous = blanks + (line - previous - 1 if previous else 0), line
        if len(row) == width:
            yield line, row
        elif not (used := used_width(row)):
            continue
        elif used <= width and (len(row) >= layout.least_width or grid.separator is None):
            yield line, (row + [""] * width)[:width]
        elif row[0].startswith("# ") or (row[0].startswith("#") and used == 1):
            comments += 1
        else:
            raise _ragged(line, row, layout, grid)
    if blanks and width == 1:
        grid.notices.append(
            f"Skipped {counted(blanks, 'blank line')} between the rows, so later rows move up. In "
            "a table of one column, write a missing value as NA."
        )
    if comments:
        grid.notices.append(f"Skipped {counted(comments, 'comment line')} starting with #.")


def _ragged(line: int, row: list[str], layout: Layout, grid: Grid) -> InputError:
    others = "the header has" if layout.has_header else "the other rows have"
    fault = (
        f"{grid.origin.at(line)}: {counted(len(row), 'cell')}, but {others} {layout.least_width}"
    )
    if grid.separator is None:
        return InputError(f"{fault}. Clear the cells beside the table, or give them a header.")
    other = setting("separator", "," if grid.separator == ";" else ";")
    return InputError(
        f"{fault}: {quoted(grid.separator.join(row))}. Mend or remove the line, and put quotes "
        f"around a cell that holds a {quoted(grid.separator)}. If the separator or the header's "
        f"line was mistaken, name it, as in {other} or {setting('header', 2)}."
    )
