"""One table, and that table saved in every format and form that the reader takes."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import xlwt

HEADER = ["age", "income", "change", "city", "outcome"]
CITIES = ["Québec", "Paris, Texas", "St. John's; NL"]


def _rows():
    random = np.random.default_rng(5)
    rows = []
    for index in range(60):
        age, change = int(random.integers(20, 80)), float(random.normal())
        income = round(float(random.uniform(1000, 2e6)), 2)
        outcome = "yes" if age + 10 * change > 55 else "no"
        rows.append([age, income, change, CITIES[index % 3], outcome])
    rows[7][1] = rows[11][2] = rows[13][3] = None
    return rows


ROWS = _rows()
FRAME = pd.DataFrame(ROWS, columns=HEADER)


def cells(number=repr, missing="", header=HEADER):
    def spell(value):
        return missing if value is None else value if isinstance(value, str) else number(value)

    return ([header] if header else []) + [[spell(value) for value in row] for row in ROWS]


def text(rows=None, delimiter=",", end="\n", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows or cells())
    return out.getvalue()


def xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet(f"Sheet{len(book.sheetnames) + 1}")
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r, c, value)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def arff(sparse=False):
    def spell(value):
        return "?" if value is None else "'" + str(value).replace("'", "\\'") + "'"

    lines = ["% A comment", "@RELATION people"]
    lines += [f"@attribute {name} numeric" for name in HEADER[:3]]
    lines += [f"@attribute 'city' {{{', '.join(map(spell, CITIES))}}}"]
    lines += ["@attribute outcome {no, yes}", "@data"]
    for row in ROWS:
        if sparse:
            entries = [f"{i} {spell(v)}" for i, v in enumerate(row) if v not in (CITIES[0], "no")]
            lines.append("{" + ", ".join(entries) + "}")
        else:
            lines.append(",".join(map(spell, row)) + " % a remark")
    return "\n".join(lines) + "\n"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def written(write):
    """The bytes that `write` puts at the path that it is given."""
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "file"))
        return Path(folder, "file").read_bytes()


def _swap_marks(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def _in_full(row):
    """openpyxl writes 16 digits of a number, so those that need 17 go in as text."""
    return [repr(v) if isinstance(v, float) and float(f"{v:.16g}") != v else v for v in row]


_BROKEN_LINES = [[*row[:3], row[3].replace(" ", "\n"), row[4]] for row in cells()]
_SHEET = [HEADER, *map(_in_full, ROWS)]
_NOON = pd.Timestamp("2024-01-01 12:00").to_pydatetime()
_TITLES = [["Survey of 2024"], ["Exported by", "Ann"], []]

FORMS = {
    "clean": text(),
    "tabs": text(delimiter="\t"),
    "semicolons": text(delimiter=";"),
    "bars": text(delimiter="|"),
    "spaces": text(cells(missing="?"), " "),
    "aligned": "".join(
        "  " + " \t".join(f'"{cell}"'.rjust(22) for cell in row) + " \n" for row in cells()
    ),
    "separator hint": "sep=:\n" + text(delimiter=":"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "quoted line breaks": text(_BROKEN_LINES),
    "padded": "".join(",".join(f'  "{cell}" ' for cell in row) + "\n" for row in cells()),
    "padded without quotes": text([[f" {cell}  " for cell in row] for row in cells()], "\t"),
    "crlf": text(end="\r\n"),
    "cr": text(end="\r"),
    "no final line end": text().rstrip(),
    "utf-8 mark": text().encode("utf-8-sig"),
    "utf-16": text(delimiter="\t").encode("utf-16"),
    "utf-16 without mark": text().encode("utf-16-be"),
    "utf-32": text().encode("utf-32"),
    "windows-1252": text().encode("cp1252"),
    "decomposed accents": text().replace("é", "e\u0301"),
    "decimal commas": text(cells(lambda n: repr(n).replace(".", ",")), ";"),
    "quoted decimal commas": text(cells(lambda n: repr(n).replace(".", ","))),
    "thousands commas": text(cells("{:,}".format)),
    "thousands points": text(cells(_swap_marks), ";"),
    "thousands spaces": text(cells(lambda n: f"{n:,}".replace(",", "\u00a0"))),
    "minus signs": text(cells(lambda n: repr(n).replace("-", "−"))),
    "negatives in brackets": text(cells(lambda n: f"({-n})" if n < 0 else repr(n))),
    "whole numbers with points": text(cells(lambda n: repr(float(n)))),
    "titles": text(_TITLES + cells()),
    "padded titles": text([(row + [""] * 5)[:5] for row in _TITLES] + cells()),
    "comments": "# From the survey, 2024\n" + text() + "# The end\n",
    "blank rows": text().replace("no\n", "no\n\n,,,,\n  \n"),
    "trailing separator": text([[*row, ""] for row in cells()]),
    "trailing separator in the header": text(cells(header=[*HEADER, ""])),
    "trailing separator in the rows": text([HEADER, *([*row, ""] for row in cells()[1:])]),
    "row names": text([HEADER, *([i, *row] for i, row in enumerate(cells()[1:], start=1))]),
    "index column": FRAME.to_csv(),
    "total row": text([*cells(), ["Total", "9", "9", "", ""]]),
    **{f"missing as {word}": text(cells(missing=word)) for word in ["NA", "?", "null", "#N/A"]},
    "gzip": gzip.compress(text().encode(), mtime=0),
    "bzip2": bz2.compress(text().encode()),
    "xz": lzma.compress(text().encode(), preset=0),
    "zip": zipped({"a/": "", "a/t.csv": text(), "__MACOSX/a/._t.csv": "", "a/README.txt": "Hi"}),
    "zip of a workbook": zipped({"t.xlsx": xlsx(_SHEET)}),
    "json lines": "".join(
        json.dumps({key: v for key, v in zip(HEADER, row, strict=True) if v is not None}) + "\n"
        for row in ROWS
    ),
    "feather": written(FRAME.to_feather),
    "stata": written(lambda path: FRAME.to_stata(path, version=118, time_stamp=_NOON)),
    "old stata": written(lambda path: FRAME.to_stata(path, version=114, time_stamp=_NOON)),
    "spss": written(lambda path: pyreadstat.write_sav(FRAME, path, row_compress=True)),
    "sas": written(lambda path: pyreadstat.write_xport(FRAME, path)),
    "orange": text([HEADER, [*"cccdd"], ["", "", "", "", "class"], *cells()[1:]], "\t"),
    "units": text([HEADER, ["years", "$", "per year", "", ""], *cells()[1:]]),
    "questions": text([HEADER, [f"What is your {name}?" for name in HEADER], *cells()[1:]]),
    "parquet": FRAME.to_parquet(),
    "parquet with an index": FRAME.set_axis(np.arange(60)[::-1] ** 2).to_parquet(),
    "parquet with categories": FRAME.astype({"city": "category"}).to_parquet(),
    "xlsx": xlsx(_SHEET),
    "xlsx with titles": xlsx([["About"]], [*_TITLES, *([None, *row] for row in _SHEET)]),
    "xls": xls([HEADER, *ROWS]),
    "arff": arff(),
    "sparse arff": arff(sparse=True),
    "gzip arff": gzip.compress(arff().encode(), mtime=0),
}
