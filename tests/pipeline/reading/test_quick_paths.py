"""Arrow's quick ways with plain lines and plain numbers give what the careful ways give."""

import random

import numpy as np
import pyarrow as pa
import pytest

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions
from scmsweep.reading.cells import numbers
from scmsweep.reading.cells.appending import GatheredCells
from scmsweep.reading.cells.text import as_text
from scmsweep.reading.formats import plain_lines
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.source import open_table
from scmsweep.reading.table import TEXT, Column, Origin

PLAIN = ["1", "-2.5", "", "red", "light blue", "é", "NA", "# 1", "a\\", "x ", " x", "\xa0"]
QUOTED = ['"a"', '"a,b;c\td|"', '""', '"say ""a"" b"', '" a "', '" "']
AWKWARD = ['"a\nb"', '"a" ', ' "a"', 'a"b', '"a"b', '"', "\ufeffa", "\x1a", "\0", "a" * 50, "\r"]
ODD_LINES = ["", " ", ",,", " , ,\xa0", '"","",""', "# a remark", "1,2", "1,2,3,", "1,2,3,4"]


def random_text(rng):
    separator, odd = rng.choice(",;|\t"), rng.choice([0, 0.01, 0.05])
    cells = rng.choice([PLAIN, PLAIN[:-2] + QUOTED, PLAIN + QUOTED])
    lines = [separator.join(line) for line in ("abc", "123", "456")]
    for _ in range(rng.randrange(60)):
        row = [rng.choice(AWKWARD if rng.random() < odd else cells) for _ in range(3)]
        is_odd = rng.random() < odd
        lines.append(
            rng.choice(ODD_LINES).replace(",", separator) if is_odd else separator.join(row)
        )
    end = rng.choice(["\n", "\r\n", "\r"])
    return end.join(lines) + rng.choice(["", end, 2 * end]), separator


def all_that_is_read(path, separator):
    seen = []
    try:
        with open_table(path, ReadOptions(separator=separator), Expectation()) as table:
            for chunk in table.chunks:
                seen.append((chunk.lines.tolist(), [cells.to_pylist() for cells in chunk.columns]))
    except InputError as error:
        return seen, str(error)
    return seen, table.notices


def test_plain_lines_split_as_the_standard_library_splits_them(save, monkeypatch):
    monkeypatch.setattr("scmsweep.reading.formats.grid._SAMPLE_ROWS", 5)
    monkeypatch.setattr("scmsweep.reading.formats.text_file._BLOCK_CHARACTERS", 37)
    monkeypatch.setattr("scmsweep.reading.limits.MAX_CELL_LENGTH", 45)
    plain_chunk, tried, rng = plain_lines._plain_chunk, [], random.Random(0)

    def counted(*arguments):
        tried.append(chunk := plain_chunk(*arguments))
        return chunk

    monkeypatch.setattr(plain_lines, "_plain_chunk", counted)
    for _ in range(120):
        monkeypatch.setattr("scmsweep.reading.table._CHUNK_ROWS", rng.choice([2, 4, 9]))
        text, separator = random_text(rng)
        path = save(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        quick = all_that_is_read(path, separator)
        with monkeypatch.context() as careful:
            careful.setattr(plain_lines, "_PLAIN_SEPARATORS", "")
            assert quick == all_that_is_read(path, separator), text
    assert 0.1 < tried.count(None) / len(tried) < 0.6  # both ways had their turns


@pytest.mark.parametrize("seed", range(20))
def test_plain_numbers_are_those_of_the_careful_way(seed, monkeypatch):
    monkeypatch.setattr(numbers, "_AT_ONCE", 16)
    rng = random.Random(seed)
    forms = rng.sample(["{:.0f}", "{:.2f}", "{:.3f}", "{!r}", "{:e}", "{:+.1f}", "", "NA"], 3)
    texts = [rng.choice(forms).format(rng.gauss(0, 10 ** rng.randrange(4))) for _ in range(100)]
    column = Column("x", pa.array(["1.5", *texts], TEXT)[1:], np.arange(100), Origin("t"))
    quick, careful = numbers.Numerals(column), numbers.Numerals(column)
    vars(careful)["plain"] = None
    assert quick.plain is not None
    expected = [float(text) if text not in ("", "NA") else np.nan for text in texts]
    np.testing.assert_array_equal(quick.values("."), expected)
    np.testing.assert_array_equal(careful.values("."), expected)
    assert quick.evident_mark == careful.evident_mark


@pytest.mark.parametrize("expected", [0, 9, 40, 10**12])
@pytest.mark.parametrize("odd", [pa.array(["z"], TEXT), pa.array([None], TEXT), pa.array([1.5])])
def test_chunks_that_are_joined_as_they_come_are_the_same_cells(expected, odd):
    texts = [["", ""], ["skipped", "a", "é"], [], ["long" * 50] * 30]
    parts = [pa.array(part, TEXT)[int("skipped" in part) :] for part in texts]
    parts += [odd, parts[1]]
    gathered = GatheredCells(expected)
    for part in parts:
        gathered.add(part)
    whole = gathered.whole()
    whole.validate(full=True)
    assert whole.equals(pa.concat_arrays(parts if odd.type == TEXT else list(map(as_text, parts))))
