"""Use the Ray that the calling program has started, as it is, and leave it running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

import ray
from ray.util.client import ray as ray_client

from scmsweep.errors import InputError
from scmsweep.execution.cluster import hooks
from scmsweep.execution.cluster.dispatcher import Dispatcher
from scmsweep.execution.cluster.messages import ClusterError, Link, Report
from scmsweep.execution.cluster.shipping import our_code


@contextmanager
def borrowed() -> Iterator[Link]:
    if ray_client.is_connected():  # type: ignore[no-untyped-call]
        raise InputError(
            "this program uses Ray Client (ray://), and a sweep must run on a node of the cluster. "
            "Run it there, or call ray.shutdown() first."
        )
    try:
        code = hooks.uploaded(our_code(beside=ray.get_runtime_context().runtime_env))
        with closing(_DirectLink(code)) as link:
            yield link
    except ray.exceptions.RayError as error:
        raise ClusterError(str(error)) from error


class _DirectLink(Dispatcher):
    def __init__(self, runtime_env: dict[str, Any]) -> None:
        self._reports: SimpleQueue[Report] = SimpleQueue()
        super().__init__(self._reports.put, runtime_env=runtime_env)

    def receive(self, seconds: float) -> Report | None:
        with suppress(Empty):
            return self._reports.get(timeout=seconds)
        return None
