"""Run each learner's exported formula in LibreOffice, and compare it with `predict`.

It needs `soffice` (Debian's libreoffice-calc). The rows have awkward names, missing values, unseen
categories and values on the cuts. The tests use the same rows for the other exports.
"""

import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.worksheet.table import Table

import scmsweep
from scmlearn.basics.arrays import Array
from scmlearn.learners import LEARNERS
from tests.pipeline.models.awkward_rows import SETTINGS, awkward_table, hard_rows
from trials.running import TrialError, trial


def models(folder: Path, learners: list[str]) -> Iterator[tuple[str, scmsweep.Model]]:
    """Each learner's model on all rows and on a half, for two classes and, if it can, three."""
    for classes in (2, 3):
        if able := [name for name in learners if classes == 2 or LEARNERS[name].many_classes]:
            run = scmsweep.run(
                data=awkward_table(600, 0, classes),
                label="outcome",
                learners=able,
                settings=SETTINGS,
                out=folder / str(classes),
                cpus=1,
                quiet=True,
            )
            for name in able:
                for by in ("bound", "certificate"):
                    yield f"{name} by {by}, {classes} classes", run.select(by, learner=name).model


def write_workbook(path: Path, rows: pd.DataFrame, formula: str) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    lines: list[list[Any]] = rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
    for number, line in enumerate([[*rows.columns, "said"], *lines], start=1):
        for place, value in enumerate(line, start=1):
            # openpyxl would run a text that starts with =, and write only 16 digits of a number.
            cell = sheet.cell(number, place, repr(value) if isinstance(value, float) else value)
            cell.data_type = {str: "s", float: "n"}.get(type(value), cell.data_type)
        if number > 1:  # as Excel stores what is typed
            last = sheet.cell(number, len(line) + 1, formula.replace("[@[", "T[[#This Row],["))
    sheet.add_table(Table(displayName="T", ref=f"A1:{last.coordinate}"))
    book.save(path)


@trial("soffice", namespaces=False)
def formulas(folder: Path) -> None:
    warnings.filterwarnings("ignore", ".*training")  # the rows differ from it on purpose
    expected: dict[Path, tuple[str, Array]] = {}
    for title, model in models(folder, [name for name in LEARNERS if name != "ivm"]):
        rows, formula = hard_rows(model, digits=14), model.export("excel")
        path = folder / f"{len(expected)}.xlsx"
        write_workbook(path, rows, formula)
        expected[path] = f"{title}: {len(formula):,} characters", model.predict(rows)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", str(folder)]
    command = ["soffice", "--headless", profile, *convert, *map(str, expected)]
    subprocess.run(command, check=True, capture_output=True)
    failures = 0
    for path, (title, labels) in expected.items():
        said = pd.read_csv(path.with_suffix(".csv"), dtype=str, keep_default_na=False)["said"]
        differ = int((said.to_numpy() != labels.astype(str)).sum())
        failures += differ
        print(f"{title}, {differ} of {len(labels):,} rows differ")
    if failures:
        raise TrialError(f"{failures} rows differ")
