"""Keep each of a cluster's cores fed with jobs, however many nodes come and go."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import cloudpickle

from scmsweep.execution.cluster.messages import (
    ClusterError,
    Finished,
    Link,
    Nodes,
    Release,
    Submit,
    Upload,
)
from scmsweep.execution.cluster.parcels import Parcel
from scmsweep.execution.jobs import Job, Outcome
from scmsweep.execution.resources import in_gib

IN_FLIGHT_PER_CPU = 2  # one that runs, and one that waits
# After 60 s without its head node, Ray ends the process that talks to it.
HEADLESS_SECONDS = 30
_SECONDS_BEFORE_A_NOTE = 5


def outcomes(
    jobs: Sequence[Job], link: Link, waiting: Callable[[str | None], None]
) -> Iterator[Outcome]:
    """If this stops early nothing is cancelled: Ray aborts if a task ends as it is cancelled."""
    flight, cpus, silent_seconds = _Flight(jobs, link), 0, 0
    while flight.fill(IN_FLIGHT_PER_CPU * cpus + 2):
        match link.receive(seconds=1):
            case Finished() as finished:
                yield flight.land(finished)
            case Nodes() as nodes:
                cpus, silent_seconds = nodes.cpus, 0
                waiting(_obstacle(nodes, flight.most_memory))
            case None:
                silent_seconds += 1
                waiting(_silence(silent_seconds))


def _obstacle(nodes: Nodes, memory: int) -> str | None:
    if not nodes.own_node_alive:
        raise ClusterError("its node on this machine has stopped")
    if not nodes.cpus:
        return "waiting for a node with a CPU to join the cluster"
    if nodes.most_memory < memory:
        return f"waiting for a node with {in_gib(memory)} of memory to join"
    return None


def _silence(seconds: int) -> str | None:
    if seconds > HEADLESS_SECONDS:
        raise ClusterError("its head node has stopped answering")
    if seconds > _SECONDS_BEFORE_A_NOTE:
        return "waiting for the cluster's head node, which does not answer"
    return None


class _Flight:
    """The jobs in flight. Each shared object is sent once, and let go when its last job is done."""

    def __init__(self, jobs: Sequence[Job], link: Link) -> None:
        self._link, self._queue = link, enumerate(jobs)
        self._jobs: dict[int, Job] = {}
        self._uses_left = Counter(id(job.shared) for job in jobs)
        self._sent: set[int] = set()

    @property
    def most_memory(self) -> int:
        return max(job.memory for job in self._jobs.values())

    def fill(self, size: int) -> bool:
        """Submit jobs until this many are in flight. False once all are done."""
        while len(self._jobs) < size and (numbered := next(self._queue, None)):
            number, job = numbered
            if (key := id(job.shared)) not in self._sent:
                self._link.send(Upload(key, Parcel.of(job.shared)))
                self._sent.add(key)
            self._link.send(Submit(number, cloudpickle.dumps(job.work), key, job.memory))
            self._jobs[number] = job
        return bool(self._jobs)

    def land(self, finished: Finished) -> Outcome:
        job = self._jobs.pop(finished.number)
        self._uses_left[key := id(job.shared)] -= 1
        if not self._uses_left[key]:
            self._link.send(Release(key))
        if isinstance(finished.result, str):
            return Outcome(job, error=finished.result)
        return Outcome(job, result=finished.result)
