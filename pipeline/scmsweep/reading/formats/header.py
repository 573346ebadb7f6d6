"""Find the titles, the header and the first data row among a table's first rows."""

from collections import Counter
from dataclasses import dataclass

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading.cells.notation import looks_numeric
from scmsweep.reading.cells.text import means_no_number
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.records import Record
from scmsweep.reading.table import Origin
from scmsweep.text.phrases import quoted, setting

_MOST_TITLES = 100


@dataclass(frozen=True)
class Expectation:
    """What the label option or the training table says about this table."""

    names: frozenset[str] = frozenset()  # as `name_key` gives them
    columns: int = 0
    separator: str | None = None
    encoding: str | None = None
    positional: bool = False
    sole_feature: str | None = None  # with it, a table of one column is to be expected
    escapes: bool = False  # whether the model knows a sheet's carriage return as _x000D_
    percentages: bool = False  # whether it matters which of a sheet's cells are shown as such

    def names_in(self, row: list[str]) -> int:
        """How many of the names the row holds. A few that are numbers may be chance."""
        found = self.names & set(map(name_key, row))
        by_chance = all(map(looks_numeric, found)) and len(found) < len(self.names) - 1
        return 0 if by_chance else len(found)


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
    elif (found := _row_with_names(rows, shape, expected)) is not None or (
        found := _row_of_words(sample, shape)
    ) is not None:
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
    if header[0] == "#" and len(header) == shape.width + 1:
        header = header[1:]  # NumPy writes its header as a comment
    elif _lacks_row_names_cell(header, rows[top + 1 :]):
        header = ["row id", *header]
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

    def spans(self, row: list[str]) -> bool:
        """Whether the row is as wide as a header, which may leave one column unnamed."""
        return _filled(row) >= max(self.used - 1, min(self.used, 2))

    def is_data(self, row: list[str]) -> bool:
        numbers, words = self.tally(row)
        return numbers > words and len(row) >= self.used and not self.is_title(row)

    def is_title(self, row: list[str]) -> bool:
        filled = [cell for cell in row if cell.strip()]
        if not filled or looks_numeric(filled[0]) or means_no_number(filled[0]):
            return False
        if row[0] == "#" and len(row) == self.width + 1:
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


def _top_rows(rows: list[list[str]], shape: _Shape) -> list[list[str]]:
    """The rows down to the first that reads as data. The header is among them."""
    for index, row in enumerate(rows[:_MOST_TITLES]):
        # "Year, 2020" above a table also has a number where the data has one.
        if shape.is_data(row) and (shape.spans(row) or looks_numeric(row[0])):
            return rows[: index + 1]
    return rows[:_MOST_TITLES]


def _row_with_names(rows: list[list[str]], shape: _Shape, expected: Expectation) -> int | None:
    ranks = {
        index: (expected.names_in(row), shape.spans(row))
        for index, row in enumerate(_top_rows(rows, shape))
        if _filled(row) >= shape.used / 2 and not shape.is_title(row)
    }
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is None or not ranks[best][0]:
        return None
    # A class given in place of the label's name recurs, as a name does not.
    recurs = any(expected.names_in(row) for row in rows[best + 1 :])
    return None if recurs and shape.is_data(rows[best]) else best


def _row_of_words(sample: list[Record], shape: _Shape) -> int | None:
    """The fullest row that has words where the data below has numbers.

    Of equals it is the first below the last blank line: titles are above it, and units below.
    """
    ranks = {}
    for index, row in enumerate(_top_rows([row for _, row in sample], shape)):
        numbers, words = shape.tally(row)
        if words > numbers and not shape.is_title(row):
            blanks_above = sample[index][0] - index
            ranks[index] = min(_filled(row), shape.used), len(row) == shape.width, blanks_above
    return max(ranks, key=ranks.__getitem__, default=None)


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
