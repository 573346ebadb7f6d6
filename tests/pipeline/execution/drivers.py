"""One sweep of many short tasks, and real `scmsweep run` processes to disturb while they do it."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import pandas as pd
import psutil

from tests.support import COMMAND, ROOT, SMALL_GRID, read_classifiers, set_flags

SETTINGS = SMALL_GRID | {
    "data.label": "outcome",
    "sweep.learners": ["scm2", "ivm"],
    "sweep.folds": 17,
    "sweep.halves": 2,
    "sweep.seed": 0,  # a setting that is not given takes the folder's value
}
PATIENCE = 240  # seconds: enough to compile the kernels on a busy machine
# Ray would take a quarter of a minute to give a silent node up.
PROMPT = {"RAY_health_check_period_ms": "300", "RAY_health_check_initial_delay_ms": "1000"}


def run_flags(data, out, settings=None):
    return ["run", "--data", str(data), "--out", str(out), *set_flags(SETTINGS | (settings or {}))]


def after(preamble):
    """The command line, in a process that runs this code first."""
    return [sys.executable, "-c", f"{preamble}\nfrom scmsweep.cli import main; main()"]


def held_back(shards_stored, release):
    """A driver that cannot outrun its test: after so many shards it waits for `release`."""
    return after(f"""
import itertools, os, time
from scmsweep.text.console import Progress
advance, count = Progress.advance, itertools.count(1)
def held(*arguments):
    advance(*arguments)
    if next(count) == {shards_stored}:
        while not os.path.exists({str(release)!r}):
            time.sleep(0.02)
Progress.advance = held
""")


def joining(preamble=""):
    """A program that prints `work(shared)`, as run on the cluster at its argument.

    It starts much sooner than the command line. The preamble may set `work`, `shared` and `cpus`.
    """
    program = f"""
import sys
from scmsweep import SweepError
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.text.console import Console
work, shared, cpus = bytes, 1, None
{preamble}
job = Job("job", work, shared, 1, 1, print, print)
try:
    execute([job], Placement(cpus, *sys.argv[1:]), Console())
except SweepError as error:
    print(error, file=sys.stderr)
    sys.exit(error.exit_status)
"""
    return [sys.executable, "-c", program]


def wait_for(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def shards(out):
    """A rewritten file has a new inode or time."""
    files = [*Path(out).glob("classifiers/*.parquet"), *Path(out).glob("halves/*.parquet")]
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


def assert_same_table(out, undisturbed):
    table = read_classifiers(out)
    assert not table.duplicated(["learner", "fold", "cell"]).any()
    pd.testing.assert_frame_equal(table, read_classifiers(undisturbed), check_exact=True)
    halves = (pd.read_parquet(Path(run) / "halves") for run in (out, undisturbed))
    pd.testing.assert_frame_equal(*halves, check_exact=True)


def freeze_a_busy_worker(processes):
    """Its task can now end only by being run again. Ray renames a worker while it runs one."""
    for worker in (p for p in processes if _title(p).startswith("ray::run_job")):
        worker.suspend()
        wait_for(lambda worker=worker: worker.status() == psutil.STATUS_STOPPED)
        if _title(worker).startswith("ray::run_job"):
            return worker
        worker.resume()
    return None


def _title(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


class Driver(AbstractContextManager):
    """A process in a session of its own, by which all that it starts can be told from the rest."""

    def __init__(self, *arguments, program=COMMAND, host=None, variables=None):
        words = [*program, *map(str, arguments)]
        environment = {**(host.environment if host else os.environ), **(variables or {})}
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.temporary = Path(self._folder.name)
        if not host:
            environment["TMPDIR"] = str(self.temporary)
        self._outputs = [Path(self._folder.name) / name for name in ("stdout", "stderr")]
        with self._outputs[0].open("w") as stdout, self._outputs[1].open("w") as stderr:
            self.process = psutil.Popen(
                host.command(*words) if host else words,
                env={name: value for name, value in environment.items() if value is not None},
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )

    def __exit__(self, *_):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        self.process.wait()
        self._folder.cleanup()

    @property
    def stdout(self):
        return self._outputs[0].read_text()

    @property
    def stderr(self):
        return self._outputs[1].read_text()

    def processes(self):
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.process.pid and _title(process := psutil.Process(pid)):
                    found.append(process)
        return found

    def until(self, condition):
        def holds():
            ended = self.process.poll() is not None
            found = condition()
            assert found or not ended, f"it ended too soon:\n{self.stderr}"
            return found

        return wait_for(holds)

    def wait(self):
        return self.process.wait(PATIENCE)

    def ends_with(self, status):
        assert self.wait() == status, self.stderr
        assert "Traceback" not in self.stderr, self.stderr
        return self
