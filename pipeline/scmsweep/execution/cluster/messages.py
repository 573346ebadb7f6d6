"""What a sweep asks of the dispatcher that talks to Ray for it, and what it hears back."""

from dataclasses import dataclass
from typing import Any, Protocol

from scmsweep.errors import SweepError
from scmsweep.execution.cluster.parcels import FiledParcel, Parcel


@dataclass(frozen=True)
class Connect:
    """The first request to a child process. The answer is `Nodes` or `Refused`."""

    options: dict[str, Any]  # for `ray.init`
    program: str  # the caller's script, whose folder Ray lets workers import from

    @property
    def private(self) -> bool:
        return bool(self.options["address"] == "local")


@dataclass(frozen=True)
class Upload:
    key: int
    parcel: Parcel | FiledParcel


@dataclass(frozen=True)
class Release:
    key: int


@dataclass(frozen=True)
class Submit:
    number: int
    work: bytes  # pickled
    key: int  # of the shared object
    memory: int


@dataclass(frozen=True)
class Connecting:
    """Ray is imported, which on a network disk can take longer than all the rest."""


@dataclass(frozen=True)
class Refused:
    cause: str
    by_authentication: bool = False


@dataclass(frozen=True)
class Nodes:
    """The live nodes that have a CPU. It is reported each second that the head node answers."""

    cpus: int
    most_memory: float  # of any one node
    own_node_alive: bool


@dataclass(frozen=True)
class Finished:
    number: int
    result: bytes | str  # text is an error


Request = Upload | Release | Submit
Report = Connecting | Refused | Nodes | Finished


class Link(Protocol):
    """A sweep's way to a dispatcher."""

    def send(self, request: Request) -> None: ...

    def receive(self, seconds: float) -> Report | None:
        """None if there is no report within this time."""


class ClusterError(SweepError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"the Ray cluster failed: {cause}. Finished tasks are stored: run the same command "
            "again to resume, on this cluster or another."
        )
        self.cause = cause
