import math

import numpy as np
import pandas as pd
import pytest

import scmsweep
from scmlearn.data.draws import Role
from scmsweep.comparison.curves import learning_curves
from scmsweep.comparison.holding_out import Thirds
from scmsweep.comparison.outcome import Rules
from scmsweep.comparison.study import Study
from scmsweep.configuration.settings import merged, nested, read_sweep_file
from tests.pipeline.comparison.studies import compare_without_ray, planned
from tests.support import ROOT, cli, patients

CHEAP = {"sweep.learners": ["stumps"], "sweep.folds": 0, "compare.baselines": ["majority"]}


def rows_of(run):
    """The input's rows that a run learns from, and those that it tests on."""
    problem = run.sweep.prepared.problem
    test = problem.roles.role == Role.TEST
    return set(problem.ids[~test]), set(problem.ids[test])


def test_smaller_samples_are_nested_in_larger_with_the_same_test_rows():
    runs = planned(patients(), {"compare.train_rows": [80, 30]}).runs
    small, other_repeat, large, _ = map(rows_of, runs)
    assert (len(small[0]), len(large[0])) == (30, 80)
    assert small[0] < large[0]
    assert small[1] == large[1] != other_repeat[1]
    assert large == rows_of(planned(patients()).runs[0])


def test_a_size_that_a_data_set_lacks_is_left_out_with_a_notice(tables, tmp_path):
    settings = CHEAP | {"compare.train_rows": [40, 60, 75]}
    comparison = compare_without_ray(tables, tmp_path / "out", settings)
    assert comparison.warnings["north"] == [
        "left out at 75 rows: train_rows is 75, and only 70 rows can be trained on."
    ]
    expected = {"north": {40, 60}, "south": {40, 60, 75}, "(all)": {40, 60}}
    for table in (comparison.summary(), comparison.differences()):
        assert table.groupby("dataset")["train_rows"].agg(set).to_dict() == expected

    scmsweep.open_run(tmp_path / "out/runs/south/1-40-rows").select().model.save(
        tmp_path / "m.json"
    )
    assert cli("verify", tmp_path / "m.json", tables[1]).exit_code == 0


def test_a_curves_intervals_allow_for_the_overlap_of_the_rows_that_they_count():
    results = pd.DataFrame({"repeat": range(4), "test_errors": [10, 12, 11, 15]}).assign(
        dataset="a",
        learner="majority",
        selector="bound",
        certificate=[0.3, 0.32, 0.31, 0.35],
        majority_error=0.4,
        fixed_test=False,
        test_rows=100,
        train_rows=50,
        unused_rows=150,
    )
    curves = learning_curves(results).set_index("measure")
    # Both variances are 14/3 points², and Student's t(3) is 3.182446.
    for measure, mean, overlap in (
        ("error_rate", 0.12, 100 / 200),
        ("certificate", 0.32, 50 / 250),
    ):
        half_width = 3.182446 * math.sqrt((1 / 4 + overlap) * 14 / 3) / 100
        found = list(curves.loc[measure, ["low", "mean", "high"]])
        assert found == pytest.approx([mean - half_width, mean, mean + half_width])


@pytest.mark.parametrize(
    ("name", "rows", "m"), [("pima", 768, 400), ("masses", 961, 480), ("mushroom", 8124, 2000)]
)
def test_the_suite_splits_by_numpys_permutation(name, rows, m, tmp_path):
    (tmp_path / "deeper").mkdir()
    table = patients(rows).rename(columns={"outcome": "label"})
    table.to_csv(tmp_path / f"deeper/{name}.csv", index=False)
    settings = read_sweep_file(ROOT / "conf/suite.toml")
    settings["datasets"] = [d for d in settings["datasets"] if name in d["path"]]
    given = nested({"compare.data_dir": tmp_path, "sweep.learners": ["stumps"]})
    runs = Study.from_settings(merged(settings, given)).runs
    orders = [np.random.default_rng(seed).permutation(rows) for seed in (0, 1, 2)]
    assert list(map(rows_of, runs)) == [(set(o[:m]), set(o[m : m + 5000])) for o in orders]
    problem = runs[1].sweep.prepared.problem
    third = Thirds(problem, Rules(suite_rows=rows)).held_out
    assert set(problem.ids[third]) == set(orders[1][2 * m // 3 : m])
