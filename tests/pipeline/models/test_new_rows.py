"""What `predict` and `evaluate` need of a new table, and what they say about it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import scmsweep
from scmlearn.data.rows import RawRows
from scmlearn.learners import LEARNERS
from scmsweep.models.sketch import Sketch, row_hashes
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.support import ROOT, cli, patients, run_without_ray

STUMPS = {"sweep.learners": "stumps", "sweep.folds": 0}


@pytest.fixture
def train(tmp_path):
    def saved(frame, settings=None, by="bound"):
        run = run_without_ray(frame, tmp_path / "run", STUMPS | (settings or {}))
        run.select(by).model.save(tmp_path / "model.json")
        return scmsweep.load_model(tmp_path / "model.json")

    return saved


@pytest.fixture
def apply(tmp_path):
    def command(name, frame, *flags):
        frame.to_csv(tmp_path / "new.csv", index=False)
        return cli(name, tmp_path / "model.json", tmp_path / "new.csv", *flags)

    return command


@pytest.fixture
def evaluated(apply):
    return lambda frame: json.loads(apply("evaluate", frame, "--json").stdout)


def threshold_table(rows, seed):
    x, noise = np.random.default_rng(seed).random((2, rows))
    return pd.DataFrame({"noise": noise, "x": x, "outcome": np.where(x > 0.5, "yes", "no")})


def test_only_the_columns_that_the_model_uses_are_needed(train, apply, evaluated):
    train(threshold_table(200, 0))
    new = threshold_table(50, 1).assign(id=[f"{i:03}" for i in range(50)])
    whole = apply("predict", new, "--keep", "id").stdout
    assert whole.startswith("id,prediction\n000,")
    for table in (new.drop(columns="noise"), new.assign(noise="no number")):
        assert apply("predict", table, "--keep", "id").stdout == whole
        assert evaluated(table) == evaluated(new)
    assert 'lacks: "x"' in apply("evaluate", new.drop(columns="x")).stderr


@pytest.mark.parametrize("name", LEARNERS)
def test_each_learner_predicts_from_its_own_columns_alone(name, finished_run):
    new = patients(40, seed=3)
    for row in (
        finished_run.select(learner=name).best,
        Collector(finished_run._store).candidates(name)[0],
    ):
        predictor = decode(finished_run._store, row)
        model = scmsweep.Model(predictor)
        assert (model.predict(new[list(predictor.columns)]) == model.predict(new)).all()


def test_a_constant_model_needs_no_column_and_says_that_it_is_no_better(train, apply, tmp_path):
    frame = pd.DataFrame({"x": [1] * 4 + [2] * 4, "outcome": [*"aaab"] * 2})
    frame = pd.concat([frame] * 20)
    frame.to_csv(tmp_path / "data.csv", index=False)
    assert train(tmp_path / "data.csv", {"sweep.learners": "tree"}).size == 0
    assert apply("predict", pd.DataFrame({"id": [7, 8]})).stdout == "prediction\na\na\n"
    assert "no better than the majority" in apply("evaluate", frame).stdout
    assert "no better than the majority" in apply("verify", frame).stdout


def test_a_score_is_the_total_and_is_said_to_be_no_probability(finished_run, apply, tmp_path):
    model, new = finished_run.select(learner="scorecard").model, patients(40, 3).dropna()
    model.save(tmp_path / "model.json")
    result = apply("predict", new, "--score")
    totals = sum(
        term["points"]
        * (new[term["column"]] == term["category"] if "category" in term else new[term["column"]])
        for term in json.loads((tmp_path / "model.json").read_text())["origin"]["classifier"][
            "terms"
        ]
    )
    assert pd.read_csv(io.StringIO(result.stdout)).score.tolist() == pytest.approx(totals.tolist())
    assert model.decision_function(new) == pytest.approx(totals.to_numpy())
    assert "not a probability" in result.stderr
    assert "clash" in apply("predict", new.assign(score=1), "--score", "--keep", "score").stderr
    assert apply("predict", new.assign(score=1), "--keep", "score").exit_code == 0
    with pytest.raises(scmsweep.InputError, match="no score"):
        finished_run.select(learner="stumps").model.decision_function(new)


def grouped_table(seed):
    """990 groups of one row, and 10 of 100 rows that follow the opposite rule."""
    frame = threshold_table(1990, seed)
    frame.loc[990:, "outcome"] = np.where(frame.x[990:] > 0.5, "no", "yes")
    return frame.assign(site=[f"s{i if i < 990 else 990 + i % 10}" for i in range(1990)])


@pytest.mark.parametrize("group", ["site", "last"])
def test_with_groups_evaluate_measures_what_was_promised(group, train, apply, evaluated):
    model, new = train(grouped_table(0), {"data.group": group}), grouped_table(1).iloc[:, ::-1]
    wrong = model.predict(new) != new.outcome
    found = evaluated(new)
    assert found["rows"] == 1000
    assert found["errors"] - wrong[:990].sum() in (9, 10)
    assert found["error_rate"] < found["certificate"] < 0.05
    assert found["test_bound"] == pytest.approx(
        beta.isf(0.05, found["errors"] + 1, 1000 - found["errors"])
    )
    assert found["all_rows"] == {"rows": 1990, "errors": wrong.sum(), "error_rate": wrong.mean()}
    assert found["notices"] == []
    assert f"all rows, which no bound covers: {wrong.sum():,} of" in apply("evaluate", new).stdout
    without = evaluated(new.drop(columns="site"))
    assert (without["rows"], without["test_bound"], without["group"]) == (1990, None, None)
    assert "each row's \"" in without["notices"][0]


def test_rows_that_were_trained_on_give_no_bound_however_they_are_arranged(train, evaluated):
    frame, fresh = threshold_table(300, 0), threshold_table(300, 1)
    train(frame)
    for table in (
        frame.sort_values("x"),
        frame[1:],
        frame[:20],
        frame.round(12),
        frame.drop(columns="noise"),
        pd.concat([frame[:100], fresh]),
    ):
        found = evaluated(table)
        assert found["test_bound"] is None
        assert "trained on many" in found["notices"][0]
    assert evaluated(fresh)["notices"] == []


def test_a_runs_own_test_rows_give_a_bound(finished_run, evaluated, tmp_path):
    finished_run.select(learner="stumps").model.save(tmp_path / "model.json")
    rows = pd.read_parquet(f"{finished_run.path}/data/rows.parquet")
    assert evaluated(patients(240).iloc[rows.row[rows.role == "test"]])["test_bound"] < 1


@pytest.mark.parametrize(("rows", "levels"), [(40, 10**6), (500, 3), (500, 8), (30_000, 200)])
def test_the_sketch_tells_a_copy_from_fresh_rows_even_where_rows_repeat(rows, levels):
    def drawn(seed):
        values = np.random.default_rng(seed).integers(0, levels, (3, rows))
        table = RawRows.from_columns(dict(zip("abc", values, strict=True)))
        return row_hashes(table, "abc"), values[0] % 2

    hashes, labels = drawn(0)
    sketch = Sketch.of("abc", hashes, labels)
    assert len(sketch.model_dump_json()) < 3500
    assert sketch.recognises(hashes[:0:-1], labels[:0:-1])
    assert not any(sketch.recognises(*drawn(seed)) for seed in range(1, 8))
    assert not sketch.finds_copies(np.concatenate([drawn(seed)[0] for seed in (1, 2, 3)]))


def wards(rows, seed):
    rng = np.random.default_rng(seed)
    ward, x = rng.choice(["east", "west"], rows).astype(object), rng.random(rows)
    outcome = np.where((ward == "east") & (x > 0.3), "yes", "no")
    ward[0], x[1:9] = "rare", np.nan
    return pd.DataFrame({"ward": ward, "x": x, "outcome": outcome})


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_unseen_categories_and_many_gaps_are_counted(command, train, apply):
    train(wards(400, 0))
    new = wards(200, 1)
    assert apply(command, new).stderr == ""
    new.loc[10:16, "ward"], new.loc[:59, "x"] = "north", np.nan
    said = apply(command, new).stderr
    assert '"ward" has a category that training never saw in 7 of 200 rows, such as "north"' in said
    assert '"x" is missing in 60 of 200 rows (30.0%), against 2.0% in training' in said


def test_a_released_model_remarks_on_what_it_can():
    path = next((ROOT / "tests/formats/v1").glob("**/*scm2*.json"))
    with pytest.warns(UserWarning) as caught:
        scmsweep.load_model(path).predict(patients(40).assign(smoker="pipe", bmi=np.nan))
    said = " ".join(str(warning.message) for warning in caught)
    assert "does not list in 40 of 40 rows" in said
    assert '"bmi" is missing in 40 of 40 rows' in said


def test_a_goal_is_measured_and_is_not_called_uncertified(train, apply, evaluated):
    frame, new = patients(400), patients(200, 1)
    settings = {"sweep.learners": "scorecard", "sweep.halves": 2, "data.positive": "diabetic"}
    model = train(frame, settings | {"goal.false_negative_cost": 5}, by="goal")
    says, ill = model.predict(new) == "diabetic", new.outcome == "diabetic"
    found = evaluated(new)
    assert found["mean_cost"] == ((says & ~ill).sum() + 5 * (ill & ~says).sum()) / 200
    assert (found["sensitivity"], found["specificity"]) == (says[ill].mean(), (~says[~ill]).mean())
    assert found["notices"] == []
    assert (
        "break the model's promise"
        in evaluated(new.assign(glucose=new.glucose - 80))["notices"][-1]
    )
    for text in (apply("evaluate", new).stdout, apply("verify", frame).stdout):
        assert "costs at most" in text
        assert "not certified" not in text.lower()


@pytest.mark.parametrize("name", [name for name in LEARNERS if LEARNERS[name].traits.many_classes])
def test_with_three_classes_a_new_label_is_an_error(name, train, apply, evaluated):
    def graded(seed):
        frame = threshold_table(300, seed)
        return frame.assign(outcome=np.take(["low", "mid", "top"], (frame.x * 3).astype(int)))

    model, new = (
        train(graded(0), {"sweep.learners": name, "sweep.halves": 2}, "certificate"),
        graded(1),
    )
    new.loc[:3, "outcome"] = "odd"
    said, found = model.predict(new), evaluated(new)
    assert found["errors"] == (said != new.outcome).sum() < 30
    assert found["confusion"] == pd.crosstab(new.outcome, said).drop("odd").to_numpy().tolist()
    assert (found["unseen_labels"], found["true_positives"]) == (4, None)
    assert '4 rows with a label that training never saw: "odd"' in found["notices"][0]
    scored = pd.read_csv(io.StringIO(apply("predict", new, "--score").stdout))
    assert (scored.drop(columns="prediction").idxmax(axis=1) == "score_" + scored.prediction).all()


def test_new_rows_that_were_copied_are_remarked_on(train, evaluated):
    train(threshold_table(200, 0))
    assert "repeat each other" in evaluated(pd.concat([threshold_table(40, 1)] * 5))["notices"][-1]
