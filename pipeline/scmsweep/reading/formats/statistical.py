"""Stata, SPSS and SAS files, through pyreadstat, which turns declared missing values into NaN."""

import mmap
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scmsweep.reading import limits
from scmsweep.reading.formats.damage import damage_explained, damaged
from scmsweep.reading.formats.typed import arrow_cells, numbered, series_cells
from scmsweep.reading.options import Format
from scmsweep.reading.table import Cells, Declaration, Origin, Table, rows_per_chunk
from scmsweep.text.phrases import listed_names

_PROGRAMS = {"stata": "Stata", "spss": "SPSS", "sas": "SAS"}
# Display formats of dates and times, which all three store as numbers. A year stays a number.
_DATE_FORMATS = {
    "stata": r"%-?(?:t[cCdwmqhb]|d).*",
    "spss": r"(?:[AEJS]?DATE|DATETIME|YMDHMS|[MD]?TIME|QYR|MOYR|WKYR)[0-9.]*",
    "sas": r"(?:.*DATE.*|.*8601.*|.*YY.*|TIME.*|TOD.*|HHMM.*|JULIAN.*|DTMON.*)",
}
# A SAS transport file is made of records, some of which start a section.
_RECORD_BYTES = 80
_SECTION = b"HEADER RECORD*******"


def open_statistical(path: Path, name: str, form: Format, encoding: str | None) -> Table:
    origin, what = Origin(name, "row"), f"{_PROGRAMS[form]} file"
    with (
        damage_explained(name, what),
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        read = partial(_reader(form, content), path, encoding=encoding)
        _, about = read(metadataonly=True)
        limits.check_columns(about.number_columns, name)
        # The library sets aside room for every row that the file claims to have.
        row_bytes = sum(max(8, width) for width in about.variable_storage_width.values())
        limits.check_unpacked_size((about.number_rows or 0) * row_bytes, name)
        frame, about = read()
        if sign := _sign_of_a_cut(content, len(frame), about):
            raise damaged(name, what, sign)
        labels = about.variable_value_labels | _catalogued_labels(path, form, about)
        columns = [
            _cells(column, about.readstat_variable_types[key]) for key, column in frame.items()
        ]
        declared = [
            _declaration(form, about.original_variable_types.get(key), labels.get(key, {}))
            for key in frame
        ]

    rows = len(frame)

    def chunks() -> Iterator[list[Cells]]:
        step = rows_per_chunk(len(columns))
        for start in range(0, rows, step):
            yield [cells[start : start + step] for cells in columns]

    return Table(
        origin=origin,
        format=form,
        description=_PROGRAMS[form],
        header=[str(key or "") for key in frame],
        chunks=numbered(chunks(), origin, first=1),
        declared=dict(enumerate(declared)),
        decimal=".",
        rows=rows,
        notices=_about_absent_labels(about) if form == "stata" else [],
    )


def _reader(form: Format, content: mmap.mmap) -> Any:
    import pyreadstat

    if form == "sas":
        return pyreadstat.read_xport if _is_transport(content) else pyreadstat.read_sas7bdat
    return pyreadstat.read_dta if form == "stata" else pyreadstat.read_sav


def _is_transport(content: mmap.mmap) -> bool:
    return content[: len(_SECTION)] == _SECTION


def _sign_of_a_cut(content: mmap.mmap, rows: int, about: Any) -> str | None:
    """The cuts that the library passes over. A SAS transport file does not count its rows."""
    if about.number_rows not in (None, rows):
        return f"it has {rows:,} of its {about.number_rows:,} rows"
    if content[:11] == b"<stata_dta>" and b"</stata_dta>" not in content[-4096:]:
        return "it lacks its closing tag"
    if _is_transport(content):
        start = content.find(_SECTION + b"OBS") + _RECORD_BYTES
        if content.find(_SECTION + b"MEMB", start) >= 0:
            return "it holds several tables"
        end = start + rows * sum(about.variable_storage_width.values())
        if len(content) % _RECORD_BYTES or content[end:].strip(b" \0"):
            return "it ends inside a row"
    return None


def _catalogued_labels(path: Path, form: Format, about: Any) -> dict[str, dict[Any, str]]:
    """SAS keeps value labels in a catalogue beside the table."""
    import pyreadstat

    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    if form != "sas" or (catalogue := next(filter(Path.is_file, beside), None)) is None:
        return {}
    by_format = pyreadstat.read_sas7bcat(catalogue)[1].value_labels
    return {key: by_format.get(label, {}) for key, label in about.variable_to_label.items()}


def _about_absent_labels(about: Any) -> list[str]:
    """An old Stata file ends with its value labels, and has no mark after them."""
    absent = [key for key in about.variable_to_label if key not in about.variable_value_labels]
    if not absent:
        return []
    return [
        f"The file lacks the value labels that it promises for {listed_names(absent)}, so their "
        "codes are read. It may be cut short."
    ]


def _cells(column: "pd.Series[Any]", stored_as: str) -> Cells:
    if stored_as == "string" or column.dtype.kind == "M":
        return series_cells(column)
    if stored_as == "float" and column.dtype.kind == "f":
        return arrow_cells(pa.array(column.to_numpy(np.float32), from_pandas=True))
    # Whole numbers with gaps come as Python objects, and so do dates.
    return series_cells(column.infer_objects())


def _declaration(form: Format, display: str | None, labels: dict[Any, str]) -> Declaration:
    if re.fullmatch(_DATE_FORMATS[form], display or ""):
        return Declaration("date")
    return Declaration(value_labels={code: text for code, text in labels.items() if text.strip()})
