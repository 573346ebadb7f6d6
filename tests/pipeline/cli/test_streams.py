"""Closed pipes, full disks and narrow encodings."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scmsweep.cli import main
from tests.support import COMMAND, SMALL_GRID, cli, patients, run_without_ray, set_flags

needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has data.csv, whose labels are Polish and Japanese, a run and its model.json."""
    folder = tmp_path_factory.mktemp("streams")
    frame = patients().replace({"diabetic": "chorał", "healthy": "健康"})
    frame.to_csv(folder / "data.csv", index=False)
    frame[1:].to_csv(folder / "other.csv", index=False)
    run = run_without_ray(folder / "data.csv", folder / "run", {"sweep.learners": "stumps"})
    run.select().model.save(folder / "model.json")
    return folder


@pytest.fixture
def status(folder, monkeypatch):
    def run(words, stdout, stderr=None):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.chdir(folder)
            patch.setattr(sys, "stdout", stdout)
            patch.setattr(sys, "stderr", stderr or sys.stderr)
            main(words.split() if isinstance(words, str) else words)
        return ending.value.code

    return run


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return os.fdopen(writing, "w")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("verify model.json data.csv", 0),
        ("verify model.json other.csv", 1),
        ("verify model.json other.csv --json", 1),
        ("predict model.json data.csv", 141),
        ("export model.json --to sql", 141),
        ("predict model.json absent.csv", 2),
    ],
)
def test_a_closed_pipe_gives_0_only_if_the_job_is_done(words, expected, status):
    with closed_pipe() as stdout, closed_pipe() as stderr:
        assert status(words, stdout, stderr) == expected


@pytest.mark.parametrize("command", ["run", "compare"])
def test_a_sweep_finishes_although_nobody_reads_it(command, status, tmp_path):
    words = f"{command} --data data.csv --label outcome --learners stumps --cpus 1".split()
    if command == "compare":
        words += ["--repeats", "1", *set_flags({"compare.baselines": ["majority"]})]
    with closed_pipe() as stdout, closed_pipe() as stderr:
        assert status([*words, *set_flags(SMALL_GRID), "--out", str(tmp_path)], stdout, stderr) == 0
    assert "It is complete" in cli("status", tmp_path).stdout


COMMANDS = [
    "select run",
    "select run --json",
    "status run",
    "predict model.json data.csv",
    "evaluate model.json data.csv",
    "verify model.json data.csv",
    "export model.json --to python",
    "inspect data.csv --label outcome",
    "run --help",
]


@needs_full_disk
@pytest.mark.parametrize("words", [*COMMANDS, "--version"])
def test_a_full_disk_gives_one_message_and_a_failing_status(words, status, capsys):
    with Path("/dev/full").open("w") as stdout:
        assert status(words, stdout) == 1
    assert capsys.readouterr().err.count("No space left") == 1


@needs_full_disk
def test_nothing_more_is_said_as_the_process_ends(folder):
    with Path("/dev/full").open("w") as stdout:
        ended = subprocess.run([*COMMAND, "--help"], stdout=stdout, stderr=subprocess.PIPE)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)


def written_in(encoding, words, status):
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), encoding) for _ in range(2))
    assert status(words, stdout, stderr) == 0
    return stdout.buffer.getvalue(), stderr.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "cp437", "ascii"])
def test_every_command_works_in_a_narrow_encoding(encoding, status, folder):
    printed = {words: written_in(encoding, words, status) for words in COMMANDS}
    assert "chora\\u0142" in printed["select run"][0].decode(encoding)
    labels, said = printed["predict model.json data.csv"]
    assert labels.decode() == cli("predict", folder / "model.json", folder / "data.csv").stdout
    assert "UTF-8" in said


def test_labels_that_fit_the_encoding_are_written_in_it(status, tmp_path):
    patients().replace({"healthy": "guéri"}).to_csv(tmp_path / "data.csv", index=False)
    run = run_without_ray(tmp_path / "data.csv", tmp_path / "run", {"sweep.learners": "stumps"})
    run.select().model.save(tmp_path / "model.json")
    words = ["predict", str(tmp_path / "model.json"), str(tmp_path / "data.csv")]
    labels, said = written_in("cp1252", words, status)
    assert (set(labels.decode("cp1252").split()), said) == ({"prediction", "guéri", "diabetic"}, "")


@pytest.mark.parametrize("rows", [10, 50_000])
def test_predictions_that_a_late_fault_cuts_short_are_said_to_be_incomplete(rows, folder, tmp_path):
    table = patients(rows).astype({"glucose": object})
    table.loc[rows - 1, "glucose"] = "high"
    table.to_csv(tmp_path / "new.csv", index=False)
    done = cli("predict", folder / "model.json", tmp_path / "new.csv")
    assert done.exit_code == 2
    assert ("The output is incomplete" in done.stderr) == bool(done.stdout) == (rows > 10)
