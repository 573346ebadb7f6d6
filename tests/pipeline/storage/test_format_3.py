"""Folders and files that format version 3 wrote must go on opening, whole."""

import json
import shutil

import pandas as pd
import pytest

import scmsweep
from tests.pipeline.storage.test_format_2 import read_halves
from tests.support import ROOT, cli

KEPT = ROOT / "tests/formats/v3"
TABLE = ROOT / "tests/formats/v2/patients.csv"
EXPECTED = json.loads((KEPT / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_kept_run_and_model_select_predict_and_verify_as_they_did(name):
    run, learner, by = name.split("-")
    expected, file = EXPECTED["models"][name], KEPT / f"models/{name}.json"
    selection = scmsweep.open_run(KEPT / run).select(by, learner=learner)
    assert {key: selection.best.get(key) for key in expected["winner"]} == expected["winner"]
    for model in (selection.model, scmsweep.load_model(file)):
        assert "".join(label[0] for label in model.predict(TABLE)) == expected["predictions"]
    assert cli("verify", file, TABLE).exit_code == 0


@pytest.mark.parametrize("name", EXPECTED["rows"])
def test_a_kept_run_is_whole_and_resumes_to_the_same_candidates(name, tmp_path):
    rows = EXPECTED["rows"][name]
    assert len(scmsweep.open_run(KEPT / name).table()) == rows["classifiers"]
    assert len(read_halves(KEPT / name)) == rows["halves"]

    copy = shutil.copytree(KEPT / name, tmp_path / name)
    shutil.rmtree(copy / "halves")
    result = cli("run", KEPT / f"{name}.toml", "--out", copy, "--cpus", 1)
    assert result.exit_code == 0, result.stderr
    pd.testing.assert_frame_equal(read_halves(copy), read_halves(KEPT / name))


def test_a_kept_risk_score_keeps_its_titles_and_its_bands_for_monitoring():
    model = scmsweep.load_model(KEPT / "models/risk-points-risk.json")
    assert "Fasting glucose (mg/dL)" in str(model)
    table = pd.read_csv(TABLE)
    assert model.monitor(table).shifted == []
    assert model.monitor(table.assign(glucose=table.glucose / 18)).shifted == ["glucose"]
