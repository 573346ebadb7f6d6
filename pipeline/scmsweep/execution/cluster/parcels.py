"""Objects on their way to workers, with their arrays kept apart so that no worker copies them."""

import mmap
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cloudpickle

from scmlearn.basics.memory import recycling
from scmsweep.execution.jobs import error_text

_ALIGNMENT = 64  # bytes, as the widest vector instructions like it
_kept: dict[str, mmap.mmap] = {}  # by a worker, which runs one job at a time


@dataclass(frozen=True)
class Parcel:
    """A pickle, then the memory of each of its arrays (PEP 574). Ray stores these as they are."""

    parts: Sequence[pickle.PickleBuffer | memoryview]

    @classmethod
    def of(cls, value: object) -> Self:
        arrays: list[pickle.PickleBuffer] = []
        rest = cloudpickle.dumps(value, protocol=5, buffer_callback=arrays.append)
        return cls([pickle.PickleBuffer(part) for part in (rest, *(a.raw() for a in arrays))])

    def open(self) -> Any:
        rest, *arrays = (memoryview(part).toreadonly() for part in self.parts)
        return pickle.loads(rest, buffers=arrays)

    def filed(self, path: Path) -> "FiledParcel":
        places = []
        with path.open("wb") as file:
            for part in self.parts:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                start = file.tell()
                places.append(slice(start, start + file.write(part)))
        return FiledParcel(path, places)


@dataclass(frozen=True)
class FiledParcel:
    """A parcel in a file. All the processes that map it share one copy in memory."""

    path: Path
    places: Sequence[slice]

    def mapped(self) -> Parcel:
        with self.path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return Parcel([pickle.PickleBuffer(content[place]) for place in self.places])

    def open(self) -> Any:
        return self.mapped().open()


def run_job(work: bytes, shared: Parcel | FiledParcel) -> bytes | str:
    """What a worker runs. An error returns as text, which no one has to unpickle."""
    try:
        with recycling(_kept):
            return bytes(pickle.loads(work)(shared.open()))
    except Exception as error:
        return error_text(error)
