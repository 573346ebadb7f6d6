import json
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from tests.support import ROOT, SMALL_GRID, set_flags

TABLE1 = [sys.executable, ROOT / "scripts/papers/table1.py"]


@pytest.fixture(scope="module")
def ivm(tmp_path_factory):
    """The folder of the IVM script's figures, with its output in `stdout`."""
    out = tmp_path_factory.mktemp("ivm")
    command = [sys.executable, ROOT / "scripts/papers/ivm.py", "--draws", "3", "--out", out]
    (out / "stdout").write_bytes(subprocess.check_output(command))
    return out


def drawn(folder, experiment):
    numbers = json.loads((folder / f"ivm-{experiment}.json").read_text())
    return SimpleNamespace(**{name: np.array(values) for name, values in numbers.items()})


def test_table1_sets_our_totals_beside_the_papers(tmp_path):
    rng = np.random.default_rng(0)
    for dataset in tomllib.loads((ROOT / "conf/table1.toml").read_text())["datasets"]:
        x = rng.random(dataset["test_rows"] + 30)
        frame = pd.DataFrame({"x": x, "label": (x > 0.5).astype(int)})
        frame.to_csv(tmp_path / Path(dataset["path"]).name, index=False)
    small = set_flags(SMALL_GRID | {"sweep.folds": 2, "compare.baselines": ["svm-cv"]})
    flags = [
        "--data-dir",
        tmp_path,
        "--repeats",
        "1",
        "--cpus",
        "1",
        "--out",
        tmp_path / "out",
        *small,
    ]
    output = subprocess.run([*TABLE1, *flags], capture_output=True, text=True, check=True).stdout
    total = next(line for line in output.splitlines() if line.startswith("| total"))
    results = pd.read_parquet(tmp_path / "out/results.parquet")
    ours = results.groupby(["learner", "selector"])["test_errors"].sum()
    assert [cell.strip() for cell in total.split("|")[2:-1]] == [
        "240 (1902)",
        "1787 (1787)",
        f"{ours['svm-cv', 'baseline']:.1f} (335)",
        f"{ours['scm1', 'cv']:.1f} (370)",
        f"{ours['scm1', 'bound']:.1f} (344)",
        f"{ours['scm2', 'cv']:.1f} (335)",
        f"{ours['scm2', 'bound']:.1f} (321)",
    ]


def test_table1_names_a_missing_file(tmp_path):
    flags = ["--data-dir", tmp_path, "--out", tmp_path / "out"]
    done = subprocess.run([*TABLE1, *flags], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "breastw.csv" in done.stderr


def test_the_ivm_script_prints_both_tables_and_draws_both_figures(ivm):
    assert b"0.272195" in (ivm / "stdout").read_bytes()
    assert b"0.442134" in (ivm / "stdout").read_bytes()
    assert {file.name for file in ivm.glob("*.png")} == {"ivm-separable.png", "ivm-overlapping.png"}


@pytest.mark.parametrize(("name", "error"), [("separable", 2.8208e-6), ("overlapping", 0.0786)])
def test_the_gaussians_have_the_papers_bayes_errors(ivm, name, error):
    shown, angles = drawn(ivm, name), np.linspace(0, 2 * np.pi, 20_000)
    w = np.column_stack([[np.cos(angles), np.sin(angles)], shown.optimal_weights])
    errors = norm.cdf(-shown.mean @ w / np.sqrt((w * (shown.covariance @ w)).sum(axis=0)))
    assert errors[:-1].min() == pytest.approx(error, rel=1e-5)
    assert errors[-1] == pytest.approx(error)


def test_the_exact_error_is_that_of_fresh_draws(ivm):
    shown = drawn(ivm, "overlapping")
    x = np.random.default_rng(0).multivariate_normal(shown.mean, [[1, 0.7], [0.7, 1]], 200_000)
    assert shown.errors[:10] == pytest.approx((x @ shown.weights[:10].T < 0).mean(0), abs=0.004)


def test_the_weights_are_those_of_updating_in_weight_space(ivm):
    shown, w, covariance = drawn(ivm, "overlapping"), np.zeros(2), np.eye(2)
    for step in range(10):
        x = shown.x[step] * shown.y[step]
        scale = np.sqrt(1 + x @ covariance @ x)
        z, direction = w @ x / scale, covariance @ x / scale
        ratio = norm.pdf(z) / norm.cdf(z)
        w = w + ratio * direction
        covariance = covariance - ratio * (ratio + z) * np.outer(direction, direction)
        assert shown.weights[step] == pytest.approx(w)
