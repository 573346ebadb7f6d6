"""Lines between the header and the data: Orange's types, a survey's questions, or units."""

import re
from dataclasses import dataclass, field

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading.cells.notation import looks_numeric
from scmsweep.reading.cells.text import means_no_number
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.records import Record
from scmsweep.reading.table import Declaration, Origin
from scmsweep.text.phrases import quoted, setting

_ORANGE_TYPES = {
    **dict.fromkeys(["c", "continuous", "numeric", "n"], Declaration("numeric")),
    **dict.fromkeys(["d", "discrete", "categorical"], Declaration("categorical")),
    **dict.fromkeys(["s", "string", "text"], Declaration()),
    **dict.fromkeys(["t", "time"], Declaration("date")),
}
_ORANGE_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=.*")
_QUALTRICS_ID = '{"ImportId":'
_MOST_LINES = 3
_FEWEST_DATA_ROWS = 5
_FEW_VALUES = 10


@dataclass(frozen=True)
class Subheaders:
    count: int = 0  # of the rows below the header
    notice: str = ""
    declared: dict[int, Declaration] = field(default_factory=dict)


def find_subheaders(
    header: list[str],
    header_line: int,
    below: list[Record],
    expected: Expectation | None,
    origin: Origin,
) -> Subheaders:
    """With nothing `expected`, only the lines that a known program writes are recognised."""
    rows = [[cell.strip() for cell in row] + [""] * (len(header) - len(row)) for _, row in below]
    rows = [row[: len(header)] for row in rows]
    blank_flags = len(below) > 1 and below[1][0] > below[0][0] + 1
    if orange := _orange(header, rows, blank_flags, origin):
        return orange
    for count, row in enumerate(rows[:2], start=1):
        if any(cell.startswith(_QUALTRICS_ID) for cell in row):
            lines = counted(count, origin.unit)
            return Subheaders(count, f"Skipped {lines} that Qualtrics writes below the header.")
    if expected is None or not (count := _lines_unlike_data(header, rows, expected)):
        return Subheaders()
    return Subheaders(
        count,
        f"Skipped {counted(count, origin.unit)} of words below the header, starting with "
        f"{quoted(' '.join(filter(None, rows[0])))}. If that is data, use "
        f"{setting('header', header_line)}.",
    )


def _orange(
    header: list[str], rows: list[list[str]], blank_flags: bool, origin: Origin
) -> Subheaders | None:
    """A line of types, and a line of flags such as "class", which may be blank."""
    count = 1 if blank_flags else 2
    if len(rows) < count or not any(rows[0]):
        return None
    flags = [[] if blank_flags else cell.split() for cell in rows[count - 1]]
    if not all(_ORANGE_FLAG.fullmatch(word) for words in flags for word in words[:1]):
        return None
    declared = {}
    recurring = 0
    for index, kind in enumerate(rows[0]):
        values = {row[index] for row in rows[count:]}
        listed = [value.replace("\\ ", " ") for value in re.split(r"(?<!\\) ", kind)]
        if kind in _ORANGE_TYPES:
            declared[index] = _ORANGE_TYPES[kind]
            recurring += kind in values
        elif len(listed) > 1 and values <= {*listed, "", "?"}:
            declared[index] = Declaration("categorical", tuple(listed))
        elif kind:
            return None
    if 2 * recurring >= len(declared):
        return None  # a table of letters
    for index, words in enumerate(flags):
        if {"weight", "w"}.intersection(words):
            raise InputError(
                f"{origin.name}: {quoted(header[index])} holds row weights, which are not "
                "supported, since a certificate counts each row once. Save the file without them."
            )
        if {"meta", "m", "ignore", "i"}.intersection(words):
            declared[index] = Declaration("ignored")
    return Subheaders(count, "Read the columns' types from Orange's header lines.", declared)


def _lines_unlike_data(header: list[str], rows: list[list[str]], expected: Expectation) -> int:
    if len(rows) < _MOST_LINES + _FEWEST_DATA_ROWS:
        return 0
    # In training, a line without a label is dropped and counted like any other such row.
    named = [index for index, name in enumerate(header) if name_key(name) in expected.names]
    if named and not expected.columns and not rows[0][named[0]]:
        return 0
    count = 0
    while count < _MOST_LINES and _is_unlike_data(rows[count], rows[_MOST_LINES:]):
        count += 1
    return count


def _is_unlike_data(row: list[str], data: list[list[str]]) -> bool:
    """No cell is like those below it, and more are odd than one typing error would explain."""
    oddness = 0
    for index, cell in enumerate(row):
        if means_no_number(cell):
            continue
        if looks_numeric(cell):
            return False
        values = [other[index] for other in data if not means_no_number(other[index])]
        if cell in values:
            return False
        if sum(map(looks_numeric, values)) > 0.9 * len(values):
            oddness += 2
        elif 0 < len(set(values)) <= min(_FEW_VALUES, len(values) / 4):
            oddness += 1
    return oddness >= 3
