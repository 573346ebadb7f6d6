#!/usr/bin/env python
"""Submit conf/slurm.sbatch to a one-node Slurm, cancel it midway, and submit it again.

Slurm runs in a namespace with no route out. It needs root, and Debian's slurmctld, slurmd,
slurm-client and munge. Arguments go to `scmsweep run`.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from cluster_trial import ROOT, compare_with_local_run, sweep_flags
from trial_hosts import Host, obstacle

ADDRESS = "10.77.0.1"
CONFIGURATION = f"""
ClusterName=trial
SlurmctldHost=trial({ADDRESS})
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
NodeName=trial NodeAddr={ADDRESS} CPUs=2 RealMemory=8000
PartitionName=all Nodes=trial Default=YES State=UP
"""
SIZE = "--nodes=1", "--cpus-per-task=2", "--mem=6G"


def start_slurm(host: Host) -> None:
    host.path("/run/slurm.conf").write_text(CONFIGURATION)
    host.path("/run/hosts").write_text(f"127.0.0.1 localhost\n{ADDRESS} trial\n")
    host.ip("link add eth0 type bridge", f"address add {ADDRESS}/24 dev eth0", "link set eth0 up")
    steps = [
        "hostname trial",
        "mount --bind /run/hosts /etc/hosts",
        "mkdir /run/munge /run/slurm-state /run/slurm-spool",
        "mungekey --keyfile=/run/munge/key",
        "munged --force --key-file=/run/munge/key --log-file=/run/munge/log "
        "--seed-file=/run/munge/seed",
        "slurmctld",
        "slurmd",
    ]
    host.require("sh", "-ec", "; ".join(steps))


def main() -> None:
    if reason := obstacle() or (None if shutil.which("slurmd") else "Slurm is not installed"):
        sys.exit(f"error: {reason}.")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as name:
        run, output = Path(name) / "run", Path(name) / "job.out"
        flags = sweep_flags(Path(name))
        job = [*SIZE, f"--output={output}", str(ROOT / "conf/slurm.sbatch"), *flags, f"--out={run}"]
        with Host(variables={"SLURM_CONF": "/run/slurm.conf", "PATH": path}) as host:
            start_slurm(host)
            number = host.require("sbatch", "--parsable", *job).strip()
            while not any(run.glob("classifiers/*.parquet")) and host.require("squeue", "-h"):
                time.sleep(0.2)
            host.require("scancel", number)
            status = host.run("sbatch", "--wait", *job).returncode
            print(output.read_text())
            left = [p.name() for p in host.processes() if p.name().startswith(("ray", "gcs"))]
            print(f"{host.require('sinfo', '--version').strip()}; Ray processes left: {left}")
        if status:
            sys.exit(f"error: the second job ended with status {status}.")
        compare_with_local_run(run, flags)


if __name__ == "__main__":
    main()
