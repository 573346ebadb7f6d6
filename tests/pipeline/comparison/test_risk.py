"""Comparisons of risk scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import scmsweep
from scmlearn.certificates.betting import least_auc
from scmlearn.data.draws import Role
from scmsweep.comparison.study import Study
from scmsweep.configuration.settings import merged, nested, read_sweep_file
from tests.pipeline.comparison.studies import planned
from tests.support import ROOT, cli, patients

SUITE = ROOT / "conf/risk-suite.toml"


def table_of(rows):
    table = patients(rows)[["glucose", "bmi", "outcome"]].fillna(30)
    return table.assign(label=(table.pop("outcome") == "diabetic") * 1).filter(regex="^[^o]")


def test_the_suite_gives_the_auc_its_bound_and_the_skill_of_ours_and_of_a_baseline(tmp_path):
    table = table_of(450)
    table.to_csv(tmp_path / "ward.csv", index=False)
    flags = ["--repeats", 1, "--set", "sweep.seed=100", "--cpus", 1, "--out", tmp_path / "out"]
    shown = cli("compare", SUITE, "--data", tmp_path / "ward.csv", *flags).stdout
    assert "certified AUC" in shown
    comparison = scmsweep.open_comparison(tmp_path / "out")
    results = comparison.results.set_index("learner")
    order = np.random.default_rng(100).permutation(450)
    fitting, third, test = (table.iloc[np.sort(rows)] for rows in np.split(order, [200, 300]))
    x, y = ["glucose", "bmi"], test["label"]
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.1)).fit(fitting[x], fitting.label)
    ours = scmsweep.open_run(tmp_path / "out/runs/ward/0").select("risk")
    guess = log_loss(y, [pd.concat([fitting, third])["label"].mean()] * len(y))
    for learner, model in (("points", ours.model), ("logistic-ridge-holdout", peer)):
        p = np.reshape(model.predict_proba(test[x]), (len(y), -1))[:, -1]
        expected = [roc_auc_score(y, p), 1 - log_loss(y, p) / guess]
        assert list(results.loc[learner, ["test_auc", "skill"]]) == pytest.approx(expected)
    scores = [peer.decision_function(third[x][third["label"] == label]) for label in (1, 0)]
    assert list(results.loc[["points", "logistic-ridge-holdout"], "auc_bound"]) == pytest.approx(
        [ours.best["auc_bound"], least_auc(*scores, -np.log(0.05), 100)]
    )
    difference = comparison.differences().set_index("baseline")["difference"]["boosted-holdout"]
    aucs = results["test_auc"]
    assert difference == pytest.approx(aucs["boosted-holdout"] - aucs["points"])
    assert cli("report", comparison.path, "--out", tmp_path / "page.html").exit_code == 0
    assert "highest mean test AUC" in (tmp_path / "page.html").read_text("utf-8")


def test_the_risk_suite_takes_4000_rows_at_most_and_tests_on_10000_at_most():
    settings = merged(read_sweep_file(SUITE), nested({"compare.repeats": 1}))
    problem = Study.from_settings(settings, table_of(14_100)).runs[0].sweep.prepared.problem
    order, test = np.random.default_rng(0).permutation(14_100), problem.roles.role == Role.TEST
    assert set(problem.ids[~test]) == set(order[:4000])
    assert set(problem.ids[test]) == set(order[4000:14_000])


def test_the_selector_risk_needs_a_run_that_makes_a_score():
    with pytest.raises(scmsweep.InputError, match="needs a risk score"):
        planned(patients(), {"compare.selectors": ["risk"]})
