"""Sweeps on a cluster made with `ray start`, whose workers see neither our files nor our code."""

import json
import socket
import time
from contextlib import suppress

import psutil
import pytest

from tests.hosts import Cluster
from tests.pipeline.execution.drivers import (
    PROMPT,
    Driver,
    assert_same_table,
    held_back,
    joining,
    run_flags,
    shards,
)
from tests.support import ROOT, cli


def kill_node(host):
    """Its network stays up: Ray notices refused connections much sooner than silence."""
    for process in host.processes():
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_cluster_refuses_mistakes_outlives_a_node_and_reports_the_loss_of_its_head(
    namespaces, data, undisturbed, tmp_path, tmp_path_factory, subtests
):
    """One story, because starting nodes takes most of the time."""
    hidden = [tmp_path_factory.getbasetemp(), ROOT / "core", ROOT / "pipeline"]
    out = tmp_path / "run"
    flags = [*run_flags(data, out), "--address"]
    (tmp_path / "sitecustomize.py").write_text("import ray; ray.__version__ = '2.0.0'")
    with Cluster(hidden, PROMPT) as cluster:
        head, address = cluster.head, cluster.address
        cluster.start_head()
        mistakes = {
            "missing or wrong": {"variables": {"RAY_AUTH_TOKEN": "0" * 64}},
            "wants its token": {"variables": {"RAY_AUTH_TOKEN": None}},
            "this is Ray 2.0.0": {"program": joining(f"sys.path.append({str(tmp_path)!r})")},
            "ray start --address=": {
                "host": cluster.add_host(),
                "variables": {"RAY_gcs_server_request_timeout_seconds": "1"},
            },
        }
        for message, how in mistakes.items():
            how = {"host": head, "program": joining()} | how
            with subtests.test(message), Driver(address, **how) as driver:
                assert message in driver.ends_with(2).stderr

        with Driver(*flags, "auto", host=head, program=held_back(10, tmp_path / "go")) as driver:
            first = cluster.add_worker()
            assert first.run("ls", data).returncode and first.run("ls", out).returncode
            driver.until(lambda: len(shards(out)) >= 10)
            # The driver goes on sending tasks to a node that will never finish them.
            for process in first.processes():
                process.suspend()
            (tmp_path / "go").touch()
            time.sleep(0.5)
            said = len(driver.stderr)
            kill_node(first)
            driver.until(lambda: "waiting for a node with a CPU" in driver.stderr[said:])
            second = cluster.add_worker()
            driver.ends_with(0)
        assert_same_table(out, undisturbed)
        token = head.environment["RAY_AUTH_TOKEN"].encode()
        assert not any(token in file.read_bytes() for file in out.rglob("*.*"))

        kill_node(second)
        impatient = joining(
            "from scmsweep.execution.cluster import flow; flow.HEADLESS_SECONDS = 3"
        )
        with Driver(address, host=head, program=impatient) as driver:
            driver.until(lambda: "waiting for a node with a CPU" in driver.stderr)
            next(p for p in head.processes() if p.name() == "gcs_server").kill()
            assert "its head node has stopped answering" in driver.ends_with(1).stderr


WHERE_CODE_AND_ROWS_ARE = """
import numpy
shared = numpy.arange(10**6)
def work(rows):
    for line in open("/proc/self/maps"):
        start, end = (int(address, 16) for address in line.split()[0].split("-"))
        if start <= rows.ctypes.data < end:
            return f"{sys.modules['scmsweep'].__file__} {line} {rows[-1]}".encode()
"""


def test_submitted_job_uses_its_cluster_with_authentication_off_and_copies_no_rows(namespaces):
    """The variables are those that the jobs server sets. `scripts/trial platforms` runs one."""
    with Cluster(variables={"RAY_AUTH_MODE": "disabled"}) as cluster:
        cluster.start_head(cpus=1)
        variables = {
            "RAY_AUTH_MODE": None,
            "RAY_ADDRESS": cluster.address,
            "RAY_JOB_CONFIG_JSON_ENV_VAR": json.dumps({"runtime_env": {"excludes": ["*.log"]}}),
        }
        program = joining(WHERE_CODE_AND_ROWS_ARE)
        with Driver(program=program, host=cluster.head, variables=variables) as driver:
            places = driver.ends_with(0).stdout
    assert "py_modules_files" in places and "/plasma" in places and "999999" in places


def test_closed_port_is_reported_at_once(data, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = cli(*run_flags(data, tmp_path / "run"), "--address", address)
    assert result.exit_code == 2
    assert f"no Ray cluster answers at {address}" in result.stderr


def test_port_of_another_service_is_reported(data, tmp_path, monkeypatch):
    monkeypatch.setattr("scmsweep.execution.cluster.joining.ANSWER_SECONDS", 0.5)
    monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        result = cli(*run_flags(data, tmp_path / "run"), "--address", address)
    assert result.exit_code == 2
    assert "does not answer as a Ray head node" in result.stderr


@pytest.mark.parametrize("address", ["", "head", "head:port", "ray://head:10001", "head:99999"])
def test_malformed_address_is_refused_before_a_folder_is_made(address, data, tmp_path):
    result = cli(*run_flags(data, tmp_path / "run"), "--address", address)
    assert result.exit_code == 2
    assert "must be HOST:PORT" in result.stderr
    assert not (tmp_path / "run").exists()
