import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import scmsweep
from scmlearn.data.draws import Role
from scmsweep.comparison.baselines import BASELINES, of_estimator
from scmsweep.comparison.holding_out import Thirds
from scmsweep.comparison.outcome import Rules
from tests.pipeline.comparison.studies import planned
from tests.support import cli, patients


class Broken(GaussianNB):
    def fit(self, x, y):
        raise ArithmeticError("no luck")


@pytest.fixture(scope="module")
def problem():
    return planned(patients(240), {"compare.repeats": 1}).runs[0].sweep.prepared.problem


def compare(out, **baselines):
    settings = {"sweep.folds": 0, "grid.v": 2, "compare.baselines": ["majority"]}
    return scmsweep.compare(
        data={"ward": patients()},
        label="outcome",
        learners=["stumps"],
        baselines=baselines,
        repeats=2,
        settings=settings,
        out=out,
        cpus=1,
        quiet=True,
    )


def test_an_estimator_gets_filled_indicator_columns_and_clopper_pearson_on_its_third(problem):
    table, thirds = patients(240), Thirds(problem, Rules())
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), ["glucose", "bmi"]), (OneHotEncoder(), ["smoker"])
    )
    fitting = table.iloc[thirds.fitting]
    model = make_pipeline(columns, GaussianNB()).fit(fitting, fitting["outcome"])
    wrong = (model.predict(table) != table["outcome"]).to_numpy()
    outcome, k = (
        of_estimator(GaussianNB()).train(problem, Rules()),
        wrong[thirds.held_out].sum(),
    )
    assert outcome.certificate == pytest.approx(beta.ppf(0.95, k + 1, 40 - k))
    assert outcome.test_errors == wrong[problem.roles.rows(Role.TEST)].sum()


@pytest.mark.parametrize(
    "baseline",
    [
        BASELINES["logistic-holdout"],
        BASELINES["tree-holdout"],
        of_estimator(RandomForestClassifier(3, class_weight={0: 1, 1: 9})),
    ],
)
def test_the_held_out_third_shapes_nothing_not_even_which_class_is_1(problem, baseline):
    assert problem.terms.positive_inferred
    third = Thirds(problem, Rules()).held_out
    values, positive = problem.raw.values.copy(), problem.positive.copy()
    values[third, :2] *= 1000
    positive[third] ^= True
    changed = replace(problem, raw=replace(problem.raw, values=values), labels=1 - positive)
    before, after = (baseline.train(p, Rules()) for p in (problem, changed))
    assert before.certificate != after.certificate
    assert (before.test_errors, before.size) == (after.test_errors, after.size)
    assert before.size > 0


def test_a_baseline_that_raises_is_named_and_loses_nothing_else(tmp_path):
    with pytest.raises(scmsweep.SweepError, match="unlucky: ArithmeticError: no luck"):
        compare(tmp_path, bayes=GaussianNB(), unlucky=Broken(), line=LinearRegression())
    status = json.loads(cli("status", tmp_path, "--json").stdout)
    assert (status["complete"], status["failed"]) == (False, 4)
    assert "predict must give one of the labels" in status["errors"]["ward, repeat 1: line"]
    kept = scmsweep.open_comparison(tmp_path).results
    assert set(kept["learner"]) == {"stumps", "best", "majority", "bayes"}
    # Even the CPU times are equal, so nothing was trained again.
    pd.testing.assert_frame_equal(compare(tmp_path, bayes=GaussianNB()).results, kept)
    assert json.loads(cli("status", tmp_path, "--json").stdout)["complete"]


def test_another_estimator_under_the_same_name_is_trained_anew(tmp_path):
    def errors(priors):
        results = compare(tmp_path, bayes=GaussianNB(priors=np.array(priors))).results
        return results.query("learner == 'bayes'")["test_errors"].sum()

    assert errors([0.5, 0.5]) < errors([1e-9, 1 - 1e-9])


@pytest.mark.parametrize(
    ("baselines", "message"),
    [
        ({"majority": GaussianNB()}, "is taken"),
        ({"stumps": GaussianNB()}, "is taken"),
        ({"a/b": GaussianNB()}, "with no /"),
        ({"bayes": GaussianNB}, "must be a scikit-learn classifier"),
        ({"bayes": len}, "must be a scikit-learn classifier"),
    ],
)
def test_an_unusable_baseline_is_refused_before_any_work(baselines, message, tmp_path):
    with pytest.raises(scmsweep.InputError, match=message):
        compare(tmp_path / "out", **baselines)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["tree-holdout", "forest-holdout"])
def test_the_largest_values_that_are_read_still_train_the_trees(name):
    table = patients(120)[["glucose", "outcome"]]
    table["outcome"] = table["glucose"] > 120
    table["glucose"] = (table["glucose"] * 1e40).where(table["glucose"] < 150, 1e100)
    problem = planned(table, {"compare.repeats": 1}).runs[0].sweep.prepared.problem
    assert BASELINES[name].train(problem, Rules()).test_errors <= 3
