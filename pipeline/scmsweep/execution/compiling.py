"""Fill the kernels' cache on all the cores, before the tasks start or once one lacks a kernel.

Every process goes through the same rehearsals, and passes over one whose kernel another process is
compiling. So the cache's locks share out the work, and a helper that dies loses nothing.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

import cloudpickle
import psutil

from scmlearn.search.compiling import Rehearsal
from scmsweep.execution import resources
from scmsweep.text.console import Console

COMPILER_BYTES = 700 * resources.MIB


def compile_kernels(rehearsals: Sequence[Rehearsal], cores: int, console: Console) -> None:
    """No process is started and nothing is said, unless some kernel is not in the cache."""
    with ExitStack() as stack:

        @cache
        def begin() -> None:
            stack.enter_context(_announced(rehearsals, cores, console))
            stack.enter_context(console.waiting("compiling"))

        _rehearse(rehearsals, begin)


@contextmanager
def compiling_on_demand(
    rehearsals: Sequence[Rehearsal], cores: int, console: Console
) -> Iterator[None]:
    """For tasks in this process that are too short to be worth rehearsing.

    They compile what they lack themselves, and the helpers work towards them from the other end.
    """
    from scmlearn.kernels.caching import watching_misses

    with ExitStack() as stack:

        @cache
        def begin() -> None:
            stack.enter_context(_announced(rehearsals[::-1], cores, console))
            console.tasks_compile = True
            stack.callback(setattr, console, "tasks_compile", False)

        with watching_misses(begin):
            yield


@contextmanager
def _announced(rehearsals: Sequence[Rehearsal], cores: int, console: Console) -> Iterator[None]:
    console.say("Compiling the kernels. That takes up to a minute, and they are then kept.")
    room = resources.memory_for_tasks() // COMPILER_BYTES
    with ExitStack() as stack:
        if (helpers := min(cores, len(rehearsals), room) - 1) > 0:
            # What cannot be pickled or started is compiled by this process alone.
            with suppress(Exception):
                stack.enter_context(_helping(rehearsals, helpers))
        yield


def _rehearse(rehearsals: Sequence[Rehearsal], on_miss: Callable[[], None]) -> None:
    """First do those that no other process is compiling for, and then wait for the rest."""
    from scmlearn.kernels.caching import BeingCompiled, watching_misses

    def passed_over(rehearsal: Rehearsal, *, patient: bool) -> bool:
        try:
            # A learner that raises here does so again in its tasks, which report it.
            with watching_misses(on_miss, patient=patient), suppress(Exception):
                rehearsal()
        except BeingCompiled:
            return True
        return False

    for rehearsal in [each for each in rehearsals if passed_over(each, patient=False)]:
        passed_over(rehearsal, patient=True)


@contextmanager
def _helping(rehearsals: Sequence[Rehearsal], helpers: int) -> Iterator[None]:
    """Even if this process is killed, it leaves neither a helper nor a file behind."""
    pickled = cloudpickle.dumps(rehearsals)
    with ExitStack() as stack:
        for _ in range(helpers):
            file = stack.enter_context(tempfile.TemporaryFile())  # shared, it would have one offset
            file.write(pickled)
            file.seek(0)
            helper = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(os.getpid())],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stdin=file,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(helper.wait)
            stack.callback(helper.kill)
        yield


def _end_with(process: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process)
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    gc.disable()  # this process soon ends, and collecting would take a twentieth of its time
    _rehearse(pickle.load(sys.stdin.buffer), lambda: None)
