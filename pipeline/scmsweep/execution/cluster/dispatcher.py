"""Turn a sweep's requests into calls of Ray's public interface, and report what comes of them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from typing import Any

import ray

from scmsweep.execution.cluster.messages import (
    Finished,
    Nodes,
    Release,
    Report,
    Request,
    Submit,
    Upload,
)
from scmsweep.execution.cluster.parcels import FiledParcel, run_job

RETRIES = 10  # after a worker or node dies; a job that raises is not tried again


class Dispatcher:
    """`report` is called from Ray's threads, so it must not block. `options` apply to each task."""

    def __init__(
        self, report: Callable[[Report], None], *, one_machine: bool = False, **options: Any
    ) -> None:
        self._report, self._one_machine = report, one_machine
        task = ray.remote(num_cpus=1, max_retries=RETRIES, **options)(run_job)
        self._task_of = cache(lambda memory: task.options(memory=memory))
        self._shared: dict[int, Any] = {}
        self._running: dict[int, object] = {}  # Ray drops a result that no one refers to
        self._own_node = ray.get_runtime_context().get_node_id()
        self._closed = threading.Event()
        # `ray.nodes` has no time limit, so the sweep takes this thread's silence for a dead head.
        self._watcher = threading.Thread(target=self._watch_nodes, daemon=True)
        self._watcher.start()

    def send(self, request: Request) -> None:
        match request:
            case Upload(key, FiledParcel() as parcel) if self._one_machine:
                self._shared[key] = parcel
            case Upload(key, FiledParcel() as parcel):
                self._shared[key] = ray.put(parcel.mapped())
            case Upload(key, parcel):
                self._shared[key] = ray.put(parcel)
            case Release(key):
                del self._shared[key]
            case Submit(number, work, key, memory):
                reference = self._task_of(memory).remote(work, self._shared[key])
                self._running[number] = reference
                # `ray.wait` would go through all the tasks in flight for each one that ends.
                reference.future().add_done_callback(partial(self._finish, number))

    def close(self) -> None:
        self._closed.set()
        self._watcher.join(timeout=1)

    def _finish(self, number: int, task: Future[bytes | str]) -> None:
        del self._running[number]
        error = task.exception()
        self._report(
            Finished(number, f"{type(error).__name__}: {error}" if error else task.result())
        )

    def _watch_nodes(self) -> None:
        while not self._closed.is_set():
            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            alive = {node["NodeID"]: node["Resources"] for node in nodes if node["Alive"]}
            offers = [offer for offer in alive.values() if offer.get("CPU")]
            self._report(
                Nodes(
                    cpus=int(sum(offer["CPU"] for offer in offers)),
                    most_memory=max((offer.get("memory", 0) for offer in offers), default=0),
                    own_node_alive=self._own_node in alive,
                )
            )
            self._closed.wait(1)
