"""A table of patients with pneumonia, and the CURB-65 score as a person would copy it."""

import json

import numpy as np
import pandas as pd

from tests.support import cli

CURB = """\
label = "died"
positive = "yes"
negative = "no"
cutoff = 3
tiers = [2, 3]
cutoffs = [1, 2, 3]

[[points]]
column = "confused"
categories = { yes = 1 }

[[points]]
column = "urea"
over = [7]
points = [0, 1]

[[points]]
column = "breaths"
at_least = [30]
points = [0, 1]

# One point if either pressure is low.
[[points]]
column = "systolic"
at_least = [90]
points = [1, 0]

[[points]]
all = [
  { column = "systolic", at_least = 90, or_missing = true },
  { column = "diastolic", at_most = 60 },
]
points = 1

[[points]]
column = "age"
at_least = [65]
points = [0, 1]
"""


def curb(table):
    low_pressure = (table.systolic < 90) | (table.diastolic <= 60)
    signs = [table.confused == "yes", table.urea > 7, table.breaths >= 30, table.age >= 65]
    return sum(signs, low_pressure.astype(int)).to_numpy()


def pneumonia(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "confused": rng.choice(["no", "no", "yes"], rows),
            "urea": rng.normal(7, 2, rows).round(1),
            "breaths": rng.integers(15, 40, rows),
            "systolic": np.where(rng.random(rows) < 0.05, np.nan, rng.integers(80, 140, rows)),
            "diastolic": rng.integers(55, 90, rows),
            "age": rng.integers(40, 90, rows),
        }
    )
    return table.assign(died=np.where(curb(table) + rng.logistic(size=rows) / 2 > 3, "yes", "no"))


def saved(path, content):
    if isinstance(content, pd.DataFrame):
        content.to_csv(path, index=False)
    else:
        path.write_text(content)
    return path


def done(*arguments):
    result = cli(*arguments)
    assert result.exit_code == 0, result.stdout + result.stderr
    return result


def answer(*arguments):
    return json.loads(done(*arguments, "--json").stdout)


def refusal(*arguments):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.stdout + result.stderr
    return result.stderr
