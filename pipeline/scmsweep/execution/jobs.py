"""A unit of work for the cluster, and where the cluster is."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scmsweep.errors import InputError
from scmsweep.execution.joining import split_address


@dataclass(frozen=True)
class Job:
    """A worker calls `work(shared)`, which is pure. The driver then calls `store` or `fail`."""

    name: str  # for messages
    work: Callable[[Any], bytes]
    shared: object  # sent to the cluster once, however many jobs use it
    seconds: float  # a guess, to weigh progress
    memory: int  # bytes
    store: Callable[[bytes], None]
    fail: Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: bytes | None = None
    error: str | None = None


@dataclass(frozen=True)
class Placement:
    """A running cluster's address, or else a private one on this many of the machine's cores."""

    cpus: int | None = None
    address: str | None = None

    def __post_init__(self) -> None:
        if self.cpus is not None and not 1 <= self.cpus <= 4096:
            raise InputError(f"--cpus must be from 1 to 4096, and is {self.cpus}.")
        if self.cpus is not None and self.address is not None:
            raise InputError("--cpus sizes a private Ray, so it cannot go with --address.")
        if self.address not in (None, "auto"):
            split_address(str(self.address))

    @property
    def local_cpus(self) -> int:
        """Ray's own count ignores the cores that a batch system or `taskset` allows."""
        allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        return self.cpus or (len(allowed) if allowed else os.cpu_count() or 1)
