"""Comparisons with a goal, and with more than two classes."""

import numpy as np
import pandas as pd
import pytest

import scmsweep
from tests.pipeline.comparison.studies import compare_without_ray, planned
from tests.support import cli, patients

CHEAP = {"sweep.folds": 0, "sweep.learners": ["scorecard"], "scorecard.v": 3, "compare.repeats": 1}


@pytest.mark.parametrize("goal", [{"min_sensitivity": 0.8}, {"false_negative_cost": 4}])
def test_a_goal_leads_and_is_measured_on_the_test_rows(goal, tmp_path):
    table = patients(400)
    settings = CHEAP | {
        "goal": goal,
        "data.positive": "diabetic",
        "compare.baselines": ["majority"],
    }
    comparison = compare_without_ray({"ward": table}, tmp_path / "out", settings)
    rows = pd.read_parquet(tmp_path / "out/runs/ward/0/data/rows.parquet").query("role == 'test'")
    test = table.iloc[rows["row"]]
    model = scmsweep.open_run(tmp_path / "out/runs/ward/0").select("goal").model
    said, sick = np.asarray(model.predict(test)) == "diabetic", test["outcome"] == "diabetic"
    first, *_, majority = comparison.summary().to_dict("records")
    expected = {"sensitivity": said[sick].mean(), "specificity": 1 - said[~sick].mean()}
    if "min_sensitivity" in goal:
        expected["below_goal"] = float(expected["sensitivity"] < 0.8)
    else:
        expected["cost"] = np.mean((said & ~sick) + 4 * (~said & sick))
    assert first["method"] == "scorecard/goal"
    assert {name: first[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert (majority["sensitivity"], majority["specificity"]) == (0, 1)
    cli("report", comparison.path, "--out", tmp_path / "page.html")
    assert "No other method pursues the goal" in (tmp_path / "page.html").read_text("utf-8")


def test_the_selector_goal_needs_a_goal():
    with pytest.raises(scmsweep.InputError, match="needs a goal"):
        planned(patients(), {"compare.selectors": ["goal"]})


def test_a_data_set_with_three_classes_gets_only_the_learners_that_can_tell_them(tmp_path):
    three = patients(240)
    three.loc[three["glucose"] > 145, "outcome"] = "acute"
    baselines = {"compare.baselines": ["tree-holdout", "svm-holdout", "majority"]}
    settings = CHEAP | baselines | {"sweep.learners": ["stumps", "tree"]}
    data = {"three": three, "two": patients()}
    summary = compare_without_ray(data, tmp_path, settings).summary()
    errors = summary.set_index(["dataset", "method"])["error_rate"]
    assert list(summary["dataset"][summary["method"] == "stumps/certificate"]) == ["two"]
    for method in ("best/certificate", "tree-holdout", "svm-holdout"):
        assert errors["three", method] < 0.7 * errors["three", "majority"]
    with pytest.raises(scmsweep.InputError, match="balanced needs two classes"):
        planned(data, settings | {"compare.selectors": ["balanced"]})
