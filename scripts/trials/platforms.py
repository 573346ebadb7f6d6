"""Sweep as on a Mac, in containers, as a Ray job and from threads, with no route out.

It needs root, and `ray[default]` for the jobs server.
The Mac and the containers are simulated: each trial says how.
"""

import json
import os
import sys
from pathlib import Path

from tests.hosts import RAY, Cluster, Host
from trials.running import SWEEP, TrialError, expect, trial

# Python runs this in each process as it starts.
AS_ON_A_MAC = """
import sys
from unittest import mock
from ray._private import services
def sized(*arguments, decide=services.determine_plasma_store_config, **options):
    with mock.patch.object(sys, "platform", "darwin"):
        return decide(*arguments, **options)
services.determine_plasma_store_config = sized
"""
THREADS = """
import sys, scmsweep
from concurrent.futures import ThreadPoolExecutor
def sweep(number):
    settings, out = {"sweep.folds": 2, "grid.v": 3}, f"{sys.argv[1]}/{number}"
    return scmsweep.run(learners=["stumps"], settings=settings, out=out, cpus=2).table()
first, *others = ThreadPoolExecutor(4).map(sweep, range(4))
assert all(first.equals(other) for other in others)
"""


def pretend(host: Host, *, gib: int = 256, cpu_quota: int | None = None) -> None:
    """Show the host this much memory, and control groups with no limit but the quota."""
    host.require("mount", "-t", "tmpfs", "groups", "/sys/fs/cgroup")
    others = Path("/proc/meminfo").read_text().splitlines(keepends=True)[1:]
    host.path("/run/meminfo").write_text("".join([f"MemTotal: {gib * 2**20} kB\n", *others]))
    host.require("mount", "--bind", "/run/meminfo", "/proc/meminfo")
    if cpu_quota:
        host.path("/sys/fs/cgroup/cpu.max").write_text(f"{cpu_quota * 100_000} 100000\n")


@trial()
def mac(folder: Path) -> None:
    """Ray sizes its object store by its rules for macOS, on a machine that shows 64 GiB."""
    (folder / "sitecustomize.py").write_text(AS_ON_A_MAC)
    path = os.pathsep.join([str(folder), *filter(None, [os.environ.get("PYTHONPATH")])])
    with Host(variables={"PYTHONPATH": path}) as host:
        pretend(host, gib=64)
        expect(host.run(*SWEEP, "--out", folder / "run", "--cpus", 2))


@trial()
def small_shared_memory(folder: Path) -> None:
    """/dev/shm has Docker's 64 MB, on a machine that shows 256 GiB."""
    with Host() as host:
        pretend(host)
        host.require("mount", "-t", "tmpfs", "-o", "size=64m", "shm", "/dev/shm")
        expect(host.run(*SWEEP, "--out", folder / "run", "--cpus", 2))


@trial()
def cpu_quota(folder: Path) -> None:
    """The control group's file shows a quota of one core."""
    with Host() as host:
        pretend(host, gib=8, cpu_quota=1)
        expect(host.run(*SWEEP, "--out", folder / "run"), saying="on 1 core")


@trial()
def authentication_off(folder: Path) -> None:
    """The client has a token, and is not told that the cluster wants none."""
    with Cluster(variables={"RAY_AUTH_MODE": "disabled"}) as cluster:
        cluster.start_head(cpus=1)
        place = "--out", str(folder / "run"), "--address", cluster.address
        expect(cluster.head.run("env", "--unset=RAY_AUTH_MODE", *SWEEP, *place))


@trial()
def submitted_job(folder: Path) -> None:
    """`ray job submit` with code of its own, to a head with no CPU and one worker."""
    for name in ("work", "extra"):
        (folder / name).mkdir()
        (folder / name / "__init__.py").write_text(f"NAME = {name!r}\n")
    environment = {"py_modules": [str(folder / "extra")], "excludes": ["*.log"]}
    with Cluster(hidden=[folder]) as cluster:
        cluster.start_head(jobs_server=True)
        worker = cluster.add_worker()
        done = cluster.head.run(
            *(*RAY, "job", "submit", "--address=http://127.0.0.1:8265"),
            f"--working-dir={folder}/work",
            f"--runtime-env-json={json.dumps(environment)}",
            *("--", *SWEEP, f"--out={folder}/run"),
        )
        expect(done, saying="succeeded")
        shipped = worker.path("/run/ray").glob("*/runtime_resources/py_modules_files/*/*")
        if missing := {"extra", "scmlearn"} - {package.name for package in shipped}:
            raise TrialError(f"the worker never got {missing}")


@trial()
def threads(folder: Path) -> None:
    """Four sweeps at once from one program."""
    with Host() as host:
        expect(host.run("timeout", "--signal=KILL", 120, sys.executable, "-c", THREADS, folder))
