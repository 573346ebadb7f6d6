"""A sweep's temporary folder for Ray, and a janitor process that clears up when the driver is done.

Busy workers outlive Ray's shutdown, and Ray's agents outlive a killed driver by a minute or more.
The janitor runs this file alone, so it imports nothing of ours.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

LONGEST_PATH = 39  # more would overflow the path of Ray's sockets
_PREFIX = "scmsweep-"


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Afterwards it is gone, with every Ray process that used it, even if this one was killed."""
    fits = len(os.fsencode(f"{tempfile.gettempdir()}/{_PREFIX}12345678")) <= LONGEST_PATH
    folder = tempfile.mkdtemp(prefix=_PREFIX, dir=None if fits else "/tmp")
    janitor = subprocess.Popen(
        [sys.executable, "-P", __file__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,  # out of reach of Ctrl-C
    )
    try:
        yield folder
    finally:
        janitor.communicate(b"\n")


def _clear_up_after_driver(folder: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.stdin.readline()
    for _ in range(3):  # a process may start another as it is being killed
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if _is_ray_in(folder, process):
                    process.kill()
    shutil.rmtree(folder, ignore_errors=True)


def _is_ray_in(folder: str, process: psutil.Process) -> bool:
    """Ray's processes name the folder in a flag. Those that rename themselves keep a log in it."""
    words = process.cmdline()
    if words and words[0].startswith("ray::"):
        inside = os.path.realpath(folder) + os.sep
        return any(file.path.startswith(inside) for file in process.open_files())
    return any(word.startswith("--") and f"={folder}/session_" in word for word in words)


if __name__ == "__main__":
    _clear_up_after_driver(sys.argv[1])
