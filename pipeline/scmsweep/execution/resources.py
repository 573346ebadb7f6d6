"""The cores and memory that this machine offers, and what a local sweep is expected to take."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

MIB, GIB = 2**20, 2**30
RAY_BYTES = 600 * MIB  # an idle Ray and the driver
DRIVER_SECONDS = 1.0  # to load the kernels, and to select
RAY_SECONDS = 3.0  # to start and stop Ray
MEMBERSHIP, CONTROL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def in_gib(size: float) -> str:
    return f"{size / GIB:.1f} GiB"


def allowed_cores() -> int:
    """The machine's cores, or fewer if `taskset`, a batch job or a container's quota says so."""
    mask = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    limits = [len(mask) if mask else os.cpu_count() or 1]
    for quota, period in (
        *_control_group_numbers("", "cpu.max"),
        *_control_group_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ):
        limits.append(math.ceil(quota / period))
    return min(limits)


def memory_limit() -> int:
    """The machine's memory, or less if a container or a batch job sets a limit."""
    limits = (
        *_control_group_numbers("", "memory.max"),
        *_control_group_numbers("memory", "memory.limit_in_bytes"),
    )
    return min([psutil.virtual_memory().total, *(limit for (limit,) in limits)])


def _control_group_numbers(controller: str, *files: str) -> Iterator[list[int]]:
    """What these files hold, in each of Linux's control groups that sets this process a limit.

    Version 2 of control groups has "" as its controller. No limit is written as "max" or -1.
    """
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controller not in controllers.split(","):
            continue
        for folder in (Path(group), *Path(group).parents):
            place = Path(f"{CONTROL_GROUPS}/{controller}/{folder}")
            with suppress(OSError, ValueError):
                numbers = [int(w) for file in files for w in (place / file).read_text().split()]
                if min(numbers) > 0:
                    yield numbers


def object_store_bytes(cpus: int) -> int:
    """The size of a private Ray's object store, which holds only the results on their way.

    Ray refuses less than 75 MiB, and on a Mac more than 2 GiB. What does not fit goes to disk.
    """
    return max(80 * MIB, min(32 * MIB * cpus, memory_limit() // 8, 2 * GIB))


def memory_for_tasks() -> int:
    return max(int(0.9 * memory_limit()) - RAY_BYTES, 1)


@dataclass(frozen=True)
class Estimate:
    cpu_seconds: float
    seconds: float
    task_memory: int  # of the largest task
    memory: int  # of all processes together


def estimate(jobs: Sequence[tuple[float, int]], cpus: int, threads: bool = False) -> Estimate:
    """For jobs of these seconds and bytes, on this machine."""
    if not jobs:
        return Estimate(0.0, 0.0, 0, 0)
    seconds, sizes = [job[0] for job in jobs], sorted((job[1] for job in jobs), reverse=True)
    at_once = max(1, min(cpus, memory_for_tasks() // sizes[0]))
    ray_seconds, ray_bytes = (RAY_SECONDS, RAY_BYTES) if cpus > 1 and not threads else (0, 0)
    elapsed = DRIVER_SECONDS + ray_seconds + max(sum(seconds) / at_once, *seconds)
    return Estimate(sum(seconds), elapsed, sizes[0], ray_bytes + sum(sizes[:at_once]))
