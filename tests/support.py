"""What many tests share: small tables, the command line, and run folders."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from scmsweep.cli import main
from scmsweep.configuration.settings import merged, nested
from scmsweep.results.run import Run
from scmsweep.sweeping.sweep import Sweep

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "scmsweep"]
SMALL_GRID = {
    "grid.v": 3,
    "grid.p": [1, 2, "inf"],
    "grid.l_star": [0, 3],
    "grid.radius_steps": 3,
    "ivm.v": 8,
    "ivm.kernels": ["linear", "rbf(a=10, gamma=1)"],
    "sweep.folds": 3,
    "sweep.halves": 2,
}


def patients(rows=160, seed=0):
    """A learnable table with numbers, a category, missing values and text labels."""
    rng = np.random.default_rng(seed)
    glucose, bmi = rng.normal(120, 30, rows).round(), rng.normal(30, 6, rows).round(1)
    smoker = rng.choice(["never", "former", "daily"], rows)
    risk = (glucose - 130) / 30 + (bmi - 30) / 10 + (smoker == "daily") + rng.normal(0, 0.4, rows)
    bmi[rng.random(rows) < 0.05] = np.nan
    outcome = np.where(risk > 0.3, "diabetic", "healthy")
    return pd.DataFrame({"glucose": glucose, "bmi": bmi, "smoker": smoker, "outcome": outcome})


def set_flags(settings):
    """`--set` flags for {"grid.v": 3, …}."""
    return [w for key, value in settings.items() for w in ("--set", f"{key}={json.dumps(value)}")]


def cli(*arguments):
    """Run a command in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def run_without_ray(data, out, settings=None, test=None):
    """A real run folder, with its tasks done one by one here: for tests of what comes after."""
    given = merged(nested({"data.label": "outcome", **SMALL_GRID}), nested(settings or {}))
    sweep = Sweep.from_settings(given, data, test)
    store = sweep.open(sweep.folder(out))
    for job in sweep.jobs(store, store.inventory().unfinished):
        job.store(job.work(job.shared))
    return Run(store)


def read_classifiers(run_folder):
    table = pd.read_parquet(Path(run_folder) / "classifiers")
    return table.sort_values(["learner", "fold", "cell"], ignore_index=True)


def shared_data(name):
    """A file of the optional public data sets."""
    if "SCMSWEEP_TEST_DATA" not in os.environ:
        pytest.skip("SCMSWEEP_TEST_DATA is not set")
    return Path(os.environ["SCMSWEEP_TEST_DATA"]).resolve() / name
