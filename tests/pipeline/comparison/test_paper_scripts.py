import runpy
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import norm

from tests.support import ROOT, SMALL_GRID, set_flags

TABLE1 = [sys.executable, ROOT / "scripts/table1.py"]


@pytest.fixture(scope="module")
def ivm():
    return runpy.run_path(str(ROOT / "scripts/ivm_paper.py"))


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
    main = runpy.run_path(str(TABLE1[1]))["main"]
    result = CliRunner().invoke(main, ["--data-dir", str(tmp_path), "--out", str(tmp_path / "out")])
    assert result.exit_code == 2
    assert "breastw.csv" in result.stderr


def test_the_ivm_script_prints_both_tables_and_draws_both_figures(ivm, tmp_path):
    result = CliRunner().invoke(ivm["main"], ["--draws", "3", "--out", str(tmp_path)])
    assert result.exit_code == 0
    assert "0.272195" in result.stdout
    assert "0.442134" in result.stdout
    assert {file.name for file in tmp_path.iterdir()} == {
        "ivm-separable.png",
        "ivm-overlapping.png",
    }


def test_the_gaussians_have_the_papers_bayes_errors(ivm):
    for experiment, bayes_error in zip(ivm["EXPERIMENTS"], [2.8208e-6, 0.0786], strict=True):
        tilted = replace(experiment, correlation=0.7)
        angles = np.linspace(0, 2 * np.pi, 20_000)
        errors = tilted.generalisation_error(np.column_stack([np.cos(angles), np.sin(angles)]))
        assert errors.min() == pytest.approx(bayes_error, rel=1e-5)
        assert tilted.generalisation_error(tilted.optimal_weights[None]) == pytest.approx(
            bayes_error
        )


def test_the_exact_error_is_that_of_fresh_draws(ivm):
    experiment, w = replace(ivm["EXPERIMENTS"][1], correlation=0.7), np.array([1.0, 0.5])
    rng = np.random.default_rng(0)
    x = rng.multivariate_normal(experiment.mean, [[1, 0.7], [0.7, 1]], 200_000)
    assert experiment.generalisation_error(w[None]) == pytest.approx((x @ w < 0).mean(), abs=0.004)


def test_the_weights_are_those_of_updating_in_weight_space(ivm):
    trial = ivm["run_trial"](ivm["EXPERIMENTS"][1], 0)
    w, covariance = np.zeros(2), np.eye(2)
    for step, row in enumerate(trial.order[:10]):
        x = trial.x[row] * (1 if trial.y[row] else -1)
        scale = np.sqrt(1 + x @ covariance @ x)
        z, direction = w @ x / scale, covariance @ x / scale
        ratio = norm.pdf(z) / norm.cdf(z)
        w = w + ratio * direction
        covariance = covariance - ratio * (ratio + z) * np.outer(direction, direction)
        assert trial.weights[step] == pytest.approx(w)
