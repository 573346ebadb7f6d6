"""The templates for Slurm and KubeRay, and Windows. None of the three is really here."""

import os
import subprocess

import pytest
import yaml

from tests.pipeline.execution.drivers import assert_same_table, run_flags
from tests.support import ROOT, cli

STAND_INS = {
    "srun": "echo 127.0.0.1",
    "scontrol": "echo NodeName=one RealMemory=512000 AllocMem=0",
    "scmsweep": "true",
    "ray": """printf '%s\\n' "$@" > "$FLAGS"
        echo head > "$(sed -n 's/--temp-dir=//p' "$FLAGS")/ray_current_cluster"
        exec sleep 60""",
}


@pytest.mark.parametrize(
    ("asked", "mib"),
    [
        ({"SLURM_MEM_PER_NODE": "16000"}, 16_000),
        ({"SLURM_MEM_PER_NODE": "0"}, 512_000),
        ({"SLURM_MEM_PER_CPU": "2000"}, 8000),
    ],
)
def test_slurm_job_offers_three_quarters_of_the_memory_that_it_asked_for(asked, mib, tmp_path):
    for name, text in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    job = {"SLURM_CPUS_PER_TASK": "4", "SLURM_JOB_ID": "1", "SLURM_JOB_NUM_NODES": "1"}
    job |= {"SLURMD_NODENAME": "one", "FLAGS": tmp_path / "flags"}
    job["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
    subprocess.run(["bash", ROOT / "conf/slurm.sbatch"], env=job | asked, check=True, timeout=60)
    assert f"--memory={mib * 3 // 4 * 2**20}" in (tmp_path / "flags").read_text().split()


def test_kuberay_is_asked_for_a_token_and_told_a_version_that_takes_one():
    cluster = yaml.safe_load((ROOT / "conf/kuberay.yaml").read_text())["spec"]["rayClusterSpec"]
    assert cluster["authOptions"] == {"mode": "token"}
    assert tuple(map(int, cluster["rayVersion"].split("."))) >= (2, 52)


@pytest.fixture
def windows(monkeypatch):
    class Popen(subprocess.Popen):
        def __init__(self, *arguments, **options):
            assert not options.get("pass_fds"), "pass_fds not supported on Windows."
            super().__init__(*arguments, **options)

    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr("subprocess.Popen", Popen)


def test_on_windows_cores_are_threads_and_the_table_is_the_same(
    windows, data, undisturbed, tmp_path
):
    done = cli(*run_flags(data, tmp_path / "run"), "--cpus", 2)
    assert done.exit_code == 0 and "on Windows the tasks run in threads" in done.stderr
    assert_same_table(tmp_path / "run", undisturbed)


def test_on_windows_an_address_is_refused(windows, data, tmp_path):
    done = cli(*run_flags(data, tmp_path / "run"), "--address", "auto")
    assert done.exit_code == 2 and "from Windows" in done.stderr
