"""End a sweep promptly on SIGINT or SIGTERM, and say how to resume it."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_MESSAGE = b"\nInterrupted. Finished tasks are stored: run the same command again to resume.\n"
GRACE_SECONDS = 3.5
INTERRUPTED = 130


@contextmanager
def resumable() -> Iterator[None]:
    """A signal raises KeyboardInterrupt, so that Ray is shut down in good order.

    Compiled code or a hung connection can keep Python from acting on it. A watcher thread then ends
    the process, which is safe: files are written whole, and Ray's processes die with their driver.
    """
    signalled, wake = socket.socketpair()
    wake.setblocking(False)
    interrupted = threading.Event()

    def handle(*_: object) -> None:
        if not interrupted.is_set():
            interrupted.set()
            raise KeyboardInterrupt

    threading.Thread(target=_watch, args=(signalled,), daemon=True).start()
    previous_wake = signal.set_wakeup_fd(wake.fileno())
    previous = {number: signal.signal(number, handle) for number in _SIGNALS}
    try:
        yield
    finally:
        if interrupted.is_set():
            _exit()
        for number, handler in previous.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(previous_wake)
        wake.close()


def _watch(signalled: socket.socket) -> None:
    with signalled:
        while received := signalled.recv(1):
            if received[0] in _SIGNALS:
                threading.Event().wait(GRACE_SECONDS)
                _exit()


def _exit() -> None:
    try:
        os.write(2, _MESSAGE)
    finally:
        os._exit(INTERRUPTED)
