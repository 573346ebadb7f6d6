"""Run jobs in this process: one by one, where a debugger can follow them, or else in threads."""

import queue
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context

from scmsweep.execution import resources
from scmsweep.execution.jobs import Job, Outcome, error_text


def outcomes(jobs: Sequence[Job], cores: int = 1) -> Generator[Outcome, None, None]:
    threads = min(cores, resources.memory_for_tasks() // max(1, *(job.memory for job in jobs)))
    yield from _in_threads(jobs, threads) if threads > 1 else map(_outcome, jobs)


def _in_threads(jobs: Sequence[Job], threads: int) -> Iterator[Outcome]:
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
        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    try:
        for _ in jobs:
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
