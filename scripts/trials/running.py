"""What the trials share: how one makes itself known, what it needs, and a small sweep."""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests import hosts

ROOT = Path(__file__).resolve().parents[2]
SMALL = "--learners", "stumps", "--set", "sweep.folds=2", "--set", "grid.v=3"
SWEEP = *hosts.SCMSWEEP, "run", *SMALL

Attempt = Callable[[Path], None]  # it is given an empty folder


class TrialError(Exception):
    pass


@dataclass(frozen=True)
class Trial:
    attempt: Attempt
    programs: tuple[str, ...]
    namespaces: bool

    def obstacle(self) -> str | None:
        """Why this machine cannot run the trial, if it cannot."""
        if missing := [name for name in self.programs if not shutil.which(name)]:
            return f"{missing[0]} is not installed"
        return hosts.obstacle() if self.namespaces else None


TRIALS: dict[str, Trial] = {}


def trial(*programs: str, namespaces: bool = True) -> Callable[[Attempt], Attempt]:
    """Offer a function as MODULE.FUNCTION. It needs these programs, and root for namespaces."""

    def offer(attempt: Attempt) -> Attempt:
        group = attempt.__module__.rpartition(".")[2]
        TRIALS[f"{group}.{attempt.__name__}"] = Trial(attempt, programs, namespaces)
        return attempt

    return offer


def expect(done: subprocess.CompletedProcess[str], status: int = 0, saying: str = "") -> None:
    said = done.stdout + done.stderr
    if done.returncode != status or saying not in said:
        raise TrialError(
            f'wanted exit {status} and "{saying}", got {done.returncode}:\n{said[-900:]}'
        )
