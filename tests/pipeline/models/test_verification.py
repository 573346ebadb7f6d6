import json

import pandas as pd
import pytest

from scmlearn.learners import LEARNERS
from scmsweep import Model
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.pipeline.models.model_files import edited_file, saved_model
from tests.support import cli, patients, run_without_ray


def exported(run, folder, name, by="bound"):
    return saved_model(run, folder, by, name)


def verified(document, folder, data):
    return cli("verify", edited_file(document, folder), data)


def assert_rejected(result, words):
    assert result.exit_code == 1
    assert result.stdout.startswith("NOT verified")
    assert words in result.stdout


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("by", ["certificate", "bound", "cv", "balanced"])
def test_accepts_every_learners_winner(name, by, finished_run, patients_csv, tmp_path):
    result = verified(exported(finished_run, tmp_path, name, by), tmp_path, patients_csv)
    assert result.exit_code == 0, result.stdout
    assert "Taken on trust" in result.stdout
    assert f"{len(LEARNERS)} learners shared delta = 0.05" in result.stdout


@pytest.mark.parametrize(
    ("name", "place", "change", "words"),
    [
        ("scm2", "origin.classifier.rules.0.radius", lambda x: x * 1.0001, "rules[0].radius"),
        ("scm2", "origin.classifier.rules.0.printed_radius", lambda x: x + 1, "printed_radius"),
        ("scm2", "origin.classifier.rules.0.numerator", lambda x: x + 1, "not a cut"),
        ("scm2", "origin.classifier.rules.0.center", lambda x: x + 1, "row"),
        ("scm2", "origin.classifier.R", lambda x: x * 1.01, "does not pay for"),
        ("scm2", "origin.classifier.metric", lambda x: "l1", "does not pay for"),
        (
            "scm2",
            "origin.classifier.compression.0.values.glucose",
            lambda x: x + 1,
            "values.glucose",
        ),
        ("scm1", "origin.classifier.rules.0.radius", lambda x: x * 1.0001, "rules[0].radius"),
        ("scm1", "origin.classifier.rules.0.border", lambda x: x + 1, "border"),
        ("stumps", "origin.classifier.decides.0.wrong", lambda x: x + 1, "decides[0].wrong"),
        ("stumps", "origin.classifier.rules", lambda x: x + x, "listed twice"),
        ("stumps", "errors.train_errors", lambda x: x - 1, "train_errors"),
        ("stumps", "errors.test_errors", lambda x: x - 1, "test_errors"),
        ("stumps", "claims.0.k", lambda x: x - 1, "claims[0].k"),
        ("stumps", "claims.0.nats", lambda x: x - 0.01, "claims[0].nats"),
        ("stumps", "claims.0.share", lambda x: 1.0, "claims[0].share"),
        ("stumps", "form.conditions.0.cut", lambda x: x + 1e-3, "form.conditions[0].cut"),
        ("stumps", "training.terms.halves", lambda x: 0, "terms.halves"),
        ("stumps", "training.input.missing", lambda x: ["120"], "input.missing"),
        ("stumps", "training.input.decimal", lambda x: {"bmi": ","}, "input.decimal"),
        ("stumps", "training.terms.learners", lambda x: 1, "terms.learners"),
        ("stumps", "training.preprocessing.features.0.low", lambda x: x + 1, "low"),
        ("stumps", "training.label_values", lambda x: x[::-1], "label_values"),
        ("ivm", "origin.classifier.compression", lambda x: x[1:], "the greedy choice is row"),
        ("ivm", "origin.classifier.kernel.width", lambda x: x * 2, "kernel.width"),
        *[(n, "claims.0.bound", lambda x: x - 1e-6, "claims[0].bound") for n in LEARNERS],
    ],
)
def test_rejects_an_edited_model(name, place, change, words, finished_run, patients_csv, tmp_path):
    document = holder = exported(finished_run, tmp_path, name)
    *parents, key = (int(part) if part.isdigit() else part for part in place.split("."))
    for parent in parents:
        holder = holder[parent]
    holder[key] = change(holder[key])
    assert_rejected(verified(document, tmp_path, patients_csv), words)


@pytest.mark.parametrize("role", ["reference", "train", "test"])
def test_rejects_a_file_with_one_label_changed(role, finished_run, tmp_path):
    rows, frame = pd.read_parquet(f"{finished_run.path}/data/rows.parquet"), patients(240)
    frame.loc[rows.row[(rows.role == role) & rows.positive].iloc[0], "outcome"] = "healthy"
    frame.to_csv(tmp_path / "changed.csv", index=False)
    document = exported(finished_run, tmp_path, "scm2")
    assert_rejected(verified(document, tmp_path, tmp_path / "changed.csv"), "fingerprint")

    settings = {"data.test_rows": 60, "sweep.learners": "stumps"}
    other = exported(run_without_ray(frame, tmp_path / "run", settings), tmp_path, "stumps")
    document = exported(finished_run, tmp_path, "scm2")
    for key in ("fingerprint", *(["counts"] if role != "reference" else [])):
        document["training"][key] = other["training"][key]
    assert_rejected(verified(document, tmp_path, tmp_path / "changed.csv"), "the data gives")


def test_a_model_trained_with_groups_and_a_test_file_needs_only_its_training_file(tmp_path):
    frame = patients(300).assign(patient=[f"p{i // 2}" for i in range(300)])
    frame.to_csv(tmp_path / "visits.csv", index=False)
    run = run_without_ray(
        tmp_path / "visits.csv", tmp_path / "run", {"data.group": "patient"}, test=patients(50, 1)
    )
    rows = pd.read_parquet(f"{run.path}/data/rows.parquet")
    assert (rows.row[rows.role != "test"] // 2).tolist() == list(range(150))
    assert rows.row[rows.role == "test"].tolist() == list(range(300, 350))
    result = verified(exported(run, tmp_path, "scm1"), tmp_path, tmp_path / "visits.csv")
    assert result.exit_code == 0
    assert "the test rows are in another file" in result.stdout


def half_model(run, folder, name):
    row = Collector(run._store).candidates(name)[0]
    Model(decode(run._store, row)).save(folder / "model.json")
    return json.loads((folder / "model.json").read_text())


@pytest.mark.parametrize("held_out", [False, True])
def test_rejects_a_halfs_model_when_a_row_has_changed(held_out, finished_run, tmp_path):
    """Even if the fingerprint and the counts are made to fit the changed table."""
    parts, frame = pd.read_parquet(f"{finished_run.path}/data/halves.parquet"), patients(240)
    rows = parts.row[(parts.half == 0) & (parts.held_out == held_out)]
    frame.loc[frame.glucose[rows].idxmax(), ["glucose", "outcome"]] = 999.0, "healthy"
    frame.to_csv(changed := tmp_path / "changed.csv", index=False)
    assert_rejected(
        verified(half_model(finished_run, tmp_path, "stumps"), tmp_path, changed), "fingerprint"
    )
    settings = {"data.test_rows": 60, "sweep.learners": "stumps", "sweep.folds": 0}
    other = half_model(run_without_ray(changed, tmp_path / "run", settings), tmp_path, "stumps")
    document = half_model(finished_run, tmp_path, "stumps")
    document["training"] |= {key: other["training"][key] for key in ("fingerprint", "counts")}
    assert_rejected(verified(document, tmp_path, changed), "the data gives")
