"""Trained models, exported from a run, from a model file and from an estimator."""

import io

import numpy as np
import pandas as pd
import pytest

import scmlearn
from scmlearn.learners import LEARNERS
from scmsweep import InputError, Model
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.pipeline.export.awkward_rows import SETTINGS, awkward_table, hard_rows
from tests.pipeline.export.engines import in_duckdb, in_python, in_sqlite
from tests.support import cli, patients, run_without_ray

ENGINES = [(in_sqlite, "sql"), (in_duckdb, "sql"), (in_python, "python")]


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        (name, classes)
        for name, learner in LEARNERS.items()
        for classes in (2, 3)
        if name != "ivm" and (classes == 2 or learner.traits.many_classes)
    ],
)
@pytest.mark.filterwarnings("ignore:.*training")
def test_each_learners_exports_agree_with_predict(name, classes, tmp_path):
    settings = SETTINGS | {"sweep.learners": name}
    run = run_without_ray(awkward_table(400, 0, classes), tmp_path, settings)
    on_half = Model(decode(run._store, Collector(run._store).candidates(name)[0]))
    for model in (run.select("bound").model, on_half):
        rows = hard_rows(model)
        expected = model.predict(rows).astype(str).tolist()
        assert len(set(expected)) > 1
        for engine, to in ENGINES:
            assert engine(rows, [model.export(to)]) == [expected]
            if name in ("points", "tree", "scorecard"):
                (scores,) = engine(rows, [model.export(to, what="score")])
                assert np.array(scores) == pytest.approx(model.decision_function(rows), abs=2e-8)


@pytest.mark.parametrize("name", ["PointsTable", "SmallTree", "Scorecard", "SetCoveringMachine"])
def test_an_estimator_exports(name):
    table = patients(300).replace({"smoker": {"daily": "NA"}})  # which is a category here
    x = table.drop(columns="outcome").assign(bmi=table["bmi"].astype("float32").astype(float))
    x["treated"] = np.arange(300) % 3 == 0
    estimator = getattr(scmlearn, name)(v=4).fit(
        x, (table["outcome"] == "diabetic") & ~x["treated"]
    )
    expected, rounded = estimator.predict(x).astype(str).tolist(), x.round(1)
    assert "treated" in estimator.export("sql")
    assert in_python(x, [estimator.export("python")]) == [expected]
    assert in_duckdb(rounded, [estimator.export("sql", dialect="duckdb")]) == [expected]
    assert not hasattr(scmlearn.InformativeVectorMachine(), "export")


def test_a_risk_score_exports_its_tier_and_its_estimate():
    table = patients(600)
    x, score = table.drop(columns="outcome"), scmlearn.RiskScore()
    score.fit(x, table["outcome"] == "diabetic")
    texts = [score.export("sql", what=what) for what in ("score", "tier", "probability")]
    totals, tiers, risks = in_sqlite(x, texts)
    starts = [tier["from"] for tier in score.tiers_[1:]]
    assert tiers == [1 + sum(total >= start for start in starts) for total in totals]
    assert len(set(tiers)) > 1
    assert risks == score.predict_proba(x)[:, 1].tolist()


def test_the_card_as_a_table_counts_each_bands_rows(tmp_path):
    table = patients(400).rename(columns={"glucose": "=glucose"})
    settings = {"sweep.learners": "points", "sweep.folds": 0, "data.positive": "diabetic"}
    model = run_without_ray(table, tmp_path / "run", settings).select("certificate").model
    estimator = scmlearn.PointsTable().fit(table.iloc[:, :3], table["outcome"] == "diabetic")
    for each in (model, estimator):
        card = pd.read_csv(io.StringIO(each.export("csv")))
        assert list(card) == ["column", "band", "points", "rows", "positives"]
        (totals,) = in_python(table, [each.export("python", what="score")])
        assert card["points"] @ card["rows"] == sum(totals)
        assert card["points"] @ card["positives"] == (table["outcome"] == "diabetic") @ totals
        assert card.query('column == "\'=glucose"')["rows"].sum() == 400


def test_the_command_prints_the_export_alone_and_says_what_it_assumes(finished_run, tmp_path):
    model = finished_run.select(learner="stumps").model
    model.save(tmp_path / "model.json")
    for to, assumption in [("sql", "NULL"), ("python", "None"), ("excel", "blank cell")]:
        result = cli("export", tmp_path / "model.json", "--to", to)
        assert result.stdout == model.export(to) + "\n"
        assert assumption in result.stderr
    with pytest.raises(InputError, match="excel"):
        model.export("exel")
    untested = cli("export", tmp_path / "model.json", "--to", "sql", "--dialect", "BigQuery")
    assert "bigquery is untested" in untested.stderr
    for learner, flags, cause in [
        ("ivm", "--to sql", "cannot be exported"),
        ("stumps", "--to sql --what score", "no score"),
        ("points", "--to sql --what tier", "only a risk score"),
        ("stumps", "--to csv", "only a table of points"),
        ("stumps", "--to python --dialect mysql", "only sql has a dialect"),
    ]:
        finished_run.select(learner=learner).model.save(tmp_path / "model.json")
        refused = cli("export", tmp_path / "model.json", *flags.split())
        assert (refused.exit_code, refused.stdout) == (2, "")
        assert cause in refused.stderr
