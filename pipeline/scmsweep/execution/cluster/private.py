"""A Ray of the sweep's own: on loopback, behind a new token, and gone when the sweep ends."""

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scmsweep.errors import SweepError
from scmsweep.execution import resources
from scmsweep.execution.cluster.child_link import ChildLink
from scmsweep.execution.cluster.messages import Link, Nodes, Refused
from scmsweep.execution.cluster.scratch import scratch_folder
from scmsweep.execution.jobs import SUBMITTED_JOB
from scmsweep.text.console import Console

_START_SECONDS = 300
# On a node of a cluster, these would tie the private Ray to that cluster.
_OTHER_CLUSTER = {
    SUBMITTED_JOB,
    "RAY_ADDRESS",
    "RAY_ENABLE_K8S_TOKEN_AUTH",
    "RAY_GCS_SERVER_PORT",
    "RAY_OVERRIDE_RESOURCES",
    "RAY_REDIS_ADDRESS",
}


@contextmanager
def started(cpus: int, console: Console, meanwhile: Callable[[], None]) -> Iterator[Link]:
    environment = {name: value for name, value in os.environ.items() if name not in _OTHER_CLUSTER}
    environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with (
        _CORES.taken(cpus, console),
        scratch_folder() as folder,
        ChildLink(Path(folder), environment) as link,
    ):
        options = {
            "address": "local",
            "num_cpus": cpus,
            "num_gpus": 0,
            "include_dashboard": False,
            "object_store_memory": resources.object_store_bytes(cpus),
            "_memory": resources.memory_for_tasks(),
            "_temp_dir": folder,
        }
        answer = link.connect(options, _START_SECONDS, meanwhile)
        if not isinstance(answer, Nodes):
            cause = answer.cause if isinstance(answer, Refused) else "it took too long"
            raise SweepError(f"Ray did not start in {folder}: {cause}")
        yield link


class _Cores:
    """Sweeps from several threads run side by side while there are cores, and else take turns."""

    def __init__(self) -> None:
        self._in_use, self._changed = 0, threading.Condition()

    @contextmanager
    def taken(self, cpus: int, console: Console) -> Iterator[None]:
        def free() -> bool:
            return not self._in_use or self._in_use + cpus <= resources.allowed_cores()

        with self._changed:
            if not free():
                console.say("note: waiting for the cores that another sweep of this program uses")
            self._changed.wait_for(free)
            self._in_use += cpus
        try:
            yield
        finally:
            with self._changed:
                self._in_use -= cpus
                self._changed.notify_all()


_CORES = _Cores()
