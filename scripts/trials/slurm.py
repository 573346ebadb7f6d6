"""Submit conf/slurm.sbatch to a Slurm of two nodes, whose /etc/hosts are as Debian writes them.

The nodes are namespaces with no route out, and each has a /tmp of its own. It needs root, and
Debian's slurmctld, slurmd, slurm-client and munge.
"""

import os
import re
import secrets
import shlex
import subprocess
import sys
import time
from pathlib import Path

from tests.hosts import Host
from trials.cluster import compare_with_local_run
from trials.running import ROOT, TrialError, expect, trial

ADDRESSES = {"node1": "10.77.0.1", "node2": "10.77.0.2"}
CONFIGURATION = f"""
ClusterName=trial
SlurmctldHost=node1({ADDRESSES["node1"]})
SlurmUser=root
StateSaveLocation=/run/slurm-state
SlurmdSpoolDir=/run/slurm-spool
SlurmctldLogFile=/run/slurmctld.log
SlurmdLogFile=/run/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
NodeName=node[1-2] NodeAddr={",".join(ADDRESSES.values())} CPUs=1 RealMemory=4000
PartitionName=all Nodes=ALL Default=YES State=UP
"""
FLAGS = ["--learners", "stumps", "--set", "sweep.folds=20"]
PATIENCE = 90  # seconds for one job
_PASSED_ON = "PATH", "PYTHONPATH", "HOME", "RAY_USAGE_STATS_REPORT_URL", "SLURM_CONF"


class Slurm:
    """Two nodes, and the template as a user fills it in, with the lines that set up Python."""

    def __init__(self, folder: Path) -> None:
        self.run, self._output, self._script = (folder / n for n in ("run", "job.out", "job"))
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = {"SLURM_CONF": "/run/slurm.conf", "PATH": path}
        self.nodes = [Host([Path("/tmp")], variables) for _ in ADDRESSES]
        self.first, self.second = self.nodes
        known = self.first.environment
        lines = [f"export {n}={shlex.quote(known[n])}\n" for n in _PASSED_ON if n in known]
        start, mark, rest = (ROOT / "conf/slurm.sbatch").read_text().partition("pipefail\n")
        self._script.write_text("".join([start, mark, *lines, rest]))

    def __enter__(self) -> "Slurm":
        self.first.become_switch()
        self.second.plug_into(self.first, 2)
        key = secrets.token_bytes(128)
        for name, node in zip(ADDRESSES, self.nodes, strict=True):
            _start_node(node, name, key)
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.__exit__()

    def submit(self, *options: str) -> str:
        memory = [] if any(word.startswith("--mem") for word in options) else ["--mem=3G"]
        size = "--cpus-per-task=1", *memory, f"--output={self._output}", *options
        job = str(self._script), *FLAGS, f"--out={self.run}"
        return self.first.require("sbatch", "--parsable", *size, *job).strip()

    def busy(self) -> bool:
        time.sleep(0.5)
        return bool(self.first.require("squeue", "--noheader"))

    def finish(self, job: str, workers: list[Host]) -> None:
        """The job must succeed, use each of the workers, and leave no Ray running."""
        idle, deadline = set(workers), time.monotonic() + PATIENCE
        while self.busy() and time.monotonic() < deadline:
            idle -= {node for node in idle if node.running_tasks()}
        status = "JobState=COMPLETED" not in self.first.require("scontrol", "show", "job", job)
        expect(subprocess.CompletedProcess("", int(status), self._output.read_text(), ""))
        if idle:
            raise TrialError(f"a node got no work:\n{self._output.read_text()[-900:]}")
        names = {process.name() for node in self.nodes for process in node.processes()}
        if left := {name for name in names if name.startswith(("ray", "gcs"))}:
            raise TrialError(f"the job left {left} running")


def _start_node(node: Host, name: str, key: bytes) -> None:
    names = [f"{'127.0.1.1' if other == name else ip} {other}\n" for other, ip in ADDRESSES.items()]
    node.path("/run/hosts").write_text("".join(["127.0.0.1 localhost\n", *names]))
    node.path("/run/slurm.conf").write_text(CONFIGURATION)
    node.path("/run/key").write_bytes(key)
    steps = [
        f"hostname {name}",
        "mount --bind /run/hosts /etc/hosts",
        "mkdir /run/munge /run/slurm-state /run/slurm-spool",
        "chmod 600 /run/key",
        "munged --force --key-file=/run/key --log-file=/run/munge/log --seed-file=/run/munge/seed",
        *(["slurmctld"] if name == "node1" else []),
        "slurmd",
    ]
    node.require("sh", "-ec", "; ".join(steps))


@trial("slurmd")
def cancelled_and_submitted_again(folder: Path) -> None:
    with Slurm(folder) as slurm:
        job = slurm.submit()
        while slurm.busy() and not any(slurm.run.glob("classifiers/*.parquet")):
            pass
        slurm.first.require("scancel", job)
        slurm.finish(slurm.submit(), slurm.nodes)
    compare_with_local_run(slurm.run, FLAGS)


@trial("slurmd")
def no_environment_exported(folder: Path) -> None:
    with Slurm(folder) as slurm:
        slurm.finish(slurm.submit("--export=NONE"), slurm.nodes)


@trial("slurmd")
def all_memory_of_one_node(folder: Path) -> None:
    with Slurm(folder) as slurm:
        slurm.finish(slurm.submit("--mem=0", "--nodes=1"), [slurm.first])


@trial("slurmd")
def memory_per_cpu(folder: Path) -> None:
    """Each node's Ray must offer three quarters of the job's 2,000 MiB, not of its own 4,000."""
    with Slurm(folder) as slurm:
        job, offers = slurm.submit("--mem-per-cpu=2000M"), set[str]()
        while slurm.busy():
            for node in slurm.nodes:
                lines = node.require("sh", "-c", "cat /proc/[0-9]*/cmdline || true")
                offers.update(re.findall(r"--memory=(\d+)", lines))
        slurm.finish(job, [])
    if offers != {str(1500 * 2**20)}:
        raise TrialError(f"Ray was offered {offers} bytes")
