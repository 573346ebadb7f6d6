"""The sweep's end of the child process that talks to Ray for it."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from scmsweep.errors import SweepError
from scmsweep.execution.cluster.messages import (
    ClusterError,
    Connect,
    Refused,
    Release,
    Report,
    Request,
    Upload,
)
from scmsweep.execution.cluster.parcels import Parcel

_VARIABLES = {
    # Or Ray would put this machine's outward address in place of 127.0.0.1, and listen there.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # or `uv run` would upload the working directory
    "RAY_USAGE_STATS_ENABLED": "0",
}


class ChildLink(AbstractContextManager["ChildLink"]):
    """Shared objects reach the child as files in `folder`, so that it needs no copy of its own."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder, self._output = folder, folder / "child.log"
        self._pipe, other_end = Pipe()
        with other_end, self._output.open("wb") as output:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child", str(other_end.fileno())],
                env={
                    **environment,
                    **_VARIABLES,
                    "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
                },
                pass_fds=[other_end.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,  # out of reach of Ctrl-C
            )

    def __exit__(self, *_: object) -> None:
        """A gentle stop would take a second. A cluster ends a job as soon as its driver is gone."""
        self._child.kill()
        self._child.wait()
        self._pipe.close()

    def connect(
        self, options: dict[str, Any], seconds: float, meanwhile: Callable[[], None] = lambda: None
    ) -> Report | None:
        """Have the child call `ray.init`. None if that has not returned within this time."""
        try:
            with self._alive():
                self._pipe.send(Connect(options, sys.argv[0] if sys.argv else ""))
            meanwhile()
            with self._alive():
                self._pipe.recv()  # Connecting
            return self.receive(seconds)
        except ClusterError as error:
            return Refused(error.cause)

    def send(self, request: Request) -> None:
        match request:
            case Upload(key, Parcel() as parcel):
                try:
                    request = Upload(key, parcel.filed(self._file(key)))
                except OSError as error:
                    raise SweepError(
                        f"cannot leave the rows for Ray in {self._folder.parent}: "
                        f"{error.strerror}. Make room there, or name another folder in TMPDIR."
                    ) from error
            case Release(key):
                self._file(key).unlink(missing_ok=True)
        with self._alive():
            self._pipe.send(request)

    def receive(self, seconds: float) -> Report | None:
        with self._alive():
            return self._pipe.recv() if self._pipe.poll(seconds) else None

    def _file(self, key: int) -> Path:
        return self._folder / f"shared-{key}"

    @contextmanager
    def _alive(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(1)
            said = self._output.read_text(errors="replace").strip().splitlines()
            last_words = f" ({said[-1].strip()[:500]})" if said else ""
            raise ClusterError(f"the process that talks to it has ended{last_words}") from None
