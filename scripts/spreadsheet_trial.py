"""Run each learner's exported formula in LibreOffice, and compare it with `predict`.

    python scripts/spreadsheet_trial.py [LEARNER …]

It needs `soffice` (Debian's libreoffice-calc). The rows have awkward names, missing values, unseen
categories and values on the cuts. The tests use the same rows for the other exports.
"""

import math
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.worksheet.table import Table

import scmsweep
from scmlearn.basics.arrays import Array
from scmlearn.learners import LEARNERS

DOSE, AGE, WARD, FLAG = 'dose "mg" [a]', "=1+1'; --", "ward #@ é", "flag"
WARDS = ["east", "East", 'O\'Neil "B"', "=A1", "7", None]
CLASSES = ['it\'s "well"', "=SUM(1)", "-1"]
NO_AGE = -999
SETTINGS = {
    "data.missing": {AGE: [str(NO_AGE)]},
    "sweep.folds": 0,
    "sweep.halves": 1,
    "grid.v": 3,
    "grid.p": 1,
    "grid.l_star": 4,
    "grid.radius_steps": 2,
}


def awkward_table(rows: int, seed: int, classes: int = 2) -> pd.DataFrame:
    """Numbers lie on a grid, so that many rows tie."""
    rng = np.random.default_rng(seed)
    dose, age = rng.integers(-7, 13, rows) / 10, rng.integers(20, 45, rows).astype(float)
    ward, flag = rng.integers(0, len(WARDS), rows), rng.random(rows) < 0.4
    risk = 2 * dose - (age - 32) / 6 + 2 * (ward % 3 == 2) - 2 * (ward == 0) + 2 * flag
    risk += rng.normal(0, 0.3, rows)
    dose[rng.random(rows) < 0.1], age[rng.random(rows) < 0.1] = np.nan, NO_AGE
    label = np.digitize(risk, np.quantile(risk, np.arange(1, classes) / classes))
    columns = {DOSE: dose, AGE: age, WARD: [WARDS[i] for i in ward], FLAG: flag}
    return pd.DataFrame(columns | {"outcome": [CLASSES[i] for i in label]})


def hard_rows(model: scmsweep.Model, digits: int = 17) -> pd.DataFrame:
    """Fresh rows, and rows on and beside each number in the model's first lines.

    A neighbour differs from its number in the last of so many digits.
    """
    fresh = awkward_table(300, seed=1).drop(columns="outcome")
    fresh.loc[::9, WARD], fresh.loc[1::9, WARD] = "EAST", "never seen"
    printed = re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", "\n".join(str(model).split("\n")[:40]))
    values = [v for text in sorted(set(printed)) for v in _around(float(text), digits)]
    moved = [
        fresh.sample(3 * len(values), replace=True, random_state=seed).assign(**{name: values * 3})
        for seed, name in enumerate((DOSE, AGE))
    ]
    return pd.concat([fresh, *moved], ignore_index=True)


def _around(value: float, digits: int) -> list[float]:
    step = max(math.ulp(value), abs(value) * 10.0 ** (1 - digits), 1e-300)
    return [value, value - step, value + step]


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


def main(learners: list[str]) -> int:
    warnings.filterwarnings("ignore", ".*training")  # the rows differ from it on purpose
    with tempfile.TemporaryDirectory() as name:
        folder, expected = Path(name), dict[Path, tuple[str, Array]]()
        for title, model in models(folder, learners):
            rows, formula = hard_rows(model, digits=14), model.export("excel")
            path = folder / f"{len(expected)}.xlsx"
            write_workbook(path, rows, formula)
            expected[path] = f"{title}: {len(formula):,} characters", model.predict(rows)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        convert = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", name]
        command = ["soffice", "--headless", profile, *convert, *map(str, expected)]
        subprocess.run(command, check=True, capture_output=True)
        failures = 0
        for path, (title, labels) in expected.items():
            said = pd.read_csv(path.with_suffix(".csv"), dtype=str, keep_default_na=False)["said"]
            differ = int((said.to_numpy() != labels.astype(str)).sum())
            failures += differ
            print(f"{title}, {differ} of {len(labels):,} rows differ")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [name for name in LEARNERS if name != "ivm"]))
