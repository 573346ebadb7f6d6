"""Rows that try an export: awkward names, missing values, new categories, values on the cuts."""

import math
import re

import numpy as np
import pandas as pd

import scmsweep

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
