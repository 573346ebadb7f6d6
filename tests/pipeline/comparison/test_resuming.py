import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import scmsweep
from tests.pipeline.comparison.studies import SMALL, jobs_left, planned
from tests.support import COMMAND, ROOT, cli, set_flags


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.path, tmp_path / "copy")


def arguments(tables, out):
    data = [word for table in tables for word in ("--data", str(table))]
    return ["compare", *data, *set_flags(SMALL), "--out", str(out)]


def status(folder):
    return json.loads(cli("status", folder, "--json").stdout)


@pytest.mark.slow
def test_a_killed_comparison_resumes_to_the_same_results(finished, tables, tmp_path):
    out = tmp_path / "out"
    command = [*COMMAND, *arguments(tables[:1], out), "--cpus", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as driver:
        while driver.poll() is None and not list(out.glob("runs/*/*/classifiers/*.parquet")):
            time.sleep(0.01)
        driver.kill()
    done = {file: file.stat().st_mtime_ns for file in out.glob("runs/*/*/classifiers/*.parquet")}
    assert 0 < status(out)["done"] < status(out)["tasks"]
    with pytest.raises(scmsweep.IncompleteRunError):
        scmsweep.open_comparison(out)

    rerun = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "resuming with" in rerun.stderr
    assert "best/bound" in rerun.stdout
    assert done == {file: file.stat().st_mtime_ns for file in done}
    assert status(out)["complete"]
    results = scmsweep.open_comparison(out).results
    expected = finished.results.query("dataset == 'north'")
    pd.testing.assert_frame_equal(*(r.drop(columns="cpu_seconds") for r in (results, expected)))


def test_adding_a_users_selector_to_a_finished_comparison_needs_no_ray(tables, copy, tmp_path):
    (tmp_path / "mine.py").write_text("def errors(table):\n    return table['train_errors']\n")
    program = (
        "import sys; from scmsweep.cli import main; main(standalone_mode=False); "
        "assert 'ray' not in sys.modules"
    )
    flags = [*set_flags({"compare.selectors": ["cv", "mine:errors"]}), "--json"]
    command = [sys.executable, "-c", program, *arguments(tables, copy), *flags]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert json.loads(output)["differences"][0]["method"] == "scm2/mine:errors"
    assert "mine:errors" in (copy / "summary.tex").read_text()


def test_adding_a_repeat_and_a_data_set_leaves_only_their_work(tables, copy):
    data = {"east": tables[0], "south": tables[1], "north": tables[0]}
    jobs = jobs_left(planned(data, {"compare.repeats": 3}), copy)
    runs = [f"east, repeat {r}" for r in range(3)] + ["south, repeat 2", "north, repeat 2"]
    assert {job.name.partition(":")[0] for job in jobs} == set(runs)
    assert status(copy)["left"] == len(jobs)
    assert not (copy / "results.parquet").exists()


def test_fewer_repeats_give_the_same_rows_from_python(finished, tables, copy):
    fewer = SMALL | {"compare.repeats": 1}
    comparison = scmsweep.compare(data=tables, settings=fewer, out=copy.as_uri(), quiet=True)
    expected = finished.results.query("repeat == 0").reset_index(drop=True)
    pd.testing.assert_frame_equal(comparison.results, expected)
    assert (copy / "runs/north/1/run.json").exists()


@pytest.mark.parametrize(
    ("datasets", "part", "left_out"),
    [
        (1, {}, "data set south"),
        (2, {"compare.repeats": 1, "compare.selectors": ["cv"]}, "repeat 1; selectors certificate"),
    ],
)
def test_running_a_part_again_leaves_the_rest_in_the_tables(
    finished, tables, copy, datasets, part, left_out
):
    result = cli(*arguments(tables[:datasets], copy), *set_flags(part))
    assert f"also keep what this command did not ask for: {left_out}" in result.stderr
    pd.testing.assert_frame_equal(scmsweep.open_comparison(copy).results, finished.results)
    for name in ("summary.csv", "table.tex"):
        assert (copy / name).read_text() == (Path(finished.path) / name).read_text()


def test_a_data_set_joins_the_earlier_ones_even_after_an_interruption(finished, tables, copy):
    east = {"east": tables[0]}
    assert jobs_left(planned(east, {"compare.repeats": 1}), copy)
    assert not status(copy)["complete"]
    added = scmsweep.compare(data=east, label="outcome", baselines=[], out=copy, cpus=1, quiet=True)
    expected = pd.concat([finished.results, added.results], ignore_index=True)
    assert scmsweep.open_comparison(copy).results.to_csv() == expected.to_csv()
    # The folder still knows the label of a data set that the latest command left out.
    assert len(scmsweep.compare(data=tables[1], out=copy, cpus=1, quiet=True).results)


def test_other_settings_may_not_join_by_way_of_another_data_set(tables, copy):
    with pytest.raises(scmsweep.InputError, match="seed was 0 and is now 7"):
        jobs_left(planned({"east": tables[0]}, {"sweep.seed": 7}), copy)


def test_a_damaged_baseline_is_done_again_and_its_failure_shows_in_status(tables, copy):
    (file,) = copy.glob("runs/south/0/baselines/svm-cv-*")
    file.write_text(file.read_text().replace('"size": ', '"size": 1'))
    (job,) = jobs_left(planned(tables), copy)
    job.fail("MemoryError: no room")
    assert status(copy)["errors"] == {"south, repeat 0: svm-cv": "MemoryError: no room"}
    assert "1 failed, 0 damaged, 1 left" in cli("status", copy).stdout


def test_another_grid_is_refused_and_the_results_stay(tables, copy):
    result = cli(*arguments(tables, copy), "--repeats", 3, "--set", "grid.v=2")
    assert result.exit_code == 2
    assert "grid.v was 3 and is now 2" in result.stderr
    assert status(copy)["complete"]


def test_a_folder_that_holds_other_files_is_left_alone(tables, tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    assert cli(*arguments(tables, tmp_path)).exit_code == 2
    assert list(map(Path.read_text, tmp_path.iterdir())) == ["mine"]


def test_settings_that_are_not_given_take_the_folders_values(finished, tables, copy):
    again = scmsweep.compare(data=tables, out=copy, cpus=1, quiet=True)
    pd.testing.assert_frame_equal(again.results, finished.results)


@pytest.mark.parametrize("named", [True, False])
def test_a_comparison_of_format_version_1_resumes(named, tmp_path, monkeypatch):
    kept = ROOT / "tests/formats/v1"
    monkeypatch.chdir(tmp_path)
    # The folder that version 1 named for this command.
    folder = shutil.copytree(kept / "comparison", tmp_path / "comparisons/sweep-d0e00399")
    for lost in ("results.parquet", "runs/*/1/classifiers/*-all-*", "runs/*/0/baselines/svm-h*"):
        next(folder.glob(lost)).unlink()
    command = ["compare", kept / "sweep.toml", "--learners", "stumps", "--repeats", 2, "--cpus", 1]
    result = cli(*command, *(["--out", folder] if named else []))
    assert "resuming with 2 left" in result.stderr
    before = scmsweep.open_comparison(kept / "comparison").results.drop(columns="cpu_seconds")
    pd.testing.assert_frame_equal(scmsweep.open_comparison(folder).results[before.columns], before)
