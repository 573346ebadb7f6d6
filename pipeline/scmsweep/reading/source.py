"""Tell a source's format from its content, and open it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading import builtin, limits
from scmsweep.reading.formats import arff, columnar, delimited, excel, libsvm
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.text_file import open_text
from scmsweep.reading.options import Format, ReadOptions
from scmsweep.reading.table import Table
from scmsweep.text.escaping import for_terminal

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

_SIGNATURES: dict[bytes, Format] = {
    b"PAR1\x15": "parquet",
    excel.XLSX_SIGNATURE: "excel",
    excel.XLS_SIGNATURE: "excel",
}


@contextmanager
def open_table(source: Source, options: ReadOptions, expected: Expectation) -> Iterator[Table]:
    with ExitStack() as files:
        if isinstance(source, pd.DataFrame):
            table = columnar.open_frame(source, options)
        elif isinstance(source, str) and source == builtin.PATH:
            table = columnar.open_frame(builtin.load(), options, builtin.PATH)
        elif isinstance(source, str | os.PathLike):
            files.enter_context(_system_errors_explained(source))
            table = _open_file(Path(os.path.expanduser(source)), options, expected, files)  # noqa: PTH111
        else:
            raise InputError(
                f"the data must be a path or a pandas DataFrame, not {type(source).__name__}. "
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
    if not path.is_file():
        raise InputError(f"{name}: {_why_not_a_file(path)}")
    with path.open("rb") as file:
        start = file.read(8)
    signed = (form for signature, form in _SIGNATURES.items() if start.startswith(signature))
    form = options.format or next(signed, None)
    if form == "parquet" or (form is None and start[:4] == b"PAR1" and path.suffix == ".parquet"):
        return columnar.open_parquet(path, name, files)
    if form == "excel":
        return excel.open_workbook(path, name, options, expected, files)

    text = open_text(path, name, options.encoding, expected.encoding, files)
    unsaid = form is None and options.separator is None
    if form == "arff" or (unsaid and arff.recognises(text)):
        return arff.open_arff(text)
    if form == "libsvm" or (unsaid and libsvm.recognises(text)):
        return libsvm.open_libsvm(text, expected)
    return delimited.open_delimited(text, options, expected)


def _why_not_a_file(path: Path) -> str:
    if path.is_dir():
        return "this is a folder. Give the path of one file."
    if path.exists():
        return "this is a pipe or a device, and the table is read twice. Save it to a file first."
    if ":/" in str(path):
        return "no such file. Only local files are read, so download it first."
    return "no such file. Check the path."
