"""Find the titles, the header and the first data row among a table's first rows."""

from collections import Counter
from dataclasses import dataclass

from scmsweep.errors import InputError
from scmsweep.reading.cells import means_no_number
from scmsweep.reading.formats.records import Record
from scmsweep.reading.names import name_key
from scmsweep.reading.notation import looks_numeric
from scmsweep.reading.phrases import counted, quoted, setting
from scmsweep.reading.table import Origin

_MOST_TITLES = 100


@dataclass(frozen=True)
class Expectation:
    """What the label option or the training table says about this table."""

    names: frozenset[str] = frozenset()  # as `name_key` gives them
    positional: bool = False

    def is_whole_header(self, line: str) -> bool:
        return name_key(line.strip().strip('"')) in self.names


@dataclass(frozen=True)
class Layout:
    header: list[str]
    has_header: bool
    first_data: int  # an index into the sample
    least_width: int  # a row may lack the cells after this, which only trailing separators make
    notices: list[str]


def used_width(row: list[str]) -> int:
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def find_layout(
    sample: list[Record], said: bool | int | None, expected: Expectation, origin: Origin
) -> Layout:
    rows = [row for _, row in sample]
    if not rows:
        where = "" if isinstance(said, bool | None) else f" from {origin.unit} {said} on"
        raise InputError(
            f"{origin.name}: there are no rows{where}. Check that it is the right one."
        )
    shape = _Shape.of(rows)
    doubt = None
    if not isinstance(said, bool | None):
        top, has_header = 0, True
    elif said is False:
        top, has_header = shape.first_below_titles(rows), False
    elif (found := _naming_row(rows, shape, expected)) is not None:
        top, has_header = found, True
    else:
        top = shape.first_below_titles(rows)
        has_header, doubt = (True, None) if said else _judge(rows[top:], shape, expected)

    notices = []
    if top:
        notices.append(
            f"Skipped {counted(top, origin.unit)} above the table, starting with "
            f"{quoted(' '.join(rows[0]).strip())}. If the header is among them, give its "
            f"number, as in {setting('header', sample[0][0])}."
        )
    if doubt:
        notices.append(
            f"{origin.unit.capitalize()} {sample[top][0]} is taken for "
            f"{'the header' if has_header else 'data'}, since {doubt}. "
            f"If that is wrong, use {setting('header', not has_header)}."
        )
    if not has_header:
        body = [row for row in rows[top:] if len(row) == shape.width] or rows[top:]
        least = min(shape.width, max(map(used_width, body)))
        return Layout([""] * shape.width, False, top, least, notices)

    header = rows[top]
    if _lacks_row_names_cell(header, rows[top + 1 :]):
        header = ["", *header]
        notices.append("The header is one name short, so the first column is taken for row names.")
    return Layout(header, True, top + 1, used_width(header), notices)


@dataclass(frozen=True)
class _Shape:
    """What the later rows of the sample, which are surely data, look like."""

    width: int
    used: int
    numeric: list[int]

    @classmethod
    def of(cls, rows: list[list[str]]) -> "_Shape":
        later = rows[len(rows) // 2 :]
        widths = Counter(map(len, later))
        overall = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], overall[width], width))
        body = [row for row in later if len(row) == width][-30:]
        numeric = []
        for index, cells in enumerate(zip(*body, strict=True)):
            numbers, words = _numbers_and_words(list(cells))
            if numbers > words:
                numeric.append(index)
        return cls(width, max(map(used_width, body)), numeric)

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and words the row has where the data has numbers."""
        return _numbers_and_words([row[index] for index in self.numeric if index < len(row)])

    def is_title(self, row: list[str]) -> bool:
        filled = [cell for cell in row if cell.strip()]
        if not filled or looks_numeric(filled[0]) or means_no_number(filled[0]):
            return False
        if len(row) != self.width:
            return filled[0].startswith(("#", "%")) or len(filled) <= self.used / 2
        return len(filled) == 1 and bool(row[0].strip()) and self.used > 2

    def first_below_titles(self, rows: list[list[str]]) -> int:
        return next((i for i, row in enumerate(rows[:_MOST_TITLES]) if not self.is_title(row)), 0)


def _numbers_and_words(cells: list[str]) -> tuple[int, int]:
    present = [cell for cell in cells if not means_no_number(cell)]
    numbers = sum(map(looks_numeric, present))
    return numbers, len(present) - numbers


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _naming_row(rows: list[list[str]], shape: _Shape, expected: Expectation) -> int | None:
    """The row that holds the expected names or, failing that, words above the numbers."""
    lead: list[int] = []
    for index, row in enumerate(rows[:_MOST_TITLES]):
        numbers, words = shape.tally(row)
        lead.append(index)
        if len(row) >= shape.used and numbers > words and _filled(row) > max(2, shape.used / 2):
            break
        if shape.used <= 2 and len(row) >= shape.used and numbers > words and index > 5:
            break
    wide = [
        i for i in lead if _filled(rows[i]) >= shape.used / 2 and len(rows[i]) >= shape.used - 1
    ]

    def rank(index: int) -> tuple[int, bool, int]:
        row = rows[index]
        known = len(expected.names & set(map(name_key, row)))
        return known, len(row) == shape.width, _filled(row)

    named = [index for index in wide if rank(index)[0]]
    if named:
        return max(named, key=rank)
    worded: list[int] = []
    for index in wide:
        numbers, words = shape.tally(rows[index])
        if numbers and numbers >= words and _filled(rows[index]) > min(2, shape.used - 1):
            break
        if words > numbers and not shape.is_title(rows[index]):
            worded.append(index)
    return max(worded, key=lambda index: _filled(rows[index]), default=None)


def _judge(rows: list[list[str]], shape: _Shape, expected: Expectation) -> tuple[bool, str | None]:
    """Whether a first row that no number gives away is a header, and the reason if in doubt."""
    first, below = rows[0], [row for row in rows[1:] if len(row) >= len(rows[0])]
    if expected.positional:
        return False, None
    counting = [cell.strip() for cell in first if cell.strip()]
    if len(counting) > 2 and counting == [str(number) for number in range(len(counting))]:
        return True, "it counts the columns from 0"
    numbers, words = shape.tally(first)
    if numbers:
        return False, "most of its cells are like those below" if words else None
    if any(cell.strip() and cell == row[i] for row in below for i, cell in enumerate(first)):
        return False, "its values recur below"
    return True, "none of its values recur below" if below else None


def _lacks_row_names_cell(header: list[str], body: list[list[str]]) -> bool:
    """R writes no header cell above its row names."""
    width = len(header) + 1
    return (
        len(body) > 2
        and all(len(row) == width for row in body)
        and any(used_width(row) == width for row in body)
        and len({row[0] for row in body}) == len(body)
        and all(row[0].isdecimal() or not looks_numeric(row[0]) for row in body)
    )
