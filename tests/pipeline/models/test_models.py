import csv
import io
import json
import math
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import scmsweep
from scmlearn.learners import LEARNERS
from tests.core.forms.by_hand import by_hand
from tests.support import cli, patients, run_without_ray

every_learner = pytest.mark.parametrize("name", LEARNERS)


def rows_with_role(run, role, frame):
    rows = pd.read_parquet(f"{run.path}/data/rows.parquet")
    return frame.iloc[rows.row[rows.role == role]]


@pytest.fixture
def saved(finished_run, tmp_path):
    def save(name):
        finished_run.select(learner=name).model.save(tmp_path / "model.json")
        return tmp_path / "model.json"

    return save


def test_saved_models_make_their_recorded_test_errors_in_a_new_process(finished_run, tmp_path):
    rows_with_role(finished_run, "test", patients(240)).to_csv(tmp_path / "test.csv", index=False)
    winners = [row for by in ("bound", "cv") for row in finished_run.select(by).learners.values()]
    for i, row in enumerate(winners):
        finished_run.model(row["learner"], row["cell"]).save(tmp_path / f"{i}.json")
    program = f"""
import sys, pandas, scmsweep
test = pandas.read_csv("test.csv")
for i in range({len(winners)}):
    print((scmsweep.load_model(f"{{i}}.json").predict(test) != test.outcome).sum())
assert not {{"ray", "numba", "sklearn"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert list(map(int, printed.split())) == [row["test_errors"] for row in winners]


@every_learner
@pytest.mark.filterwarnings("ignore:.*never saw")
def test_predict_takes_columns_in_any_order_and_unseen_categories(name, saved, tmp_path):
    new = patients(30, seed=5).assign(id=[f"p{i}" for i in range(30)])
    new.loc[:3, "smoker"] = "pipe"
    new[["id", "smoker", "bmi", "glucose"]].to_csv(tmp_path / "new.csv", index=False)
    printed = cli("predict", saved(name), tmp_path / "new.csv", "--keep", "id").stdout
    found = pd.read_csv(io.StringIO(printed))
    assert found.id.tolist() == new.id.tolist()
    model = scmsweep.load_model(saved(name))
    assert found.prediction.tolist() == [model.predict(new[i : i + 1])[0] for i in range(30)]


def test_only_the_ivm_gives_probabilities(saved, patients_csv):
    found = pd.DataFrame(
        json.loads(cli("predict", saved("ivm"), patients_csv, "--proba", "--json").stdout)
    )
    assert (found.probability >= 0.5).tolist() == (found.prediction == "diabetic").tolist()
    assert found.probability.between(0, 1).all()
    assert found.probability.nunique() > 100
    refused = cli("predict", saved("stumps"), patients_csv, "--proba")
    assert (refused.exit_code, refused.stdout) == (2, "")


@pytest.mark.parametrize(
    "labels", [[0, 1], [False, True], ["0", "1"], [-1.0, 1.0], ["no", "yes"], [2, 1]], ids=str
)
def test_python_predictions_have_the_labels_own_type(labels, tmp_path):
    frame = pd.DataFrame(
        {"x": np.arange(80) % 10 / 10, "outcome": np.tile(np.repeat(labels, 5), 8)}
    )
    model = run_without_ray(frame, tmp_path, {"sweep.learners": "stumps"}).select().model
    assert model.predict(frame).tolist() == frame.outcome.tolist()


@pytest.mark.parametrize(
    ("labels", "written"),
    [(["+1", "-1"], ["+1", "-1"]), (["=SUM(A1)", "b\x1b[2J"], ["'=SUM(A1)", "b\x1b[2J"])],
)
def test_labels_come_out_as_text(labels, written, tmp_path):
    rows = [f"{i % 10 / 10},{labels[i % 10 > 4]}" for i in range(80)]
    (tmp_path / "data.csv").write_text("\n".join(["x,outcome", *rows]))
    run = run_without_ray(tmp_path / "data.csv", tmp_path / "run", {"sweep.learners": "stumps"})
    assert "\x1b" not in cli("select", run.path, "--model", tmp_path / "m.json").stdout
    result = cli("predict", tmp_path / "m.json", tmp_path / "data.csv")
    printed = result.stdout
    assert ("apostrophe" in result.stderr) == (written != labels)
    assert list(csv.reader(io.StringIO(printed)))[1:] == [[written[i % 10 > 4]] for i in range(80)]


def test_evaluate_counts_errors_and_bounds_them(saved, tmp_path, patients_csv):
    new = patients(90, seed=7)
    new.to_csv(tmp_path / "new.csv", index=False)
    counts = pd.crosstab(new.outcome, scmsweep.load_model(saved("scm2")).predict(new))
    found = json.loads(cli("evaluate", saved("scm2"), tmp_path / "new.csv", "--json").stdout)
    names = ["true_positives", "false_negatives", "false_positives", "true_negatives"]
    assert [found[name] for name in names] == counts.to_numpy().ravel().tolist()
    assert found["majority_errors"] == (new.outcome == "diabetic").sum()
    assert found["test_bound"] == pytest.approx(
        beta.isf(0.05, found["errors"] + 1, 90 - found["errors"])
    )
    again = cli("evaluate", saved("scm2"), patients_csv)
    assert "trained on" in again.stderr
    assert "Test-set bound" not in again.stdout


@pytest.mark.parametrize("name", ["scm2", "scm1", "stumps"])
def test_printed_rules_applied_by_hand_give_the_models_predictions(name, finished_run):
    training = rows_with_role(finished_run, "train", patients(240))
    table = finished_run.table(learner=name, fold=-1).query("v == 3 and size > 0")
    for cell, errors in table[["cell", "train_errors"]].to_numpy()[:: math.ceil(len(table) / 8)]:
        model = finished_run.model(name, cell)
        rows = training.replace(np.nan, None).to_dict("records")
        lines = model._predictor.lines()
        assert [by_hand(lines, row) for row in rows] == model.predict(training).tolist()
        decided = re.findall(r"(?:diabetic|healthy) +(\d+) +(\d+)\n", str(model))
        assert np.array(decided, int).sum(axis=0).tolist() == [len(training), errors]


def test_a_class_that_is_only_a_number_is_printed_with_its_column(tmp_path):
    frame = patients().assign(outcome=lambda rows: (rows.outcome == "diabetic").astype(int))
    run = run_without_ray(frame, tmp_path / "run", {"sweep.folds": 0})
    for name in sorted(set(LEARNERS) - {"tree"}):  # a tree names its classes at its leaves
        headline = str(run.select(learner=name).model).splitlines()[0]
        assert re.fullmatch("outcome is 1 if .*, else 0", headline)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:300], "line"),
        (lambda text: "[1, 2]", "no format_version"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: text.replace('"radius": ', '"radius": 1', 1), "checksum"),
        (lambda text: text.replace('"radius"', '"range"'), "balls.radius is missing"),
        (lambda text: text.replace('"format_version": 3', '"format_version": 4'), "Upgrade"),
    ],
)
def test_a_damaged_model_file_is_refused(damage, words, saved, patients_csv):
    path = saved("scm2")
    path.write_text(damage(path.read_text()))
    result = cli("predict", path, patients_csv)
    assert (result.exit_code, result.stdout) == (2, "")
    assert str(path) in result.stderr
    assert words in result.stderr


def test_saving_replaces_a_model_but_no_other_file(finished_run, saved, tmp_path):
    (tmp_path / "data.csv").write_text("a,b\n1,2\n")
    for command in (
        ["select", finished_run.path, "--model"],
        ["report", finished_run.path, "--out"],
    ):
        assert "holds something else" in cli(*command, tmp_path / "data.csv").stderr
    assert (tmp_path / "data.csv").read_text() == "a,b\n1,2\n"
    saved("ivm")
    assert scmsweep.load_model(saved("scm1")).learner == "scm1"


def test_rows_that_are_coded_otherwise_are_remarked_on(saved, tmp_path, patients_csv):
    new = patients(90, seed=7)
    new = new.assign(smoker=new.smoker.str.upper(), glucose=new.glucose * 18)
    new.to_csv(tmp_path / "new.csv", index=False)
    remarks = cli("evaluate", saved("scorecard"), tmp_path / "new.csv").stderr
    assert "knows none of its values" in remarks
    assert "break the model's promise" in remarks
    with pytest.warns(UserWarning, match="smoker"):
        scmsweep.load_model(saved("scorecard")).predict(new)
    assert cli("predict", saved("scorecard"), patients_csv).stderr == ""
    assert "Give the model, then the table" in cli("predict", patients_csv, saved("ivm")).stderr


def test_warnings_about_the_table_go_wherever_the_certificate_goes(tmp_path):
    data, model = tmp_path / "twice.csv", tmp_path / "model.json"
    pd.concat([patients()] * 2).to_csv(data, index=False)
    run = run_without_ray(data, tmp_path / "run", {"sweep.learners": "stumps"})
    assert "repeat" in cli("select", run.path, "--model", model).stdout
    assert "repeat" in cli("verify", model, data).stdout
    assert "repeat" in cli("evaluate", model, data).stdout
    assert "repeat" in str(scmsweep.load_model(model))
    assert str(tmp_path) not in model.read_text()
