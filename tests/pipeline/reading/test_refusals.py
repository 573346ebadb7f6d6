"""Damaged, foreign and oversized files get one message with the place and the cause."""

import bz2
import gzip

import openpyxl
import pytest

from scmsweep.reading import limits
from tests.pipeline.reading.forms import FORMS, written, xlsx, zipped

GOOD = "x,z,y\n1,2,0\n3,4,1\n"
ARFF = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n"


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    return written(book.save)


FAULTS = {
    "short row": (GOOD + "5,6\n", "line 4: 2 cells, but the header has 3"),
    "long row": (GOOD + "5,6,1,9\n", "line 4: 4 cells, but the header has 3"),
    "short first row": ("x,z,y\n1,0\n1,2,0\n3,4,1\n", "line 2: 2 cells"),
    "short first row, no header": ("1\n1,2,0\n3,4,1\n", "line 1: 1 cell"),
    "late ragged row": (GOOD + "1,2,0\n" * 900 + "5\n", "line 904: 1 cell"),
    "open quote": (GOOD + '5,6,"1\n7,8,0\n', "line 4: a cell opens with a quote"),
    "two stray quotes": (GOOD + '5,6,"1\n7,8,"0\n', "line 4: a cell opens with a quote"),
    "empty": ("", "the file is empty"),
    "blank": ("\n \n", "there are no rows"),
    "header only": ("x,y\n", "no data rows"),
    "binary": (bytes(range(256)) * 4, "binary file"),
    "nul": (GOOD * 9 + "1,\0,1\n", "line 28: a NUL byte"),
    "mixed encodings": ("x,y\né,0\n".encode() + b"\xe9,1\n", "line 3: this is not UTF-8"),
    "cut utf-16": (GOOD.encode("utf-16")[:-1], "not UTF-16"),
    "json": ('[{"x": 1, "y": 0}]', "JSON"),
    "web page": ("<!DOCTYPE html>\n<html>", "web page"),
    "zip": (zipped({"a.csv": GOOD, "b.csv": GOOD}), '"a.csv", "b.csv". Unpack it'),
    "document": (zipped({"mimetype": "", "content.xml": ""}), "no .xlsx workbook"),
    "tar": (gzip.compress(b"t.csv".ljust(257, b"\0") + b"ustar\0"), "tar archive"),
    "json by column": ('{"x": {"0": 1}, "y": {"0": 0}}', "line 1: this is not one row"),
    "cut json lines": (FORMS["json lines"][:-9], "line 60: this is not one row"),
    **{
        f"cut {form}": (FORMS[form][:-130], "is cut short or damaged")
        for form in ["bzip2", "xz", "zip", "feather", "stata", "old stata", "spss", "sas"]
    },
    "sas cut at a record's end": (FORMS["sas"][:-160], "it ends inside a row"),
    "stata cut in its last tag": (FORMS["stata"][:-2], "cut short"),
    "stray cell in a sheet's far corner": (far_corner(), "1,048,576 rows and 16,384 columns"),
    "arff weight": (ARFF + "1,a, {3}\n", "line 6: the row has the weight {3}. Row weights"),
    "sparse arff weight": (ARFF + "{0 1, 1 b}, {0.5}\n", "Row weights"),
    "orange weight": ("w\ty\nc\td\nweight\tclass\n1\ta\n2\tb\n", '"w" holds row weights'),
    "label in the last row": ("k,a,b\nx,1,2\ny,0,1\n", "data.features_in_rows=true"),
    "label in the first row": ("y" + ",R,S" * 9 + "\nx" + ",1,2" * 9, "data.features_in_rows=true"),
    "cut gzip": (FORMS["gzip"][:-20], "gzip file is cut short"),
    "cut xlsx": (FORMS["xlsx"][:2000], "workbook is cut short"),
    "cut xls": (FORMS["xls"][:2000], "is cut short"),
    "cut parquet": (FORMS["parquet"][:-9], "Parquet file is cut short"),
    "cell beside a sheet's table": (
        xlsx([["x", "y"], *[[1, 0]] * 300, [1, 0, "note"]]),
        'sheet "Sheet1", row 302: 3 cells',
    ),
    "arff without data": (ARFF.partition("@data")[0], "ends before its @data"),
    "arff type": (ARFF.replace("real", "relational"), "line 2: cannot read"),
    "arff row": (ARFF + "1,a,3\n", "line 6: 3 values"),
    "arff quote": (ARFF + "1,'a\n", "line 6: cannot read the row"),
    "arff index": (ARFF + "{7 a}\n", "line 6: cannot read the row"),
    "libsvm pair": ("1 1:1\n0 1:2\n1 1:1 2\n", 'line 3: "2" is not a LIBSVM pair'),
    "libsvm index": ("1 1:1\n0 999999999999:2\n", "line 2: 999,999,999,999 columns"),
    "long cell": (GOOD + "a" * 140_000 + ",1,1\n", "line 4: a cell is longer than the limit"),
    "long arff cell": (ARFF + "1," + "a" * 140_000, "line 6: a cell is longer than the limit"),
    "too many columns": ("a," * 100_001 + "\n", "line 1: 100,002 columns"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faulty_file_gets_one_line_with_place_and_cause(fault, refusal, tmp_path):
    content, cause = FAULTS[fault]
    message = refusal(content)
    assert message.startswith(str(tmp_path / "table"))
    assert cause in message
    assert message.isprintable()


def test_what_is_no_file_is_refused(refusal, tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.csv")
    assert "no Parquet parts" in refusal(tmp_path)
    assert "not list" in refusal([[1, 0]])


@pytest.mark.parametrize(
    ("limit", "form", "cause"),
    [
        ("MAX_ROWS", "clean", "limits are 3 rows"),
        ("MAX_ROWS", "parquet", "limits are 3 rows"),
        ("MAX_CELLS", "clean", "3 cells"),
        ("MAX_TABLE_BYTES", "clean", "random sample"),
        ("MAX_COLUMNS", "parquet", "5 columns"),
        ("MAX_CELL_LENGTH", "parquet", "row 1: a cell is longer"),
        ("MAX_LINE_LENGTH", "clean", "line 1: the line is longer"),
        ("MAX_ROWS", "feather", "limits are 3 rows"),
        ("MAX_ROWS", "json lines", "limits are 3 rows"),
        *(
            ("MAX_UNPACKED_BYTES", form, "unpacks to more")
            for form in ["gzip", "bzip2", "xz", "zip", "xlsx", "spss"]
        ),
    ],
)
def test_table_past_a_limit_is_refused(limit, form, cause, refusal, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    assert cause in refusal(FORMS[form], "outcome")


def test_tiny_archive_is_refused_long_before_the_limit_on_size(refusal, monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 2**20)
    assert "1,100 times its own size" in refusal(bz2.compress(b"1,1\n" * 100_000) * 30)


def test_endless_blank_lines_are_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BLANK_RUN", 100)
    assert "blank lines in a row" in refusal(gzip.compress(b"\n" * 1000))
