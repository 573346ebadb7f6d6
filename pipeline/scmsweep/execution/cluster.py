"""The one module that imports Ray: start or join a cluster, and keep it fed with jobs.

It leans on Ray's private hooks, so pyproject.toml pins Ray's version and tests guard each use.
"""

import json
import logging
import os
import platform
import secrets
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unittest import mock

import click
import psutil
import ray
from ray._common.usage.usage_lib import get_cluster_metadata
from ray._private import ray_constants, services
from ray._private.node import Node
from ray._private.runtime_env.packaging import pin_runtime_env_uri
from ray._private.runtime_env.py_modules import upload_py_modules_if_needed
from ray._private.worker import global_worker
from ray._raylet import AuthenticationTokenLoader, GcsClient  # type: ignore[attr-defined]

import scmlearn
import scmsweep
from scmsweep.errors import InputError, SweepError
from scmsweep.execution import joining, resources
from scmsweep.execution.jobs import Job, Outcome, Placement
from scmsweep.execution.scratch import scratch_folder

RETRIES = 10  # after a worker or node dies; a job that raises is not tried again
# After 60 s without its head Ray would end this whole process, which may be a notebook.
HEADLESS_SECONDS = 30
_KEEP_CODE_SECONDS = 7 * 24 * 3600
_ENVIRONMENT = {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", "RAY_USAGE_STATS_ENABLED": "0"}
RuntimeEnv = dict[str, Any] | None


def outcomes(
    jobs: Sequence[Job], placement: Placement, waiting: Callable[[str | None], None]
) -> Generator[Outcome, None, None]:
    """Run the jobs, a bounded number at a time.

    `waiting` is called after each second without a result, with the reason if no node can work.
    """
    with connected(placement) as runtime_env:
        try:
            yield from _feed(jobs, runtime_env, waiting)
        except ray.exceptions.RayError as error:
            raise _cluster_failure(str(error)) from error


def _feed(
    jobs: Sequence[Job], runtime_env: RuntimeEnv, waiting: Callable[[str | None], None]
) -> Iterator[Outcome]:
    """If this stops early nothing is cancelled: Ray aborts if a task ends as it is cancelled."""
    queue, remote, capacity, shared = iter(jobs), ray.remote(_call), _Capacity(), _Shared(jobs)
    options: dict[str, Any] = {"num_cpus": 1, "max_retries": RETRIES, "runtime_env": runtime_env}
    in_flight: dict[Any, Job] = {}
    while True:
        while len(in_flight) < capacity.jobs_in_flight() and (job := next(queue, None)):
            task = remote.options(memory=job.memory, **options)
            in_flight[task.remote(job.work, shared.take(job))] = job
        if not in_flight:
            return
        ready, _ = ray.wait(list(in_flight), timeout=1)
        if ready:
            yield _outcome(in_flight.pop(ready[0]), ready[0])
        else:
            waiting(capacity.obstacle(max(job.memory for job in in_flight.values())))


def _call(work: Callable[[Any], bytes], shared: object) -> bytes:
    return work(shared)


def _outcome(job: Job, reference: Any) -> Outcome:
    try:
        return Outcome(job, result=ray.get(reference))
    except ray.exceptions.RayTaskError as error:
        cause = f"{type(error.cause).__name__}: {error.cause}"
        return Outcome(job, error=f"{cause}\n\n{click.unstyle(str(error))}")
    except ray.exceptions.RayError as error:
        return Outcome(job, error=f"{type(error).__name__}: {error}")


def _cluster_failure(cause: str) -> SweepError:
    return SweepError(
        f"the Ray cluster failed: {cause}. Finished tasks are stored: run the same command again "
        "to resume, on this cluster or another."
    )


class _Shared:
    """Each shared object goes to the cluster once, and is let go with the last job to use it."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._uses = Counter(id(job.shared) for job in jobs)
        self._references: dict[int, Any] = {}

    def take(self, job: Job) -> Any:
        key = id(job.shared)
        if key not in self._references:
            self._references[key] = ray.put(job.shared)
        self._uses[key] -= 1
        return self._references[key] if self._uses[key] else self._references.pop(key)


class _Capacity:
    """The live nodes' cores and memory, asked for anew each second so that late nodes get work."""

    def __init__(self) -> None:
        self._asked = -float("inf")
        self._silent_since: float | None = None
        self._nodes: list[dict[str, float]] = []
        self._raylet = _own_raylet()

    def jobs_in_flight(self) -> int:
        self._refresh()
        return 2 * int(sum(node["CPU"] for node in self._nodes)) + 2

    def obstacle(self, memory: int) -> str | None:
        # Once Ray noticed this, it would end the whole process.
        if self._raylet and _has_ended(self._raylet):
            raise _cluster_failure("its node on this machine has stopped")
        self._refresh()
        if self._silent_since is not None:
            return "waiting for the cluster's head node, which does not answer"
        if not self._nodes:
            return "waiting for a node with a CPU to join the cluster"
        if all(node.get("memory", 0) < memory for node in self._nodes):
            return f"waiting for a node with {resources.in_gib(memory)} of memory to join"
        return None

    def _refresh(self) -> None:
        if (now := time.monotonic()) - self._asked < 1:
            return
        try:
            nodes = _live_nodes(global_worker.gcs_client)  # type: ignore[attr-defined]
            offers = [dict(node.resources_total) for node in nodes]
            self._nodes, self._silent_since = [o for o in offers if o.get("CPU")], None
        except ray.exceptions.RayError as error:
            self._silent_since = self._silent_since or now
            if now - self._silent_since >= HEADLESS_SECONDS:
                raise _cluster_failure("its head node has stopped answering") from error
        self._asked = time.monotonic()


def _own_raylet() -> psutil.Process | None:
    flag = f"--node_id={ray.get_runtime_context().get_node_id()}"
    processes = psutil.process_iter(["cmdline"])
    return next((process for process in processes if flag in (process.info["cmdline"] or ())), None)


def _has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _live_nodes(head: GcsClient) -> list[Any]:
    """`ray.nodes` has no timeout."""
    nodes = head.get_all_node_info(timeout=3).values()
    return [node for node in nodes if node.state == node.ALIVE]


def connected(placement: Placement) -> AbstractContextManager[RuntimeEnv]:
    """It gives what tasks must add to the runtime environment in order to find our code."""
    if ray.is_initialized():
        return _borrowed()
    return _joined(placement.address) if placement.address else _private(placement.local_cpus)


@contextmanager
def _private(cpus: int) -> Iterator[RuntimeEnv]:
    # The dashboard process asks cloud metadata addresses where it is, and no flag stops that.
    # The two monitors serve autoscaling and log forwarding, and would only slow the start.
    unwanted = "start_api_server", "start_monitor", "start_log_monitor"
    with (
        _environment(RAY_AUTH_TOKEN=secrets.token_hex(32)),
        _loopback_only(),
        mock.patch.multiple(Node, **dict.fromkeys(unwanted, mock.DEFAULT)),
        # A gentle stop takes a second, and the janitor kills whatever is left anyway.
        mock.patch.object(Node, "kill_all_processes", _kill_at_once),
        scratch_folder() as folder,
        ExitStack() as stack,
    ):
        stack.callback(ray.shutdown)
        try:
            _start(
                address="local",
                num_cpus=cpus,
                num_gpus=0,
                include_dashboard=False,
                object_store_memory=resources.object_store_bytes(),
                _memory=resources.memory_for_tasks(),
                _temp_dir=folder,
            )
        except Exception as error:  # Ray raises the bare class too
            raise SweepError(f"Ray did not start in {folder}: {error}") from error
        yield None


def _kill_at_once(node: Node, kill: Any = Node.kill_all_processes, **_: object) -> None:
    kill(node, check_alive=False, allow_graceful=False, wait=True)


@contextmanager
def _joined(address: str) -> Iterator[RuntimeEnv]:
    with ExitStack() as stack:
        stack.enter_context(_environment())
        if address == "auto":
            address = _find_cluster()
        if joining.reach(address).is_loopback:
            stack.enter_context(_loopback_only())
        versions = ray.__version__, platform.python_version()
        joining.require_usable(address, _inspect_in_child(address), versions)
        stack.callback(ray.shutdown)
        try:
            _start(address=address, runtime_env=_our_code())
        except Exception as error:
            raise SweepError(f"cannot join the Ray cluster at {address}: {error}") from error
        yield None


@contextmanager
def _borrowed() -> Iterator[RuntimeEnv]:
    """The calling program's Ray is used as it is, and left running."""
    if not global_worker.connected:
        raise InputError(
            "this program uses Ray Client (ray://), and a sweep must run on a node of the cluster. "
            "Run it there, or call ray.shutdown() first."
        )
    with tempfile.TemporaryDirectory() as scratch:
        uploaded = upload_py_modules_if_needed(_our_code(), False, scratch)["py_modules"]
    for uri in uploaded:  # or the head would drop it before a late node asks for it
        pin_runtime_env_uri(uri, expiration_s=_KEEP_CODE_SECONDS)
    yield {"py_modules": uploaded}


def _our_code() -> dict[str, Any]:
    """Compiled kernels go along, and serve each node that has this machine's kind of CPU."""
    packages = [str(Path(str(package.__file__)).parent) for package in (scmlearn, scmsweep)]
    return {"py_modules": packages, "excludes": ["*.pyc", "*.tmp.*"]}


def _find_cluster() -> str:
    services.find_gcs_addresses.cache_clear()  # type: ignore[attr-defined]
    try:
        return str(services.get_ray_address_from_environment("auto", None))
    except ConnectionError:
        raise InputError(
            "--address auto finds no Ray cluster on this machine. Start one, give the head node's "
            "HOST:PORT, or leave --address out to use this machine alone."
        ) from None


def _inspect_in_child(address: str) -> joining.Findings | None:
    """Asked in this process, a wrong port would hang it and a missing token would abort it."""
    program = f"from {__name__} import _inspect; _inspect({address!r})"
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", program],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=joining.ANSWER_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        return None
    return joining.Findings(**json.loads(child.stdout.splitlines()[-1]))


def _inspect(address: str) -> None:
    # A cluster that wants no token ignores this one.
    if not AuthenticationTokenLoader.instance().has_token(ignore_auth_mode=True):
        os.environ["RAY_AUTH_TOKEN"] = "none"
        AuthenticationTokenLoader.instance().reset_cache()
    try:
        head = GcsClient(address=address)
        metadata = get_cluster_metadata(head) or {}
        here = services.find_node_ids()  # type: ignore[no-untyped-call]
        findings = joining.Findings(
            token_accepted=True,
            ray_version=metadata["ray_version"],
            python_version=metadata["python_version"],
            has_node_here=any(node.node_id.hex() in here for node in _live_nodes(head)),
        )
    except ray.exceptions.AuthenticationError:
        findings = joining.Findings(token_accepted=False)
    print(json.dumps(asdict(findings)))


def _start(**options: Any) -> None:
    with (
        # Ray would put two handlers for SIGTERM, one of them native, in place of the program's.
        mock.patch("ray._private.utils.set_sigterm_handler"),
        mock.patch.object(ray_constants, "RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True),
        # It would also show the cluster our command line, where a URI may hold keys.
        mock.patch("ray._private.utils.get_entrypoint_name", return_value="scmsweep"),
    ):
        ray.init(logging_level=logging.ERROR, log_to_driver=False, **options)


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
