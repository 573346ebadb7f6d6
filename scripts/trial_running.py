"""What the trial scripts share: a small sweep, and running named trials to a verdict each."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from trial_hosts import SCMSWEEP, obstacle

SMALL = "--learners", "stumps", "--set", "sweep.folds=2", "--set", "grid.v=3"
SWEEP = *SCMSWEEP, "run", *SMALL


class TrialError(Exception):
    pass


def expect(done: subprocess.CompletedProcess[str], status: int = 0, saying: str = "") -> None:
    said = done.stdout + done.stderr
    if done.returncode != status or saying not in said:
        raise TrialError(
            f'wanted exit {status} and "{saying}", got {done.returncode}:\n{said[-900:]}'
        )


def run_trials(*trials: Callable[[Path], None]) -> None:
    """Run those that the command line names, or else all. Each gets an empty folder."""
    if reason := obstacle():
        sys.exit(f"error: {reason}.")
    by_name, failed = {trial.__name__: trial for trial in trials}, False
    if not set(sys.argv[1:]) <= set(by_name):
        sys.exit(f"error: the trials are {', '.join(by_name)}.")
    for name in sys.argv[1:] or by_name:
        started, verdict = time.monotonic(), "ok"
        with tempfile.TemporaryDirectory() as folder:
            try:
                by_name[name](Path(folder))
            except TrialError as error:
                verdict, failed = f"FAILED: {error}", True
        print(f"{name} ({time.monotonic() - started:.0f} s): {verdict}", flush=True)
    sys.exit(failed)
