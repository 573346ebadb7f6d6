"""Stata, SPSS and SAS files, through pyreadstat, which turns declared missing values into NaN."""

import codecs
import mmap
import re
import warnings
from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.damage import damage_explained, damaged
from scmsweep.reading.formats.display_formats import counts_seconds, is_date, is_duration
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.typed import arrow_cells, numbered, series_cells
from scmsweep.reading.options import Format, ReadOptions
from scmsweep.reading.table import Cells, Declaration, Origin, Table, rows_per_chunk
from scmsweep.text.phrases import listed_names, setting

_PROGRAMS = {"stata": "Stata", "spss": "SPSS", "sas": "SAS"}
PORTABLE = rb"(?s:.{40})ASCII SPSS PORT FILE"
# Before Stata 14 a file did not state its encoding, and other programs write UTF-8 into it.
_OLD_STATA = rb"[\x68-\x73][\x01\x02]\x01|<stata_dta><header><release>117"
# Python's names for encodings, where iconv has another.
_ICONV = {"iso8859": "iso-8859", "mac-roman": "macintosh", "utf-8-sig": "utf-8", "_": "-"}
# A SAS transport file is made of records, some of which start a section.
_RECORD_BYTES = 80
_SECTION = b"HEADER RECORD*******"


def open_statistical(
    path: Path, name: str, form: Format, options: ReadOptions, expected: Expectation
) -> Table:
    origin, what = Origin(name, "row"), f"{_PROGRAMS[form]} file"
    with (
        damage_explained(name, what),
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        reader = partial(_reader(form, content), path)
        encodings = _encodings(reader, content[:60], name, options, expected)
        read, frame, about = _decoded(reader, encodings, name)
        if sign := _sign_of_a_cut(content, len(frame), about):
            raise damaged(name, what, sign)
        labels = about.variable_value_labels | _catalogued_labels(path, form, about)
        durations = {} if options.old_edition else _durations(read, about)
        codes = read(metadataonly=True, user_missing=True)[1] if content[:3] == b"$FL" else about
        columns, declared = [], []
        for key, column in frame.items():
            display = about.original_variable_types.get(key) or ""
            dated = key not in durations and is_date(form, display, options.old_edition)
            columns.append(_cells(durations.get(key, column), about.readstat_variable_types[key]))
            declared.append(_declaration(key, dated, {} if dated else labels.get(key, {}), codes))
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
    if re.match(PORTABLE, content[:80]):
        return lambda path, encoding, **more: pyreadstat.read_por(path, **more)
    return pyreadstat.read_dta if form == "stata" else pyreadstat.read_sav


def _encodings(
    reader: Any, start: bytes, name: str, options: ReadOptions, expected: Expectation
) -> list[str | None]:
    """Those to try, in order. None is the file's own, or the usual one of its program."""
    if options.encoding:
        return [options.encoding]
    if not re.match(_OLD_STATA, start):
        return list(dict.fromkeys([None, expected.encoding]))
    if _is_utf8(reader, name):
        return [None, "utf-8"] if options.old_edition else ["utf-8"]
    return [None, expected.encoding] if options.old_edition else [expected.encoding]


def _is_utf8(reader: Any, name: str) -> bool:
    """Just trying would not tell: the library drops a last letter that is not UTF-8."""
    frame, about = _read_within_limits(partial(reader, encoding="iso-8859-1"), name)
    types = about.readstat_variable_types
    texts = [*frame.columns, *filter(None, about.column_labels)]
    texts += [text for key in frame if types[key] == "string" for text in frame[key].dropna()]
    texts += [text for labels in about.value_labels.values() for text in labels.values()]
    try:
        " ".join(texts).encode("latin-1").decode()
    except UnicodeError:
        return False
    return True


def _decoded(reader: Any, encodings: list[str | None], name: str) -> tuple[Any, pd.DataFrame, Any]:
    """The reader with the first encoding that fits, and the table and metadata that it gives."""
    import pyreadstat

    for encoding in encodings:
        read = partial(reader, encoding=encoding and _for_iconv(encoding))
        try:
            return read, *_read_within_limits(read, name)
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if not isinstance(error, UnicodeError) and not re.search(
                "encoding|character", str(error)
            ):
                raise
    tried = f"cannot be read as {encodings[0].upper()}" if encodings[0] else "cannot be decoded"
    raise InputError(
        f"{name}: the file's text {tried}. Name its encoding, as in "
        f"{setting('encoding', 'latin-1')}."
    )


def _for_iconv(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    for ours, theirs in _ICONV.items():
        name = name.replace(ours, theirs)
    return name


def _read_within_limits(read: Any, name: str) -> tuple[pd.DataFrame, Any]:
    _, about = read(metadataonly=True)
    limits.check_columns(about.number_columns, name)
    # The library sets aside room for every row that the file claims to have.
    row_bytes = sum(max(8, width) for width in about.variable_storage_width.values())
    limits.check_unpacked_size((about.number_rows or 0) * row_bytes, name)
    try:
        frame, about = read()
    except OverflowError:  # a date past the year 9999: the dates then stay numbers
        frame, about = read(disable_datetime_conversion=True)
    return frame, about


def _durations(read: Any, about: Any) -> "dict[Hashable, pd.Series[Any]]":
    """The library would make them times of day, and lose their days."""
    displays = about.original_variable_types
    if not (keys := [key for key, display in displays.items() if counts_seconds(display or "")]):
        return {}
    seconds, _ = read(usecols=keys, disable_datetime_conversion=True)
    return {
        key: pd.to_timedelta(column, unit="s").dt.round("us")
        for key, column in seconds.items()
        if column.dtype.kind == "f" and is_duration(displays[key], column.min(), column.max())
    }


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
    if stored_as == "string" or column.dtype.kind in "Mm":
        return series_cells(column)
    if stored_as == "float" and column.dtype.kind == "f":
        return arrow_cells(pa.array(column.to_numpy(np.float32), from_pandas=True))
    # Whole numbers with gaps come as Python objects, and so do dates.
    return series_cells(column.infer_objects())


def _declaration(key: Hashable, dated: bool, labels: dict[Any, str], about: Any) -> Declaration:
    """SPSS allows three codes for missing, or one code and one range."""
    spans = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(key, ())]
    ranges = [(_end(low), _end(high)) for low, high in spans if low != high]
    codes = [low for low, high in spans if low == high]
    if about.readstat_variable_types[key] != "string":
        # Stata and SAS write their further missing values as .a and .A, and may label them.
        labels = {f".{c}" if isinstance(c, str) else c: text for c, text in labels.items()}
        codes += [code for code in labels if isinstance(code, str)]
    return Declaration(
        type="date" if dated else None,
        value_labels={code: text for code, text in labels.items() if text.strip()},
        title=(about.column_names_to_labels.get(key) or "").strip(),
        missing_codes=tuple(codes),
        missing_range=ranges[0] if ranges else None,
    )


def _end(value: float) -> float | None:
    return value if abs(value) <= limits.MAX_MAGNITUDE else None
