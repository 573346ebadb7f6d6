"""Run folders on a real S3 server: scripts/s3_server, on the port in SCMSWEEP_TEST_S3_PORT."""

import json
import os
import secrets

import pandas as pd
import pytest
from pyarrow import fs

from scmsweep.errors import InputError
from scmsweep.storage.folder import Folder
from tests.pipeline.execution.drivers import SETTINGS, Driver, run_flags
from tests.pipeline.storage.relay import Relay
from tests.pipeline.storage.test_claims import race
from tests.support import cli, patients, read_classifiers, run_without_ray

KEYS = "test-key:test%2Fsecret"


def uri(port, path, keys=KEYS):
    """With keys, a region and an endpoint given, Arrow has nothing to ask AWS."""
    return f"s3://{keys}@{path}?endpoint_override=127.0.0.1:{port}&scheme=http&region=us-east-1"


@pytest.fixture
def port():
    if "SCMSWEEP_TEST_S3_PORT" not in os.environ:
        pytest.skip("no S3 server: start scripts/s3_server and set SCMSWEEP_TEST_S3_PORT")
    return int(os.environ["SCMSWEEP_TEST_S3_PORT"])


@pytest.fixture
def path(port):
    files, bucket = fs.FileSystem.from_uri(uri(port, "runs") + "&allow_bucket_creation=true")
    if files.get_file_info(bucket).type == fs.FileType.NotFound:
        files.create_dir(bucket)
    return f"{bucket}/{secrets.token_hex(4)}"


def test_run_completes_after_the_server_went_away_and_every_command_reads_it(port, path, tmp_path):
    data, direct, settings = tmp_path / "patients.csv", uri(port, path), {"sweep.folds": 7}
    patients().to_csv(data, index=False)
    folder, relay = Folder(direct), Relay(port, upload_bytes=150_000)
    flags = [*run_flags(data, uri(relay.port, path), settings), "--cpus", 1]
    with Driver(*flags) as first:
        with relay:
            first.until(lambda: relay.upload_bytes <= 0)
        message = first.ends_with(1).stderr.splitlines()[-1]
        assert f"s3://{path}" in message and "connect" in message.lower()
        assert "run the same command again" in message
        said = first.stderr
    names = [f"{part}/{name}" for part in ("classifiers", "halves") for name in folder.list(part)]
    kept = {name: folder.read(name) for name in names}
    assert kept and cli("select", direct).exit_code == 3
    assert json.loads(cli("status", direct, "--json").stdout)["done"] == len(kept)
    with Relay(port, relay.port), Driver(*flags) as second:
        said += second.ends_with(0).stdout + second.stderr
    # A shard records its own CPU time, so one that was made again would differ.
    assert all(folder.read(name) == content for name, content in kept.items())

    run_without_ray(data, tmp_path / "local", SETTINGS | settings)
    files, root = fs.FileSystem.from_uri(direct)
    table = pd.read_parquet(f"{root}/classifiers", filesystem=files)
    table = table.sort_values(["learner", "fold", "cell"], ignore_index=True)
    pd.testing.assert_frame_equal(table, read_classifiers(tmp_path / "local"), check_exact=True)
    assert (
        cli("select", direct, "--json").stdout == cli("select", tmp_path / "local", "--json").stdout
    )
    assert cli("select", direct, "--model", tmp_path / "model.json").exit_code == 0
    assert cli("report", direct, "--out", tmp_path / "report.html").exit_code == 0

    stored = ["run.json", *(f"logs/{name}" for name in folder.list("logs"))]
    said += "".join(folder.read(name).decode() for name in stored)
    said += (tmp_path / "report.html").read_text()
    assert len(stored) == 3 and "test-key" not in said and "2Fsecret" not in said


def test_rivals_on_s3_all_learn_of_the_same_winner(port, path):
    folder = Folder(uri(port, path))
    assert race(folder, "aabc") == {folder.read("run.json")}


def test_wrong_key_is_reported_and_not_shown(port, path):
    result = cli("status", uri(port, path, "test-key:hunter2"))
    assert result.exit_code == 1
    assert "ACCESS_DENIED" in result.stderr and "hunter2" not in result.stderr


@pytest.mark.parametrize("keys", ["key:hunter2/x", "key:12/hunter2", "key:x?hunter2"])
def test_key_that_breaks_the_uri_is_not_shown(keys):
    with pytest.raises(InputError, match="percent-encoded") as refusal:
        Folder(uri(1, "bucket/run", keys))
    assert "hunter2" not in str(refusal.value)


def test_child_folder_is_shown_with_its_options_and_without_keys():
    shown = Folder(uri(1, "bucket/run")).child("pima/0").shown
    assert shown == uri(1, "bucket/run/pima/0").replace(f"{KEYS}@", "")
