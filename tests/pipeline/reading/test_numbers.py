import numpy as np
import pandas as pd
import pytest

from tests.pipeline.reading.forms import xlsx


def column(*cells, separator="\t"):
    return f"x{separator}y\n" + "".join(f"{c}{separator}{i % 2}\n" for i, c in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12 %", "7,5%"], [12, 7.5]),
        (["5-", "１２"], [-5, 12]),
        # Halfway between two doubles, and just above: a sloppy parser gets one of them wrong.
        (["9007199254740993", "9007199254740993.0001"], [2.0**53, 2.0**53 + 2]),
    ],
)
def test_numbers_are_read_as_written(cells, values, read):
    assert list(read(column(*cells)).features["x"]) == values


@pytest.mark.parametrize(("cell", "separator"), [("1,234", "\t"), ("1.234", ";")])
def test_ambiguous_mark_is_refused_until_the_option_settles_it(cell, separator, read, refusal):
    content = column("7", cell, separator=separator)
    message = refusal(content)
    assert "line 3" in message
    assert "data.decimal" in message
    assert {read(content, decimal=mark).features["x"][1] for mark in ".,"} == {1.234, 1234}


def test_other_columns_settle_an_ambiguous_one_with_a_notice(read):
    dataset = read("x;z;y\n1.234;0,5;0\n2.500;1,5;1\n")
    assert list(dataset.features["x"]) == [1234, 2500]
    assert "as in the other columns" in dataset.notices[0]


def test_column_with_both_marks_is_refused_with_the_line(refusal):
    assert 'line 4: the numeric column "x" holds "3,5"' in refusal(column(1.5, 2.5, "3,5"))


def test_stored_number_is_never_read_as_thousands(read, refusal):
    book = xlsx([["x", "y"], [1.234, 0], ["2,5", 1]])
    assert "data.decimal" in refusal(book)
    assert list(read(book, decimal=",").features["x"]) == [1.234, 2.5]


def test_stray_word_is_refused_with_its_line_and_both_ways_out_work(read, refusal):
    content = column(1.5, 2.5, "tbd", 4.5)
    message = refusal(content)
    assert 'line 4: the numeric column "x" holds "tbd"' in message
    assert """--set data.missing='["tbd"]'""" in message
    np.testing.assert_array_equal(
        read(content, missing="tbd").features["x"], [1.5, 2.5, np.nan, 4.5]
    )
    assert read(content, categorical="x").schema.features == {"x": "categorical"}


def test_line_counts_titles_blank_lines_and_quoted_breaks(refusal):
    assert "line 8:" in refusal('Title\nn,x,y\n"a\nb",1,0\n\nc,2,1\nc,3,1\nc,oops,0\n')


def test_frequent_word_among_measurements_is_still_refused(refusal):
    assert '"refused"' in refusal(column(*np.arange(12) + 0.5, *["refused"] * 20))


def test_few_numbers_and_a_frequent_word_are_categories_with_a_notice(read):
    dataset = read(column(*[0, 1, 2, "3+"] * 5))
    assert dataset.schema.features == {"x": "categorical"}
    assert '"3+" in line 5' in dataset.notices[0]


def test_numbers_with_units_get_a_notice(read):
    assert "with a unit" in read(column(*[f"{n} kg" for n in range(12)] * 3)).notices[0]


def test_word_that_may_mean_zero_is_missing_with_a_notice(read):
    dataset = read(column(1, "none", "NA", 2))
    assert dataset.features["x"].isna().tolist() == [False, True, True, False]
    assert dataset.notices == ('Among the numbers in "x", "none" means missing.',)


def test_declared_missing_number_matches_by_value(read):
    dataset = read(column("-999.0", 3, -999), missing=[-999])
    assert dataset.features["x"].isna().tolist() == [True, False, True]


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "∞", "1e999", "2e100"])
def test_infinite_or_huge_number_is_refused(cell, read, refusal):
    content = column(1, cell, 2)
    assert f'line 3: the numeric column "x" holds "{cell}", and a number must be finite' in refusal(
        content
    )
    assert read(content, missing=cell).features["x"].isna().sum() == 1


def test_infinity_in_a_frame_is_refused_with_its_position(refusal):
    assert "position 1" in refusal(pd.DataFrame({"x": [1, np.inf], "y": [0, 1]}))
