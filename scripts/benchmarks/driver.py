"""What limits a large cluster: the one driver that feeds it."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from benchmarks.sections import Bench, Figure, section
from scmsweep.execution.cluster import flow
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.storage.folder import Folder
from scmsweep.text.console import Console

TASKS, SHARD_BYTES, WORK_BYTES = 3000, 100_000, 3000
CORES_FED = 250
ROWS_BYTES = 1_300_000_000


@section("driver-rate")
def rate(bench: Bench) -> Iterator[Figure]:
    """Tasks a second, for tasks that take no time."""
    for store, delay in (("a disk", 0.0), ("a disk, and 50 ms more for each write", 0.05)):
        found = tasks_per_second(bench.folder / str(delay), delay)
        yield f"Tasks a second into {store}", f"{found:.0f}"


@mock.patch.object(flow, "IN_FLIGHT_PER_CPU", CORES_FED)
def tasks_per_second(path: Path, delay: float) -> float:
    """As many tasks are in flight as on a large cluster. Two local workers do them."""
    path.mkdir()
    folder = Folder(path)
    times = []

    def store(number: int, result: bytes) -> None:
        time.sleep(delay)
        folder.write(str(number), result)
        times.append(time.monotonic())

    work = partial(lambda *_: bytes(SHARD_BYTES), bytes(WORK_BYTES))
    job = Job("task", work, np.zeros(10**6), 1, 1, print, print)
    # A sweep's tasks declare many sizes of memory, and Ray queues each size apart.
    jobs = [replace(job, memory=2**20 + n // 20, store=partial(store, n)) for n in range(TASKS)]
    execute(jobs, Placement(cpus=2), Console(quiet=True))
    return (TASKS - 1) / (times[-1] - times[0])


@section("driver-memory")
def memory(bench: Bench) -> Iterator[Figure]:
    """The copies that are made of 1.3 GB of rows."""
    rows, peak, done = np.ones(ROWS_BYTES // 8, np.uint64), 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            peak = max(peak, _memory_of_family())

    def read(rows: np.ndarray) -> bytes:
        total = b"%d" % rows.sum()
        time.sleep(2)  # for the watcher to see every page mapped
        return total

    watcher = threading.Thread(target=watch)
    watcher.start()
    job = Job("task", read, rows, 1, 1, lambda _: None, print)
    started = time.monotonic()
    execute([job] * 4, Placement(cpus=2), Console(quiet=True))
    done.set()
    yield (
        f"All processes, while two workers read {ROWS_BYTES / 1e9:.2f} GB of rows",
        f"{peak / 1e9:.2f} GB at most, in {time.monotonic() - started:.0f} s",
    )


def _memory_of_family() -> int:
    """Pages that several processes share are counted once."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total
