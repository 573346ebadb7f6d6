"""Synthetic tables, and the time and memory of a whole command."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

SCMSWEEP = [sys.executable, "-m", "scmsweep"]


def scmsweep_of(checkout: Path) -> list[str]:
    """The command of another version, such as the last release, with this one's libraries."""
    folders = (str(checkout.resolve() / name) for name in ("core", "pipeline"))
    return ["env", f"PYTHONPATH={os.pathsep.join(folders)}", *SCMSWEEP]


def settings_flags(settings: Mapping[str, object]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def noisy_table(rows: int, columns: int) -> pd.DataFrame:
    """Skewed columns in [0, 1], of which five decide a noisy label."""
    rng = np.random.default_rng(0)
    x = rng.beta(2, 4, (rows, columns))
    score = x[:, :3].sum(axis=1) + x[:, 3] * x[:, 4] + rng.normal(0, 0.25, rows)
    return pd.DataFrame(x).add_prefix("x").assign(label=(score > 1.25).astype(int))


def table_flags(folder: Path, rows: int, columns: int) -> list[str]:
    path = folder / f"{rows}x{columns}.csv"
    if not path.exists():
        noisy_table(rows, columns).to_csv(path, index=False, float_format="%.6f")
    return ["--data", str(path), "--label", "label"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    largest_child: int  # bytes: the peak of the largest process that the command started
    total: int  # bytes: the peak of all its processes together
    stdout: str

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


def cost(command: Sequence[object], every: float = 0.25) -> Cost:
    """Memory is read `every` so many seconds. It needs Linux's record of each process's peak."""
    largest = total = 0
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=out, stderr=err)
        while process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                children = process.children(recursive=True)
                total = max(total, sum(p.memory_info().rss for p in [process, *children]))
                largest = max([largest, *map(_peak, children)])
            with suppress(psutil.TimeoutExpired):
                process.wait(every)
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{err.read()}")
        return Cost(seconds, largest, total, out.read())


def median_seconds(*commands: Sequence[object], repeats: int) -> list[float]:
    """The commands take turns, after a round that warms the caches."""

    def seconds(command: Sequence[object], turn: int) -> float:
        words = [str(word).replace("{turn}", str(turn)) for word in command]
        started = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        return time.perf_counter() - started

    rounds = [[seconds(command, turn) for command in commands] for turn in range(repeats + 1)]
    return list(np.median(rounds[1:], axis=0))


def _peak(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])
