"""One driver's log. Object stores cannot append, so it is written whole, and seldom."""

import secrets
import socket
import time
from collections import deque
from contextlib import suppress

from scmsweep.storage.folder import Folder, StorageError

_MOST_LINES = 5000
_SECONDS_BETWEEN_WRITES = 5


class Log:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._written = folder, -float("inf")
        self._name = (
            f"logs/{_now('%Y%m%dT%H%M%SZ')}-{socket.gethostname()}-{secrets.token_hex(3)}.log"
        )
        self._lines: deque[str] = deque(maxlen=_MOST_LINES)

    def add(self, line: str, *, last: bool = False) -> None:
        self._lines.append(f"{_now('%Y-%m-%dT%H:%M:%SZ')} {line}\n")
        if last or time.monotonic() - self._written > _SECONDS_BETWEEN_WRITES:
            self._flush()

    def _flush(self) -> None:
        # The shards matter and the log does not, so it is their failure that stops a run.
        with suppress(StorageError):
            self._folder.write(self._name, "".join(self._lines).encode(errors="replace"))
        self._written = time.monotonic()


def _now(form: str) -> str:
    return time.strftime(form, time.gmtime())
