"""How much memory this machine offers, and what a local sweep is expected to take."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

GIB = 2**30
RAY_BYTES = 600 * 2**20  # an idle Ray and the driver
START_SECONDS = 4.0  # to start and stop Ray, and to load the kernels


def in_gib(size: float) -> str:
    return f"{size / GIB:.1f} GiB"


def memory_limit() -> int:
    """The machine's memory, or less if a container or a batch job sets a limit."""
    limits = [psutil.virtual_memory().total]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            file = "memory.limit_in_bytes" if controllers else "memory.max"
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):
                    place = Path(f"/sys/fs/cgroup/{controllers}/{folder}") / file
                    limits.append(int(place.read_text()))
    return min(limits)


def object_store_bytes() -> int:
    """It holds the rows once, and shards on their way. Pages are taken only as they are used."""
    return max(100 * 2**20, memory_limit() // 8)


def memory_for_tasks() -> int:
    return max(int(0.9 * memory_limit()) - RAY_BYTES, 1)


@dataclass(frozen=True)
class Estimate:
    cpu_seconds: float
    seconds: float
    task_memory: int  # of the largest task
    memory: int  # of all processes together


def estimate(jobs: Sequence[tuple[float, int]], cpus: int) -> Estimate:
    """For jobs of these seconds and bytes, on this machine."""
    if not jobs:
        return Estimate(0.0, 0.0, 0, 0)
    seconds, sizes = [job[0] for job in jobs], sorted((job[1] for job in jobs), reverse=True)
    at_once = max(1, min(cpus, memory_for_tasks() // sizes[0]))
    elapsed = START_SECONDS + max(sum(seconds) / at_once, *seconds)
    return Estimate(sum(seconds), elapsed, sizes[0], RAY_BYTES + sum(sizes[:at_once]))
