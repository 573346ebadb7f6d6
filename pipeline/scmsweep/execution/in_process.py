"""Run jobs one by one in the calling thread, where a debugger can follow them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from scmsweep.execution.jobs import Job, Outcome, error_text


def outcomes(jobs: Sequence[Job], tick: Callable[[], None]) -> Iterator[Outcome]:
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
        return Outcome(job, error=error_text(error))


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
