"""`scmsweep.run` as a guest: in a notebook, and beside a program's own use of Ray."""

import sys

import psutil
import pytest
from jupyter_client.manager import KernelManager

from tests.hosts import Host
from tests.pipeline.execution.drivers import PATIENCE, SETTINGS, Driver, assert_same_table

HOST_PROGRAM = """
import sys, ray, scmsweep
data, out, settings = sys.argv[1], sys.argv[2], eval(sys.argv[3])
ray.init(address="local", num_cpus=1, include_dashboard=False)

kept = ray.put("the program's own")
scmsweep.run(data=data, out=out, settings=settings, cpus=2)
assert ray.is_initialized()
print(ray.get(ray.remote(lambda text: text.upper()).remote(kept)))
"""

STATE = "(dict(os.environ), ray.is_initialized())"
# Sampled while the sweeps run, in a process that had imported Ray with its defaults.
WATCH = """
listening, watching = set(), threading.Event()
def watch():
    while not watching.wait(0.5):
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                listening.update(c.laddr.ip for c in process.net_connections() if not c.raddr)
threading.Thread(target=watch).start()
"""


@pytest.mark.ray
def test_notebook_that_imported_ray_runs_sweeps_from_two_threads_and_is_left_as_it_was(
    data, undisturbed, tmp_path
):
    sweep = f"lambda out: scmsweep.run(data={str(data)!r}, settings={SETTINGS!r}, cpus=2, out=out)"
    outs = [str(tmp_path / name) for name in ("first", "second")]
    cells = [
        "import contextlib, os, signal, threading, psutil, ray, scmsweep.api",
        "caught = []; signal.signal(signal.SIGTERM, lambda *_: caught.append(True))",
        f"before = {STATE}",
        WATCH,
        "from concurrent.futures import ThreadPoolExecutor",
        f"runs = list(ThreadPoolExecutor(2).map({sweep}, {outs})); watching.set()",
        "assert listening and listening <= {'127.0.0.1', '::ffff:127.0.0.1'}, listening",
        "runs[1].select().best['cell']",
        f"assert {STATE} == before",
        "signal.raise_signal(signal.SIGTERM); assert caught",
    ]
    kernel = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    kernel.start_kernel()
    client = kernel.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        for cell in cells:
            reply = client.execute_interactive(cell, timeout=PATIENCE)["content"]
            assert reply["status"] == "ok", "\n".join(reply["traceback"])
        assert not psutil.Process(kernel.provisioner.pid).children()
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert_same_table(tmp_path / "first", undisturbed)
    assert_same_table(tmp_path / "second", undisturbed)


def test_program_that_uses_ray_keeps_its_cluster(namespaces, data, undisturbed, tmp_path):
    program, out = [sys.executable, "-c", HOST_PROGRAM], tmp_path / "run"
    with (
        Host(variables={"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}) as host,
        Driver(data, out, SETTINGS, program=program, host=host) as driver,
    ):
        assert "THE PROGRAM'S OWN" in driver.ends_with(0).stdout
        assert "this program's own Ray is used" in driver.stderr
    assert_same_table(out, undisturbed)
