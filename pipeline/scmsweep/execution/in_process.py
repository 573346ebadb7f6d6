"""Run jobs one by one in the calling thread, where a debugger can follow them."""

import threading
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager

from scmsweep.execution.jobs import Job, Outcome


def outcomes(jobs: Sequence[Job], tick: Callable[[], None]) -> Generator[Outcome, None, None]:
    """`tick` is called after each second that a job takes."""
    for job in jobs:
        with _ticking(tick):
            outcome = _outcome(job)
        yield outcome


def _outcome(job: Job) -> Outcome:
    try:
        return Outcome(job, result=job.work(job.shared))
    except Exception as error:
        # Ctrl-C at the edge of a compiled kernel arrives as the cause of a SystemError.
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        return Outcome(job, error=f"{type(error).__name__}: {error}\n\n{traceback.format_exc()}")


@contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    done = threading.Event()

    def each_second() -> None:
        while not done.wait(1):
            tick()

    ticker = threading.Thread(target=each_second, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
