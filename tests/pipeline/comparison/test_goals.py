"""Comparisons with a goal, and with more than two classes."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, binom
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import scmsweep
from scmlearn.data.draws import Role
from scmsweep.comparison.baselines import BASELINES
from scmsweep.comparison.outcome import Rules
from tests.pipeline.comparison.studies import compare_without_ray, planned
from tests.support import cli, patients

CHEAP = {"sweep.folds": 0, "sweep.learners": ["scorecard"], "scorecard.v": 3, "compare.repeats": 1}
SENSITIVE = {"goal.min_sensitivity": 0.8, "data.positive": "diabetic"}


def goal_split(problem):
    return problem.parts(problem.terms.goal.split(0))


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
    assert (majority["sensitivity"], majority["specificity"]) == (1, 0)
    cli("report", comparison.path, "--out", tmp_path / "page.html")
    assert "The baselines pursue the same goal" in (tmp_path / "page.html").read_text("utf-8")


def test_the_differences_are_about_the_goal_which_every_baseline_pursues(tmp_path):
    baselines = ["logistic-holdout", "svm-cv", "majority"]
    settings = CHEAP | SENSITIVE | {"compare.baselines": baselines, "compare.repeats": 2}
    table = patients(300)
    comparison = compare_without_ray(table, tmp_path, settings)
    means = comparison.summary().set_index("method")
    assert (means["sensitivity"][baselines] > 0.7).all()
    assert (means["specificity"][baselines[:2]] > 0.4).all()
    differences = comparison.differences().set_index("baseline")
    assert set(differences["method"]) == {"scorecard/goal"}
    assert list(differences.loc["majority", ["wins", "losses"]]) == [2, 0]
    assert differences.loc["majority", "difference"] == pytest.approx(
        -means.loc["scorecard/goal", "specificity"], abs=1e-4
    )


@pytest.mark.parametrize("goal", ["min_sensitivity", "min_specificity", "false_negative_cost"])
def test_a_baseline_takes_the_boldest_cut_off_that_the_held_out_rows_allow(goal):
    table = patients(600)[["glucose", "outcome"]]
    table["glucose"] += np.linspace(0, 0.5, 600)
    settings = CHEAP | {"data.positive": "diabetic", f"goal.{goal}": 3 if "cost" in goal else 0.8}
    problem = planned(table, settings).runs[0].sweep.prepared.problem
    outcome = BASELINES["logistic-holdout"].train(problem, Rules())
    x, y, split = problem.raw.values[:, 0], problem.labels, goal_split(problem)
    if "cost" in goal:
        model = make_pipeline(StandardScaler(), LogisticRegression())
        said = model.fit(x[split.training, None], y[split.training]).predict_proba(x[:, None])
        said = said[:, 1] > 1 / 4
    else:
        guarded = goal == "min_sensitivity"
        values = (x if guarded else -x)[split.held_out][y[split.held_out] == guarded]
        safe = [c for c in values if binom.cdf(sum(values < c), len(values), 0.2) <= 0.05 * 7 / 8]
        said = x >= max(safe) if guarded else -x < max(safe)
        other = split.held_out[y[split.held_out] != guarded]
        k = sum(said[other] != y[other])
        assert outcome.goal_bound == pytest.approx(beta.ppf(1 - 0.05 / 8, k + 1, len(other) - k))
    test = problem.roles.rows(Role.TEST)
    assert outcome.test_false_negatives == sum(y[test] > said[test])
    assert outcome.test_false_positives == sum(y[test] < said[test])


def test_a_goal_that_a_data_set_cannot_meet_stops_no_other(tmp_path):
    good = patients(200)
    few = good.assign(outcome=good["outcome"].where(good.index < 10, "healthy"))
    data = {"few": few, "flat": good.assign(glucose=1, bmi=2, smoker="never"), "good": good}
    comparison = compare_without_ray(data, tmp_path, CHEAP | SENSITIVE | {"compare.baselines": []})
    means = comparison.summary().query("method == 'scorecard/goal'").set_index("dataset")
    assert list(means.index) == ["flat", "good", "(all)"]
    assert list(means.loc["flat", ["sensitivity", "specificity"]]) == [1, 0]
    assert comparison.warnings["few"][0].startswith("left out: ")
    assert "no classifier of scorecard meets the goal" in comparison.warnings["flat"][-1]
    with pytest.raises(scmsweep.InputError, match="no data set can be compared"):
        planned(few, CHEAP | SENSITIVE)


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
