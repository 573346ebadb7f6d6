"""Sweep on a head and two workers in separate network namespaces, and compare with a local run.

The workers see neither the input file, the run folder nor our source. It needs root.
"""

import time
from pathlib import Path

import pandas as pd
import psutil
from sklearn.datasets import load_breast_cancer

from tests.hosts import SCMSWEEP, Cluster, Host
from trials.running import ROOT, TrialError, trial


def sweep_flags(folder: Path) -> list[str]:
    data = folder / "cancer.csv"
    load_breast_cancer(as_frame=True).frame.to_csv(data, index=False)
    return ["--data", str(data), "--label", "target"]


def compare_with_local_run(run: Path, flags: list[str]) -> None:
    local = run.with_name("local")
    with Host() as host:
        host.require(*SCMSWEEP, "run", *flags, "--out", local)
    tables = [pd.read_parquet(folder / "classifiers") for folder in (run, local)]
    ours, theirs = (t.sort_values(["learner", "fold", "cell"], ignore_index=True) for t in tables)
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    print(f"Its {len(ours):,} rows equal those of a local run.")


@trial()
def two_workers(folder: Path) -> None:
    flags = sweep_flags(folder)
    with Cluster(hidden=[folder, ROOT / "core", ROOT / "pipeline"]) as cluster:
        cluster.start_head()
        workers = [cluster.add_worker(), cluster.add_worker()]
        started = time.monotonic()
        place = "--out", str(folder / "run"), "--address", cluster.address
        command = cluster.head.command(*SCMSWEEP, "run", *flags, *place)
        driver, busy = psutil.Popen(command, env=cluster.head.environment), set()
        while driver.poll() is None:
            busy |= {worker.address for worker in workers if worker.running_tasks()}
            time.sleep(0.2)
        if driver.returncode:
            raise TrialError(f"the sweep ended with status {driver.returncode}")
        print(f"\nThe sweep took {time.monotonic() - started:.0f} s.")
        for worker in workers:
            seen = worker.require("ls", "-A", folder).split()
            routes = worker.require("ip", "route").strip()
            print(f"{worker.address}: ran tasks: {worker.address in busy}; "
                  f"files seen: {len(seen)}; routes: {routes}")  # fmt: skip
            if seen or worker.address not in busy:
                raise TrialError("this worker was idle, or could see the files")
    compare_with_local_run(folder / "run", flags)
