"""Read a whole table into memory, within the limits."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cases.opening import open_cases
from scmsweep.reading.cells.appending import GatheredCells
from scmsweep.reading.cells.text import as_text, matches
from scmsweep.reading.columns.names import is_position, name_key, unique_names
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import THREADS, Cells, Column, Table


def read_whole(source: Source, options: ReadOptions) -> tuple[Table, list[Column]]:
    named = options.label is not None and not is_position(options.label)
    expected = Expectation(frozenset([name_key(str(options.label))] if named else []))
    with open_cases(source, options, expected) as table:
        width, place = len(table.header), table.origin.name
        limits.check_training_size(table.rows or 0, width, 0, place)
        parts = [GatheredCells(table.rows or 0) for _ in range(width)]
        line_parts, rows, size = [], 0, 0
        for chunk in table.chunks:
            rows += len(chunk.lines)
            size += sum(cells.nbytes for cells in chunk.columns)
            limits.check_training_size(rows, width, size, place)
            line_parts.append(chunk.lines)
            for part, cells in zip(parts, chunk.columns, strict=True):
                part.add(cells)
    if not rows:
        raise InputError(f"{place}: the table has no data rows. Check that it is the right one.")

    lines = np.concatenate(line_parts)
    with ThreadPoolExecutor(THREADS) as threads:
        whole = (threads.map if len(line_parts) > 1 else map)(GatheredCells.whole, parts)
        columns = [
            Column(name, cells, lines, table.origin, table.declaration(index))
            for index, (name, cells) in enumerate(zip(unique_names(table), whole, strict=True))
        ]
    # Trailing separators make columns without a name or a value, which are nobody's "last".
    while len(columns) > 1 and not table.header[len(columns) - 1].strip():
        if not is_blank(columns[-1].cells):
            break
        columns.pop()
    if unused := width - len(columns):
        table.notices.append(f"Left out {counted(unused, 'empty column')} at the end.")
    return table, columns


def is_blank(cells: Cells) -> bool:
    return not matches(as_text(cells), r"\S").any()
