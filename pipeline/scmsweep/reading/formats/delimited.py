"""CSV, TSV and whitespace-separated text.

The standard library splits the rows. Unlike Arrow's and pandas's readers, it tells the line of
every row, quoted line breaks included, and messages depend on that. Below the first rows, Arrow
splits each chunk that is plain: see plain_lines.py.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cells.notation import looks_numeric
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.grid import Grid, table_from
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.plain_lines import plain_chunks
from scmsweep.reading.formats.records import Record
from scmsweep.reading.formats.text_file import Lines, TextFile
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Origin, Table
from scmsweep.text.phrases import quoted, setting

_WHITESPACE = " "
# Of two that fit equally well, the earlier is the less likely to be part of a value.
_SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", _WHITESPACE: "whitespace"}
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 2**19
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\s*', re.I)
_OTHER_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


def open_delimited(text: TextFile, options: ReadOptions, expected: Expectation) -> Table:
    sample = _sample(text)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    corrections: list[str] = []
    separator = options.separator or (hint[1] if hint else _choose(sample, expected, text.notices))
    if separator == "\t" and not (options.separator or hint) and _spaces_separate_too(sample):
        separator = _WHITESPACE
        corrections.append("spaces separate the cells, as well as tabs")
    lines = text.lines()
    records = _records(lines, separator, text.origin)
    grid = Grid(
        origin=text.origin,
        format="csv",
        description=text.describe(f"{_name_of(separator)}-separated text"),
        records=islice(records, 1 if hint else 0, None),
        notices=text.notices,
        corrections=corrections,
        separator=separator,
        rows=text.line_ends - 1,
        quick_chunks=partial(plain_chunks, lines, separator),
    )
    return table_from(grid, options, expected)


def _name_of(separator: str) -> str:
    return _SEPARATORS.get(separator, quoted(separator))


def _sample(text: TextFile) -> list[str]:
    sample: list[str] = []
    size = 0
    for line in islice(filter(str.strip, text.lines()), _SAMPLE_LINES):
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(sample) >= 5:
            break
    return sample


def _unpadded(lines: Iterable[str], separator: str) -> Iterable[str]:
    """Remove the padding that a strict reader would take for a cell or for a broken quote."""
    if separator == _WHITESPACE:
        return (line.replace("\t", " ").strip() + "\n" for line in lines)
    cell_end = f" +(?={re.escape(separator)}|$)"
    quoted_cell = re.compile(f'("(?:[^"]|"")*+"?)(?:{cell_end})?')
    # An odd quote belongs to a cell of several lines, whose start may not be in sight.
    any_quote = re.compile(f'("){cell_end}')
    return (
        (any_quote if line.count('"') % 2 else quoted_cell).sub(r"\1", line)
        if '" ' in line
        else line
        for line in lines
    )


def _records(lines: Lines, separator: str, origin: Origin) -> Iterator[Record]:
    # A lenient reader would let one stray quote swallow the rows after it without a word.
    reader = csv.reader(
        _unpadded(lines, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = lines.taken + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.cell_too_long(origin.at(line)) from error
        raise InputError(
            f"{origin.at(line)}: a cell opens with a quote that does not close at its end. "
            'Close the quote, and write a quote inside a quoted cell as "".'
        ) from error


@dataclass(frozen=True)
class _Trial:
    """How the sample splits on one separator."""

    separator: str
    fitting: int  # rows of the commonest width; 0 if that is one cell
    ragged: int  # rows of another width, below the first that fits
    numbers: int  # numeric cells in the last rows that fit
    words: int = 0  # the other cells there


def _try(sample: list[str], separator: str) -> _Trial:
    rows: list[list[str]] = []
    reader = csv.reader(_unpadded(sample, separator), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            rows.append(row)
    except csv.Error:
        pass  # the real reading reports it, with its line
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    fits = [0 < width <= len(row) and not any(row[width:]) for row in rows]
    if not any(fits):
        return _Trial(separator, 0, 0, 0)
    below_first = rows[fits.index(True) :]
    if sum(len(row) == 1 for row in below_first) > len(below_first) / 2:
        return _Trial(separator, 0, 0, 0)
    last_rows = [row for row in below_first if len(row) == width][-10:]
    numbers = sum(looks_numeric(cell) for row in last_rows for cell in row[:100])
    words = len(last_rows) * min(width, 100) - numbers
    return _Trial(separator, sum(fits), len(below_first) - sum(fits), numbers, words)


def _choose(sample: list[str], expected: Expectation, notices: list[str]) -> str:
    """The separator that gives the most rows of one width."""
    if sample and name_key(sample[0].strip().strip('"')) == expected.sole_feature:
        return "\t"  # a single column, in which a comma is a decimal mark
    sample = [line for line in sample if not line.startswith("#")] or sample
    candidates = dict.fromkeys([expected.separator or "\t", *_SEPARATORS])
    trials = [_try(sample, separator) for separator in candidates]
    most = max(trial.fitting for trial in trials)
    good = {t.separator: t for t in trials if t.fitting and t.fitting >= min(0.8 * most, most - 1)}
    if not good:
        return ","
    if "," in good and _commas_are_decimal(sample, good):
        del good[","]
    spaces = good.pop(_WHITESPACE, None)
    # Text has spaces in it, so they separate only if nothing else does, or to mend uneven tabs.
    if spaces and all(t.separator == "\t" and t.ragged > spaces.ragged for t in good.values()):
        return _WHITESPACE
    best, *others = sorted(good.values(), key=lambda t: (t.fitting, t.numbers), reverse=True)
    if others and (others[0].fitting, others[0].numbers) == (best.fitting, best.numbers):
        notices.append(
            f"Cells are split at each {_name_of(best.separator)}, though a "
            f"{_name_of(others[0].separator)} fits as well. For that, use "
            f"{setting('separator', others[0].separator)}."
        )
    return best.separator


def _spaces_separate_too(sample: list[str]) -> bool:
    """Whether the header fits only then, or cells such as "3.7  74.7" turn into numbers."""
    sample = [line for line in sample if not line.startswith("#")]
    tabs, spaces = _try(sample, "\t"), _try(sample, _WHITESPACE)
    if spaces.ragged or not tabs.fitting:
        return False
    if spaces.fitting == tabs.fitting:
        return spaces.numbers > tabs.numbers and spaces.words < tabs.words
    # If the rows are as wide either way, the extra line that fits is a header only above data.
    wider = spaces.numbers + spaces.words > tabs.numbers + tabs.words
    above_data = any(map(looks_numeric, "".join(sample[1:2]).split()))
    return (
        spaces.fitting > tabs.fitting and spaces.numbers >= tabs.numbers and (wider or above_data)
    )


def _commas_are_decimal(sample: list[str], good: dict[str, _Trial]) -> bool:
    if any(_OTHER_COMMA.search(line) for line in sample[len(sample) // 2 :]):
        return False
    rivals = [trial.numbers for separator, trial in good.items() if separator != ","]
    return max(rivals, default=0) >= max(1, good[","].numbers)
