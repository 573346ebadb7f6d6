"""Separators, headers, encodings and sheets: settled by the file, or else by an option."""

import pytest
from pydantic import ValidationError

from scmsweep.configuration.settings import read_sweep_file
from scmsweep.reading import ReadOptions
from tests.pipeline.reading.forms import xlsx


def said(dataset):
    return " ".join(dataset.notices)


@pytest.mark.parametrize("separator", ["\t", ";", " "])
def test_decimal_commas_are_not_taken_for_separators(separator, read):
    dataset = read("1,5_2,5_a\n3,5_4,5_b\n".replace("_", separator), "last")
    assert dataset.features.to_numpy().tolist() == [[1.5, 2.5], [3.5, 4.5]]


def test_separator_inside_every_row_does_not_beat_the_headers(read):
    dataset = read("tags,x,y\na;b;c;d,1,0\nb;c;d;e,2,1\nc;d;e;f,3,1\n")
    assert list(dataset.features) == ["tags", "x"]


def test_uneven_tabs_are_whitespace(read):
    dataset = read("1\t2\t0\n3\t\t4\t1\n5\t6\t1\n7\t8\t0\n", "last")
    assert dataset.features.to_numpy().tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\ty\n1.5  2\tp\n3   4\tq\n5 6\tq\n",
        "a b y\n1.5\t2\tp\n3\t4\tq\n5\t6\tq\n",
        "1.5  2\tp\n3   4\tq\n5 6\tq\n",
    ],
)
def test_spaces_and_tabs_may_both_separate(content, read):
    assert read(content, "last").features.to_numpy().tolist() == [[1.5, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("cell", ["1 234", "12 Main", "New York"])
def test_space_inside_every_cell_does_not_separate(cell, read):
    assert read(f"{cell}\t1\tp\n{cell}\t3\tq\n", "last").features.shape == (2, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_sweep_file_may_be_in_any_usual_encoding(encoding, save):
    path = save('[data]\nlabel = "½ décès™"\nlabels = "l.tsv"\n'.encode(encoding), "sweep.toml")
    expected = {"label": "½ décès™", "labels": str(path.with_name("l.tsv"))}
    assert read_sweep_file(path) == {"data": expected}


def test_two_separators_that_fit_equally_get_a_notice(read):
    content = "a,b;y\nu,v;p\nu,w;q\n"
    assert "data.separator" in said(read(content, "last"))
    assert read(content, "last", separator=",").schema.label == "b;y"


def test_unusual_separator_is_asked_for(read, refusal):
    assert "data.separator" in refusal("x~y\n1~0\n2~1\n")
    assert read("x~y\n1~0\n2~1\n", separator="~").classes == {"0": 1, "1": 1}


def test_header_of_numbers_is_known_by_the_labels_name(read):
    assert list(read("2019,2020,y\n1,2,0\n3,4,1\n").features) == ["2019", "2020"]


def test_header_that_counts_from_zero_is_a_header(read):
    dataset = read("0,1,2\n1.5,2,0\n3.5,4,1\n", "last")
    assert len(dataset.rows) == 2
    assert "data.header=false" in said(dataset)


def test_label_named_like_one_of_its_classes_keeps_its_header(read):
    dataset = read(",kind,spam\nr1,a,spam\nr2,b,ham\nr3,a,spam\n", "spam")
    assert dataset.classes == {"ham": 1, "spam": 2}


def test_class_given_as_the_label_does_not_make_a_header(refusal):
    assert "no header" in refusal("1,2,M\n3,4,B\n5,6,M\n", "M")


def test_table_of_words_says_how_its_first_line_was_taken(read):
    rows = "red,round,apple\nred,long,pepper\ngreen,round,apple\n"
    without, named = read(rows, "last"), read("colour,shape,kind\n" + rows, "last")
    assert len(without.rows) == len(named.rows) == 3
    assert "data.header=true" in said(without)
    assert "data.header=false" in said(named)


def test_header_option_overrules(read):
    assert list(read("10,20,1\n1,2,0\n3,4,1\n", "last", header=True).features) == ["10", "20"]
    assert len(read("a,p\nb,q\nb,q\n", "last", header=False).rows) == 3
    assert list(read("a,b,c\n\nu,v,w\n1,2,0\n3,4,1\n", "last", header=3).features) == ["u", "v"]


def test_skipped_titles_are_reported(read):
    assert 'Skipped 1 line above the table, starting with "Report"' in said(
        read("Report\nx,z,y\n1,2,0\n3,4,1\n")
    )


def test_title_that_is_the_labels_name_is_still_a_title(read):
    assert list(read("Y\nx,z,y\n1,2,0\n3,4,1\n").features) == ["x", "z"]


def test_repeated_names_are_numbered_without_clashing(read):
    dataset = read("x,x,x.1,,y\n1,2,3,4,0\n5,6,7,8,1\n")
    assert list(dataset.features) == ["x", "x.2", "x.1", "column4"]
    assert '"x.2"' in said(dataset)


def test_fallback_encoding_is_announced_and_can_be_overruled(read):
    content = "miasto,y\nŁódź,0\nKraków,1\n".encode("cp1250")
    assert "data.encoding" in said(read(content))
    assert list(read(content, encoding="cp1250").features["miasto"]) == ["Łódź", "Kraków"]


def test_sheet_with_the_label_is_read_and_others_are_named(read, refusal):
    book = xlsx([["a", "b"], [1, 0], [2, 1]], [["x", "y"], [3, 0], [4, 1]])
    assert list(read(book).features) == ["x"]
    assert "data.sheet" in said(read(book))
    assert list(read(book, "last", sheet=1).features) == ["a"]
    assert list(read(book, "last", sheet="sheet2").features) == ["x"]
    assert '"Sheet1", "Sheet2"' in refusal(book, sheet="Data")


@pytest.mark.parametrize(
    "options",
    [{"separator": ",,"}, {"encoding": "rot13"}, {"header": 0}, {"decimal": ";"}, {"lable": "y"}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(ValidationError):
        ReadOptions(**options)


def test_options_take_numbers_and_single_values():
    options = ReadOptions(positive=1, drop="id", missing=[-999], separator="tab")
    assert (options.positive, options.drop, options.missing) == ("1", ("id",), ("-999",))
    assert options.separator == "\t"


@pytest.mark.parametrize(
    "top",
    [
        "Heart data set\n\nx z y",
        "Patient,,Result\nx,z,y",
        "Exported today, by Ann, draft\n\nx,z,y",
        "Year,2024,\nx,z,y",
        "# x z y",
    ],
)
def test_header_is_told_from_titles_of_its_own_width(top, read):
    rows = "\n30,1,1\n40,2,0\n50,3,1\n"
    dataset = read(top + (rows if "," in top else rows.replace(",", " ")), "last")
    assert dataset.schema.columns == ("x", "z", "y")
