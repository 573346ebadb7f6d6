"""Folders and files that format version 2 wrote must go on opening, whole."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import scmsweep
from scmsweep.storage.documents import digest
from tests.pipeline.storage.tall_table import tall_table
from tests.support import ROOT, cli

KEPT = ROOT / "tests/formats/v2"
EXPECTED = json.loads((KEPT / "expected.json").read_text())


def read_halves(run):
    table = pd.read_parquet(run / "halves")
    return table.sort_values(["learner", "half", "rank"], ignore_index=True)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_kept_run_and_model_select_predict_and_verify_as_they_did(name):
    run, learner, by = name.split("-")
    expected, file = EXPECTED["models"][name], KEPT / f"models/{name}.json"
    table = KEPT / ("genes.tsv" if run == "packed" else "patients.csv")
    selection = scmsweep.open_run(KEPT / run).select(by, learner=learner)
    assert {key: selection.best.get(key) for key in expected["winner"]} == expected["winner"]
    for model in (selection.model, scmsweep.load_model(file)):
        assert "".join(label[0] for label in model.predict(table)) == expected["predictions"]
        assert model.certificate == expected["winner"]["certificate"]
    assert cli("verify", file, table).exit_code == 0


@pytest.mark.parametrize("name", EXPECTED["rows"])
def test_a_kept_run_is_whole_and_resumes_to_the_same_candidates(name, tmp_path, monkeypatch):
    rows = EXPECTED["rows"][name]
    assert json.loads(cli("status", KEPT / name, "--json").stdout)["complete"]
    assert len(scmsweep.open_run(KEPT / name).table()) == rows["classifiers"]
    assert len(read_halves(KEPT / name)) == rows["halves"]

    copy = shutil.copytree(KEPT, tmp_path / "copy")
    monkeypatch.chdir(copy)
    shutil.rmtree(copy / name / "halves")
    result = cli("run", f"{name}.toml", "--out", name, "--cpus", 1)
    assert result.exit_code == 0, result.stderr
    pd.testing.assert_frame_equal(read_halves(copy / name), read_halves(KEPT / name))


def test_an_unfinished_run_is_found_in_its_default_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(KEPT, tmp_path / "copy"))
    config = json.loads((KEPT / "goal/run.json").read_text())["config"]
    folder = shutil.copytree("goal", Path(f"runs/patients-{digest(config)[:8]}"))
    min(folder.glob("halves/*")).unlink()
    assert json.loads(cli("run", "goal.toml", "--cpus", 1, "--json").stdout)["run"] == str(folder)
    pd.testing.assert_frame_equal(read_halves(folder), read_halves(KEPT / "goal"))


def test_the_kept_models_of_a_cost_and_of_a_subsampled_search_verify(tmp_path):
    tall_table().to_csv(tmp_path / "tall.csv", index=False)
    for name, table in [("cost", KEPT / "patients.csv"), ("tall", tmp_path / "tall.csv")]:
        found = json.loads(
            cli("verify", KEPT / f"other-models/{name}.json", table, "--json").stdout
        )
        assert (found["verified"], found["retrained"]) == (True, True), found["difference"]


def test_a_kept_model_can_be_saved_in_todays_format(tmp_path):
    scmsweep.load_model(KEPT / "models/goal-points-goal.json").save(tmp_path / "model.json")
    assert cli("verify", tmp_path / "model.json", KEPT / "patients.csv").exit_code == 0


def test_a_kept_comparison_is_whole():
    assert json.loads(cli("status", KEPT / "comparison", "--json").stdout)["complete"]
    results = scmsweep.open_comparison(KEPT / "comparison").results
    for learner in ("best", "logistic-holdout"):
        own = results[results["learner"] == learner]
        assert sorted(own["train_rows"]) == [50, 80]
        assert own["certificate"].between(0, 1).all()
