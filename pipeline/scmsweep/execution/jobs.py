"""A unit of work for the cluster, and where the cluster is."""

import os
import platform
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scmsweep.errors import InputError
from scmsweep.execution import resources

# `ray job submit` hands its entry point the job's settings in this variable.
SUBMITTED_JOB = "RAY_JOB_CONFIG_JSON_ENV_VAR"


@dataclass(frozen=True)
class Job:
    """A worker calls `work(shared)`, which is pure. The driver then calls `store` or `fail`.

    The driver may store several results at once, each from a thread of its own.
    """

    name: str  # for messages
    work: Callable[[Any], bytes]
    shared: object  # sent to the cluster once, however many jobs use it
    seconds: float  # expected, to weigh progress
    memory: int  # bytes
    store: Callable[[bytes], None]
    fail: Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    """A job's result, or else its error."""

    job: Job
    result: bytes | None = None
    error: str = ""


def error_text(error: Exception) -> str:
    """One line that names a job's error, then its traceback."""
    return f"{type(error).__name__}: {error}\n\n{''.join(traceback.format_exception(error))}"


@dataclass(frozen=True)
class Placement:
    """A running cluster's address, or else this many of the machine's cores.

    With neither, a job that was submitted to a Ray cluster uses that cluster.
    """

    cpus: int | None = None
    address: str | None = None
    threads: bool = False  # whether this machine's cores run the jobs as threads, with no Ray

    def __post_init__(self) -> None:
        if self.cpus is not None and not 1 <= self.cpus <= 4096:
            raise InputError(f"--cpus must be from 1 to 4096, and is {self.cpus}.")
        if self.cpus is not None and self.address is not None:
            raise InputError("--cpus counts this machine's cores, so it cannot go with --address.")
        if self.address not in (None, "auto"):
            split_address(str(self.address))
        if self.cpus is None and self.address is None and SUBMITTED_JOB in os.environ:
            object.__setattr__(self, "address", "auto")
        if self.address is not None and on_windows():
            raise InputError(
                "a sweep cannot join a Ray cluster from Windows. Run the command on one of the "
                "cluster's Linux nodes, or leave --address out to use this machine's cores."
            )

    @property
    def local_cpus(self) -> int:
        return self.cpus or resources.allowed_cores()

    @property
    def in_process(self) -> bool:
        """Whether the jobs run in the calling process, with no Ray."""
        if self.cpus is None and (self.address is not None or program_has_ray()):
            return False
        return self.threads or self.local_cpus == 1 or on_windows()


def on_windows() -> bool:
    """There, a child process cannot be handed the pipe by which a sweep talks to its Ray."""
    return platform.system() == "Windows"


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535 or "/" in host:
        raise InputError(
            f'--address must be HOST:PORT of the head node, as `ray start` takes it, or "auto", '
            f'and is "{address}".'
        )
    return host.strip("[]"), int(port)


def program_has_ray() -> bool:
    """Whether the calling program has started or joined a Ray of its own."""
    ray = sys.modules.get("ray")
    return ray is not None and bool(ray.is_initialized())
