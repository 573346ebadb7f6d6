"""Split lines of delimited text with Arrow, where that surely gives what the careful way would.

Plain lines each hold one row of the header's width. Their quotes enclose whole cells. Anything else
among a chunk's lines, such as a blank row or a quoted line break, leaves that chunk to the
standard library, which also words any error.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from scmsweep.reading import limits
from scmsweep.reading.cells.text import may_hold
from scmsweep.reading.formats.text_file import Block, Lines
from scmsweep.reading.table import TEXT, THREADS, Cells, Chunk, rows_per_chunk

_PLAIN_SEPARATORS = ",;|\t"


def plain_chunks(lines: Lines, separator: str, width: int, rows: int) -> Iterator[Chunk]:
    """The next chunks, up to the first that is not plain, whose lines are left to be read.

    The first has `rows` rows, and the others the usual number.
    """
    if separator not in _PLAIN_SEPARATORS or width < 2:
        return
    pending: deque[tuple[Block, Future[Chunk | None]]] = deque()
    ahead = 1  # until a chunk has proved plain
    with ThreadPoolExecutor(THREADS) as threads:
        while True:
            while len(pending) < ahead and (block := lines.take(rows)):
                rows = rows_per_chunk(width)
                pending.append((block, threads.submit(_plain_chunk, block, separator, width)))
            if not pending:
                return
            if (chunk := pending[0][1].result()) is None:
                lines.put_back([block for block, _ in pending])
                return
            pending.popleft()
            ahead = THREADS + 1
            yield chunk


def _plain_chunk(block: Block, separator: str, width: int) -> Chunk | None:
    content, rows = block.content, block.count
    if _has_long_line(content) or _has_marks(content):
        return None
    if b'"' in content and not _is_simply_quoted(content, separator):
        return None
    columns = _split(content, separator, width)
    if columns is None or len(columns[0]) != rows or _has_blank_row(columns):
        return None
    return Chunk(columns, block.first + np.arange(rows))


def _has_long_line(content: bytes) -> bool:
    """One that could hold too long a cell. Each step goes to the last line end within reach."""
    start = 0
    while len(content) - start > limits.MAX_CELL_LENGTH:
        if not (start := content.rfind(b"\n", start, start + limits.MAX_CELL_LENGTH) + 1):
            return True
    return False


def _has_marks(content: bytes) -> bool:
    """A NUL, DOS's end of file, or a byte order mark."""
    return (
        b"\0" in content
        or b"\x1a" in content
        or (b"\xef" in content and b"\xef\xbb\xbf" in content)
    )


def _is_simply_quoted(content: bytes, separator: str) -> bool:
    cell = rf'(?:"(?:[^"\n]|"")*"|[^ "\n{separator}][^"\n{separator}]*)?'
    pattern = rf"\A{cell}(?:[\n{separator}]{cell})*\z"
    return bool(pc.match_substring_regex(pa.scalar(content, pa.large_binary()), pattern).as_py())


def _split(content: bytes, separator: str, width: int) -> list[Cells] | None:
    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT), check_utf8=not content.isascii()
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    if b" " in content and b'"' not in content:  # the careful way skips the spaces before a cell
        return [pc.ascii_ltrim(c, " ") if may_hold(c, b" ") else c for c in columns]
    return columns


def _has_blank_row(columns: list[Cells]) -> bool:
    blank = pa.scalar(True)
    for cells in columns:
        blank = pc.and_(blank, pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)))
        if not pc.any(blank).as_py():
            return False
    return True
