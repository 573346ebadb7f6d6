"""A unit of work for the cluster, and where the cluster is."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scmsweep.errors import InputError
from scmsweep.execution import resources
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
    """A running cluster's address, or else this many of the machine's cores."""

    cpus: int | None = None
    address: str | None = None

    def __post_init__(self) -> None:
        if self.cpus is not None and not 1 <= self.cpus <= 4096:
            raise InputError(f"--cpus must be from 1 to 4096, and is {self.cpus}.")
        if self.cpus is not None and self.address is not None:
            raise InputError("--cpus counts this machine's cores, so it cannot go with --address.")
        if self.address not in (None, "auto"):
            split_address(str(self.address))

    @property
    def local_cpus(self) -> int:
        return self.cpus or resources.allowed_cores()

    @property
    def in_process(self) -> bool:
        """Whether the jobs run in the calling process, with no Ray."""
        if self.cpus is None and (self.address is not None or program_has_ray()):
            return False
        return self.local_cpus == 1


def program_has_ray() -> bool:
    """Whether the calling program has started or joined a Ray of its own."""
    ray = sys.modules.get("ray")
    return ray is not None and bool(ray.is_initialized())
