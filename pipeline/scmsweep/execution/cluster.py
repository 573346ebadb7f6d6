"""The one module that imports Ray: start or join a cluster, and keep it fed with jobs."""

import ipaddress
import logging
import os
import secrets
import shutil
import socket
import tempfile
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
import ray
from ray._private import ray_constants
from ray._private.node import Node
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

import scmlearn
import scmsweep
from scmsweep.errors import InputError, SweepError
from scmsweep.execution import resources
from scmsweep.execution.jobs import Job, Placement

RETRIES = 10  # after a worker or node dies; a job that raises is not tried again
LONGEST_TEMPORARY_PATH = 39  # more would overflow the path of Ray's sockets
CONNECT_SECONDS = 10
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
_ENVIRONMENT = {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: bytes | None = None
    error: str | None = None


@contextmanager
def connected(placement: Placement) -> Iterator[None]:
    """A Ray that the calling program has started is used as it is, and left running."""
    if ray.is_initialized():
        yield
    else:
        with _joined(placement.address) if placement.address else _private(placement.local_cpus):
            yield


def outcomes(
    jobs: Iterable[Job], waiting: Callable[[str | None], None]
) -> Generator[Outcome, None, None]:
    """Run the jobs, a bounded number at a time.

    `waiting` is called after each second without a result, with the reason if no node can work.
    """
    queue, remote = iter(jobs), ray.remote(_call)
    in_flight: dict[Any, Job] = {}
    sent: dict[int, tuple[object, Any]] = {}
    capacity = _Capacity()
    try:
        while True:
            while len(in_flight) < capacity.jobs_in_flight() and (job := next(queue, None)):
                if id(job.shared) not in sent:
                    sent[id(job.shared)] = job.shared, ray.put(job.shared)
                task = remote.options(num_cpus=1, memory=job.memory, max_retries=RETRIES)
                in_flight[task.remote(job.work, sent[id(job.shared)][1])] = job
            if not in_flight:
                return
            ready, _ = ray.wait(list(in_flight), timeout=1)
            if ready:
                yield _outcome(in_flight.pop(ready[0]), ready[0])
            else:
                waiting(capacity.obstacle(max(job.memory for job in in_flight.values())))
    except ray.exceptions.RayError as error:
        raise SweepError(f"the Ray cluster failed: {error}") from error
    finally:
        for reference in in_flight:
            ray.cancel(reference)


def _call(work: Callable[[Any], bytes], shared: object) -> bytes:
    return work(shared)


def _outcome(job: Job, reference: Any) -> Outcome:
    try:
        return Outcome(job, result=ray.get(reference))
    except ray.exceptions.RayTaskError as error:
        cause = f"{type(error.cause).__name__}: {error.cause}"
        return Outcome(job, error=f"{cause}\n\n{error.traceback_str}")
    except ray.exceptions.RayError as error:
        return Outcome(job, error=f"{type(error).__name__}: {error}")


class _Capacity:
    """The live nodes' cores and memory, asked for anew each second so that late nodes get work."""

    def __init__(self) -> None:
        self._asked = -float("inf")
        self._nodes: list[dict[str, float]] = []

    def _working_nodes(self) -> list[dict[str, float]]:
        if time.monotonic() - self._asked > 1:
            nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
            self._nodes, self._asked = [n for n in nodes if n.get("CPU")], time.monotonic()
        return self._nodes

    def jobs_in_flight(self) -> int:
        return 2 * int(sum(node["CPU"] for node in self._working_nodes())) + 2

    def obstacle(self, memory: int) -> str | None:
        if not self._working_nodes():
            return "waiting for a node with a CPU to join the cluster"
        if all(node.get("memory", 0) < memory for node in self._working_nodes()):
            return f"waiting for a node with {resources.in_gib(memory)} of memory to join"
        return None


@contextmanager
def _private(cpus: int) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(_environment(RAY_AUTH_TOKEN=secrets.token_hex(32)))
        stack.enter_context(_loopback_only())
        # The dashboard process asks cloud metadata addresses where it is, and no flag stops that.
        stack.enter_context(mock.patch.object(Node, "start_api_server", lambda *_, **__: None))
        folder = _temporary_folder()
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        stack.callback(_shut_down, folder)
        _start(
            address="local",
            num_cpus=cpus,
            num_gpus=0,
            include_dashboard=False,
            object_store_memory=resources.object_store_bytes(),
            _memory=resources.memory_for_tasks(),
            _temp_dir=folder,
        )
        yield


@contextmanager
def _joined(address: str) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(_environment())
        if address != "auto" and _reach(address).is_loopback:
            stack.enter_context(_loopback_only())
        stack.callback(ray.shutdown)
        packages = [str(Path(str(package.__file__)).parent) for package in (scmlearn, scmsweep)]
        try:
            _start(
                address=address, runtime_env={"py_modules": packages, "excludes": ["__pycache__"]}
            )
        except ray.exceptions.AuthenticationError as error:
            raise InputError(
                f"the Ray cluster at {address} wants its token, and ours is missing or wrong. Give "
                "it in RAY_AUTH_TOKEN, RAY_AUTH_TOKEN_PATH or ~/.ray/auth_token."
            ) from error
        except (ConnectionError, RuntimeError, ValueError) as error:
            raise SweepError(f"cannot join the Ray cluster at {address}: {error}") from error
        yield


def _reach(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Ray itself would try a closed port for many minutes."""
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535 or "/" in host:
        raise InputError(
            f'--address must be HOST:PORT of the head node, or "auto", not "{address}".'
        )
    try:
        with socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS) as connection:
            return ipaddress.ip_address(connection.getpeername()[0])
    except OSError as error:
        raise InputError(
            f"no Ray cluster answers at {address}: {error.strerror or error}. Check the address, "
            "and that the head node is running."
        ) from error


def _start(**options: Any) -> None:
    # Ray would put its own handler for SIGTERM in place of the program's.
    with mock.patch("ray._private.utils.set_sigterm_handler"):
        ray.init(**_QUIET, **options)


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    """Ray reads its token once, so it is made to read again on the way in and out."""
    try:
        with (
            mock.patch.dict(os.environ, _ENVIRONMENT | variables),
            mock.patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        ):
            AuthenticationTokenLoader.instance().reset_cache()
            yield
    finally:
        AuthenticationTokenLoader.instance().reset_cache()


@contextmanager
def _loopback_only() -> Iterator[None]:
    """The variable reaches Ray's child processes. This one has read it already, on import."""
    with (
        mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
    ):
        yield


def _temporary_folder() -> str:
    fits = (
        len(os.fsencode(tempfile.gettempdir())) + len("/scmsweep-12345678")
        <= LONGEST_TEMPORARY_PATH
    )
    return tempfile.mkdtemp(prefix="scmsweep-", dir=None if fits else "/tmp")


def _shut_down(folder: str) -> None:
    """Busy workers would outlive Ray's shutdown. Ours descend from commands that name `folder`."""
    started = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if any(folder in word for word in child.cmdline()):
                started += [child, *child.children(recursive=True)]
    try:
        ray.shutdown()
    finally:
        for process in started:
            with suppress(psutil.Error):
                process.kill()
