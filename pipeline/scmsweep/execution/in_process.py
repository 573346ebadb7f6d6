"""Run jobs in this process: one by one, where a debugger can follow them, or else in threads."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress

from scmsweep.execution import resources
from scmsweep.execution.jobs import Job, Outcome, error_text


def outcomes(
    jobs: Sequence[Job], tick: Callable[[], None], cores: int = 1
) -> Generator[Outcome, None, None]:
    """`tick` is called after each second that a job takes."""
    threads = min(cores, resources.memory_for_tasks() // max(1, *(job.memory for job in jobs)))
    if threads > 1:
        yield from _in_threads(jobs, tick, threads)
        return
    for job in jobs:
        with _ticking(tick):
            outcome = _outcome(job)
        yield outcome


def _in_threads(jobs: Sequence[Job], tick: Callable[[], None], threads: int) -> Iterator[Outcome]:
    """A pool's threads would make Ctrl-C wait for their jobs, and these do not."""
    waiting, done = deque(jobs), queue.SimpleQueue[Outcome | BaseException]()

    def work() -> None:
        try:
            with suppress(IndexError):  # no job is left
                while True:
                    done.put(_outcome(waiting.popleft()))
        except BaseException as ending:  # such as `sys.exit`, which would end only this thread
            done.put(ending)

    for _ in range(threads):
        threading.Thread(target=work, daemon=True).start()
    try:
        for _ in jobs:
            with _ticking(tick):
                outcome = done.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
    finally:
        waiting.clear()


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
