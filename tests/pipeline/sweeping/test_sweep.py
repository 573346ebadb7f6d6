"""The main job, on real Ray."""

import json
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from scmlearn.learners import LEARNERS
from scmsweep.configuration.config import Config
from scmsweep.reading import builtin
from tests.support import COMMAND, SMALL_GRID, cli, read_classifiers, set_flags, shared_data


def sweep(*arguments, cwd):
    done = subprocess.run(
        [*COMMAND, "run", *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.ray
def test_one_core_and_two_give_the_same_table(patients_csv, finished_run, tmp_path):
    flags = ["--data", patients_csv, "--label", "outcome", "--set", "data.test_rows=60"]
    for cpus in (1, 2):
        done = sweep(*flags, *set_flags(SMALL_GRID), "--cpus", cpus, "--out", cpus, cwd=tmp_path)
        assert read_classifiers(tmp_path / str(cpus)).equals(read_classifiers(finished_run.path))
    assert "With 95% confidence" in done.stdout
    assert "scmsweep predict 2 " in done.stdout
    assert 'positive is "diabetic", the rarer one' in done.stderr


@pytest.mark.ray
def test_the_whole_default_grid_on_pima(tmp_path):
    flags = ["--data", shared_data("uci/pima.csv"), "--label", "label", "--learners", "scm2,scm1"]
    found = json.loads(sweep(*flags, "--json", cwd=tmp_path).stdout)
    table = pd.read_parquet(tmp_path / found["run"] / "classifiers").query("learner == 'scm2'")
    assert len(table) == 345_600
    cv_errors = table.groupby("cell").valid_errors.sum().rename("cv_errors")
    cells = table[table.fold == -1].join(cv_errors, on="cell")
    for by, score in (("bound", "bound_exp"), ("cv", "cv_errors")):
        expected = cells.sort_values([score, "size", "cell"]).cell.iloc[0]
        assert found["selections"][by]["learners"]["scm2"]["cell"] == expected


def test_a_dry_run_counts_the_rows_exactly_and_writes_nothing(patients_csv, finished_run, tmp_path):
    flags = ["--data", patients_csv, "--label", "outcome", *set_flags(SMALL_GRID), "--dry-run"]
    plan = json.loads(cli("run", *flags, "--out", tmp_path / "run", "--json").stdout)
    counts = finished_run.table().learner.value_counts().to_dict()
    assert {name: row["table_rows"] for name, row in plan["learners"].items()} == counts
    assert plan["table_rows"] == sum(counts.values())
    assert not list(tmp_path.iterdir())


def test_the_sweep_file_that_init_writes_holds_the_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init").exit_code == 0
    assert cli("init").exit_code == 2
    lines = (tmp_path / "sweep.toml").read_text().splitlines()
    spelt_out = [
        line[2:] if line.startswith("# ") and " = " in line and line.split()[2] == "=" else line
        for line in lines
        if "…" not in line and "test_fraction" not in line
    ]
    (tmp_path / "spelt.toml").write_text("\n".join(spelt_out))
    assert sum(not line.startswith("#") for line in spelt_out) > 30
    plans = [
        cli("run", *file, "--dry-run", "--json").stdout
        for file in ([], ["sweep.toml"], ["spelt.toml"])
    ]
    assert plans[0] == plans[1] == plans[2] != ""


def test_paths_are_relative_to_the_sweep_file_and_flags_override_it(patients_csv, tmp_path):
    sweep_file = patients_csv.with_name(f"{tmp_path.name}.toml")
    sweep_file.write_text(
        '[data]\npath = "patients.csv"\nlabel = "outcome"\n[sweep]\nlearners = ["scm2"]\nfolds = 2'
    )
    flags = ["--learners", "scm1", "--set", "grid.v=1", "--dry-run", "--json"]
    assert json.loads(cli("run", sweep_file, *flags).stdout)["table_rows"] == 2 * 8 * 3


def test_the_built_in_table_is_scikit_learns():
    bunch = load_breast_cancer(as_frame=True)
    assert builtin.load().equals(bunch.data.assign(diagnosis=bunch.target_names[bunch.target]))


def test_help_imports_nothing_heavy():
    program = "import sys, scmsweep.cli; print(*{'ray', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_each_learner_fills_just_the_bounds_that_it_names(finished_run):
    for name, learner in LEARNERS.items():
        filled = finished_run.table(learner=name).filter(like="bound_").dropna(axis=1)
        assert set(filled) == {f"bound_{bound}" for bound in learner.traits.bound_names}


@pytest.mark.parametrize(
    ("rows", "settings", "centers"),
    [
        (100_000, {}, 2000),
        (400_000, {}, 500),
        (5_000_000, {}, 200),
        (400_000, {"grid": {"max_centers": 2000}}, 2000),
        (400_000, {"sweep": {"halves": 0}}, 2000),
    ],
)
def test_a_very_long_table_gets_fewer_candidate_centres_unless_told(rows, settings, centers):
    assert (
        Config.from_settings(settings).for_rows(rows).resolved()["grid"]["max_centers"] == centers
    )
