"""Folders and files that format version 1 wrote must go on opening, whole."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import scmsweep
from scmsweep.storage.documents import digest
from tests.support import ROOT, cli, read_classifiers

KEPT = ROOT / "tests/formats/v1"
EXPECTED = json.loads((KEPT / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_kept_run_and_model_select_predict_and_verify_as_they_did(name):
    selection = scmsweep.open_run(KEPT / "run").select(learner=name)
    assert selection.best["cell"] == EXPECTED[name]["cell"]
    for model in (selection.model, scmsweep.load_model(KEPT / f"models/{name}.json")):
        initials = "".join(label[0] for label in model.predict(KEPT / "patients.csv"))
        assert initials == EXPECTED[name]["predictions"]
        assert model.certificate == EXPECTED[name]["certificate"]
    assert cli("verify", KEPT / f"models/{name}.json", KEPT / "patients.csv").exit_code == 0


def test_a_kept_run_and_comparison_are_whole():
    assert len(scmsweep.open_run(KEPT / "run").table()) == 3 * (16 + 8 + 4 + 8 + 6)
    assert set(scmsweep.open_comparison(KEPT / "comparison").results["repeat"]) == {0, 1}
    for folder in ("run", "comparison"):
        assert json.loads(cli("status", KEPT / folder, "--json").stdout)["complete"]


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("run/run.json", "select run"),
        ("comparison/comparison.json", "status comparison"),
        ("comparison/comparison.json", "report comparison"),
        ("models/ivm.json", "verify models/ivm.json patients.csv"),
    ],
)
def test_a_newer_format_is_refused(file, command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(KEPT, tmp_path / "newer"))
    path = tmp_path / "newer" / file
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 99'))
    result = cli(*command.split())
    assert result.exit_code == 2
    assert "its format version is 99" in result.stderr
    assert "Upgrade scmsweep" in result.stderr


@pytest.mark.parametrize("default_folder", [False, True])
def test_an_unfinished_version_1_run_resumes_under_its_own_command(
    default_folder, tmp_path, monkeypatch
):
    """The command names neither learners nor halves, whose defaults have changed since."""
    monkeypatch.chdir(shutil.copytree(KEPT, tmp_path / "copy"))
    sweep = Path("sweep.toml")
    sweep.write_text(re.sub(r"learners = .*", "", sweep.read_text()))
    config = json.loads((KEPT / "run/run.json").read_text())["config"]
    folder = Path(f"runs/patients-{digest(config)[:8]}" if default_folder else "elsewhere")
    shutil.copytree("run", folder)
    for shard in sorted(folder.glob("classifiers/*"))[::2]:
        shard.unlink()
    result = cli("run", "sweep.toml", "--cpus", 1, *([] if default_folder else ["--out", folder]))
    assert result.exit_code == 0, result.stderr
    pd.testing.assert_frame_equal(read_classifiers(folder), read_classifiers("run"))
    assert not (folder / "halves").exists()


def test_with_no_halves_the_table_is_that_of_version_1(tmp_path):
    learners, kept = list(EXPECTED), read_classifiers(KEPT / "run")
    settings = {"sweep.halves": 0, "versions.test_rows": 1}
    run = scmsweep.run(
        KEPT / "sweep.toml", learners=learners, settings=settings, out=tmp_path, cpus=1, quiet=True
    )
    pd.testing.assert_frame_equal(read_classifiers(run.path), kept, check_like=True)
