"""Tell a source's format from its content, and open it."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading import builtin, limits
from scmsweep.reading.formats import (
    arff,
    delimited,
    excel,
    feather,
    frames,
    json_lines,
    libsvm,
    parquet,
    r_data,
    statistical,
)
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.text_file import open_text
from scmsweep.reading.options import Format, ReadOptions
from scmsweep.reading.table import Table
from scmsweep.text.escaping import for_terminal

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Table

_SIGNATURES: dict[Format, bytes] = {
    "parquet": rb"PAR1[\x00-\x08\x15-\x1f]",
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "feather": rb"ARROW1\x00|FEA1\x00",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "spss": rb"\$FL[23]@|" + statistical.PORTABLE,
    "r": rb"(?:RD[XA][23]\n)?(?:X\n\x00{3}[\x02\x03]|A\n[23]\n[0-9]{6}\n)",
    "sas": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
}


@contextmanager
def open_table(source: Source, options: ReadOptions, expected: Expectation) -> Iterator[Table]:
    with ExitStack() as files:
        if isinstance(source, Table):
            table = source
        elif isinstance(source, pd.DataFrame):
            table = frames.open_frame(source, options)
        elif isinstance(source, str) and source == builtin.PATH:
            table = frames.open_frame(builtin.load(), options, builtin.PATH)
        elif isinstance(source, str | os.PathLike):
            files.enter_context(_system_errors_explained(source))
            table = _open_file(Path(os.path.expanduser(source)), options, expected, files)  # noqa: PTH111
        else:
            raise InputError(
                "the data must be a path or a table of pandas, polars or Arrow, not "
                f"{type(source).__name__}. "
                "Convert it with pandas.DataFrame(...), or take one row with frame.iloc[[i]]."
            )
        limits.check_columns(len(table.header), table.origin.name)
        yield table


@contextmanager
def _system_errors_explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{for_terminal(str(path))}: cannot be read: {error.strerror or error}. "
            "Give the path of a local file that you may read."
        ) from error


def _open_file(path: Path, options: ReadOptions, expected: Expectation, files: ExitStack) -> Table:
    name = for_terminal(str(path))
    if path.is_dir():
        return parquet.open_parts(path, name, files)
    if not path.is_file():
        raise InputError(f"{name}: {_why_not_a_file(path)}")
    content = Content.of(path, name)
    table = _open_content(content, options, expected, files)
    if parquet.is_one_part(path):
        table.notices.append(
            "This file is only one part of a table. To read all, give the folder of Parquet "
            "parts, or join parts of another format into one file."
        )
    return replace(
        table, description=", ".join(filter(None, [table.description, content.description]))
    )


def _open_content(
    content: Content, options: ReadOptions, expected: Expectation, files: ExitStack
) -> Table:
    start, name = content.start(), content.name
    signed = (form for form, signature in _SIGNATURES.items() if re.match(signature, start))
    form = options.format or next(signed, None)
    if form == "parquet" or (not form and start[:4] == b"PAR1" and name.endswith(".parquet")):
        return parquet.open_parquet(content.as_file(files), name, files)
    if form == "feather":
        return feather.open_feather(content.as_file(files), name, files)
    if form == "excel":
        return excel.open_workbook(content.as_file(files), name, options, expected, files)
    if form in ("stata", "spss", "sas"):
        return statistical.open_statistical(content.as_file(files), name, form, options, expected)
    if form == "r":
        return r_data.open_r_data(content.as_file(files), name, options)

    text = open_text(content, options.encoding, expected.encoding, files)
    unsaid = form is None and options.separator is None
    if form == "jsonl" or (form is None and json_lines.recognises(text)):
        return json_lines.open_json_lines(text)
    if form == "arff" or (unsaid and arff.recognises(text)):
        return arff.open_arff(text)
    if form == "libsvm" or (unsaid and libsvm.recognises(text)):
        return libsvm.open_libsvm(text, expected)
    return delimited.open_delimited(text, options, expected)


def _why_not_a_file(path: Path) -> str:
    if path.exists():
        return "this is a pipe or a device, and the table is read twice. Save it to a file first."
    if ":/" in str(path):
        return "no such file. Only local files are read, so download it first."
    return "no such file. Check the path."
