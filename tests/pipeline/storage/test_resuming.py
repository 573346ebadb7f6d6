"""What a run folder accepts, refuses and reports when it is opened again."""

import json
import os
import shutil
import time
from dataclasses import replace

import pandas as pd
import pytest

import scmsweep
from scmlearn.learners import LEARNERS
from scmsweep.execution import resources
from scmsweep.storage import stored_rows
from scmsweep.sweeping import preparation, sweep
from tests.support import SMALL_GRID, cli, patients, read_classifiers, run_without_ray, set_flags

IVM = {"sweep.learners": ["ivm"], "sweep.halves": 0}


def rerun(folder, *flags):
    data = folder.with_name("patients.csv")
    settings = set_flags(SMALL_GRID | IVM)
    place = "--out", folder, "--cpus", 1
    return cli("run", "--data", data, "--label", "outcome", *place, *settings, *flags)


def refusal(folder, *flags):
    before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    result = rerun(folder, *flags)
    assert result.exit_code == 2
    assert "new folder" in result.stderr
    assert before == {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    return result.stderr


def test_finished_run_is_shown_again_even_on_a_machine_too_small_for_it(run_folder, monkeypatch):
    monkeypatch.setattr(resources, "memory_limit", lambda: 2**20)
    result = rerun(run_folder)
    assert result.exit_code == 0
    assert "all done already" in result.stderr


def test_run_starts_in_a_folder_where_a_kill_left_an_empty_manifest(run_folder):
    again = run_folder.with_name("again")
    again.mkdir()
    (again / "run.json").touch()
    assert rerun(again).exit_code == 0
    pd.testing.assert_frame_equal(read_classifiers(again), read_classifiers(run_folder))


def test_widened_grid_is_refused_by_name(run_folder):
    assert "ivm.v was 8 and is now 9" in refusal(run_folder, "--set", "ivm.v=9")


def test_changed_data_file_is_refused(run_folder):
    changed = patients()
    changed.loc[7, "glucose"] += 1
    changed.to_csv(run_folder.with_name("patients.csv"), index=False)
    assert "the data file has changed" in refusal(run_folder)


def test_new_learner_version_is_refused(run_folder, monkeypatch):
    old = LEARNERS["ivm"].version
    monkeypatch.setattr(LEARNERS["ivm"], "version", old + 1)
    assert f"ivm was at version {old} and is now at {old + 1}" in refusal(run_folder)


def test_other_folds_from_the_same_seed_are_refused(run_folder, monkeypatch):
    def with_other_folds(*arguments):
        prepared = preparation.prepare_rows(*arguments)
        fold = prepared.problem.roles.fold
        fold[fold >= 0] = (fold[fold >= 0] + 1) % 3
        return prepared

    monkeypatch.setattr(sweep, "prepare_rows", with_other_folds)
    assert "splits the rows differently" in refusal(run_folder)


def test_resumed_run_keeps_its_plan_when_tasks_would_now_be_cut_otherwise(run_folder, monkeypatch):
    whole, blocks = read_classifiers(run_folder), LEARNERS["ivm"].blocks
    for shard in sorted(run_folder.glob("classifiers/*"))[::3]:
        shard.unlink()

    def one_block(learner, shape):
        return [replace(blocks(learner, shape)[0], cuts={})]

    monkeypatch.setattr(LEARNERS["ivm"], "blocks", one_block)
    assert "in 8 tasks, resuming with 3 left" in rerun(run_folder, "--dry-run").stdout
    run_without_ray(run_folder.with_name("patients.csv"), run_folder, IVM)
    pd.testing.assert_frame_equal(read_classifiers(run_folder), whole)


@pytest.mark.parametrize("name", [stored_rows.ROWS, stored_rows.VALUES])
def test_damaged_rows_are_restored(run_folder, name):
    whole = (run_folder / name).read_bytes()
    (run_folder / name).write_bytes(whole[:-1])
    assert cli("select", run_folder).exit_code == 3
    assert rerun(run_folder).exit_code == 0
    assert (run_folder / name).read_bytes() == whole


DAMAGE = {
    "cut": lambda shard, _: shard.write_bytes(shard.read_bytes()[:-1]),
    "emptied": lambda shard, _: shard.write_bytes(b""),
    "flipped": lambda shard, _: shard.write_bytes(shard.read_bytes().replace(b"ivm", b"ivl", 1)),
    "swapped": lambda shard, other: shutil.copy(other, shard),
    "deleted": lambda shard, _: shard.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("task", ["ivm-all-00000", "ivm-fold1-00000"])
def test_select_names_a_bad_shard_and_partial_is_labelled(run_folder, damage, task):
    (shard,), (other,) = (run_folder.glob(f"classifiers/{n}*") for n in (task, "ivm-all-00001"))
    DAMAGE[damage](shard, other)
    for by in ("bound", "cv"):
        result = cli("select", run_folder, "--by", by)
        assert (result.exit_code, result.stdout) == (3, "")
        assert f"1 shard {'missing' if damage == 'deleted' else 'damaged'}" in result.stderr
        assert task in result.stderr
    with pytest.raises(scmsweep.IncompleteRunError):
        scmsweep.open_run(run_folder).table()
    assert json.loads(cli("select", run_folder, "--partial", "--json").stdout)["partial"]
    assert "partial" in cli("select", run_folder, "--partial").output.lower()


def test_leftover_temporary_files_are_ignored_and_old_ones_removed(run_folder):
    whole = read_classifiers(run_folder)
    old, recent = (run_folder / "classifiers" / f".writing-{name}" for name in ("old", "recent"))
    for file in (old, recent):
        file.write_bytes(b"PAR1")
    os.utime(old, (0, time.time() - 2 * 3600))
    pd.testing.assert_frame_equal(read_classifiers(run_folder), whole)
    assert rerun(run_folder).exit_code == 0
    assert (old.exists(), recent.exists()) == (False, True)


def test_status_gives_the_rate_without_the_pause_between_drivers(run_folder):
    shards = sorted(run_folder.glob("classifiers/ivm-fold*"))
    for shard in run_folder.glob("classifiers/ivm-all*"):
        shard.unlink()
    shards.pop().write_bytes(b"")
    for shard, age in zip(shards, (9004, 9002, 9000, 12, 10), strict=True):
        os.utime(shard, (0, int(time.time()) - age))
    status = json.loads(cli("status", run_folder, "--json").stdout)
    assert [status[key] for key in ("tasks", "done", "damaged", "left")] == [8, 5, 1, 3]
    assert status["tasks_per_second"] == pytest.approx(0.5, rel=0.2)
    # One task like those done, and two on all rows, which are half as long again.
    assert status["seconds_left"] == pytest.approx(8, rel=0.2)
    assert "5 of 8 tasks done, 0 failed, 1 damaged, 3 left" in cli("status", run_folder).stdout
