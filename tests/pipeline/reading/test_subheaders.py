"""Lines between the header and the data."""

import pytest

from tests.pipeline.reading.forms import text, xlsx

ROWS = [[str(i * i % 7), "EN"[i % 2], "pq"[i % 3 > 0]] for i in range(21)]
HEADER = ["dose", "site", "y"]
QUESTIONS = ["How much?", "Where?", "Did it work?"]
IMPORT_IDS = [f'{{"ImportId":"QID{i}"}}' for i in range(3)]


@pytest.mark.parametrize(
    "lines",
    [
        [["continuous", "discrete", "discrete"], ["", "", "class"]],
        [["c", "E N", "p q"], ["", "", "class"]],
        [["c", "d", "d"], []],
        [QUESTIONS, IMPORT_IDS],
        [QUESTIONS],
        [["Open-Ended Response", "Response", "Response"]],
    ],
)
@pytest.mark.parametrize("keep", [lambda rows: text(rows, "\t"), xlsx])
@pytest.mark.parametrize("label", ["y", "last"])
def test_lines_that_continue_the_header_are_no_rows(lines, keep, label, read):
    dataset = read(keep([HEADER, *lines, *ROWS]), label)
    assert (dataset.input_rows, dataset.classes) == (21, {"p": 7, "q": 14})
    assert dataset.schema.features == {"dose": "numeric", "site": "categorical"}
    assert dataset.corrections == ("the lines that continue the header are no rows",)


def test_oranges_types_and_flags_are_followed(read):
    dataset = read(text([HEADER, [*"ddd"], ["", "meta", "class"], *ROWS], "\t"))
    assert dataset.schema.features == {"dose": "categorical"}


def test_table_of_letters_is_not_oranges(read):
    assert read("a,b,y\nc,d,s\nm,w,c\nc,d,s\nm,d,c\n").input_rows == 4


def test_first_row_with_a_slip_is_still_a_row(refusal):
    assert "line 2" in refusal(text([HEADER, ["much", "far", "p"], *ROWS]))


def test_headers_line_says_that_the_next_is_data(refusal):
    assert "line 2" in refusal(text([HEADER, QUESTIONS, *ROWS]), header=1)
