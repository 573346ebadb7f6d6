"""Run jobs to the end: store each result as it comes, and report those that failed."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING

from scmsweep.errors import SweepError
from scmsweep.execution import in_process
from scmsweep.execution.jobs import Job, Outcome, Placement, on_windows, program_has_ray
from scmsweep.execution.resources import RAY_SECONDS
from scmsweep.text.console import Console, Progress

if TYPE_CHECKING:
    from scmsweep.execution.cluster.messages import Link

_FAILURES_SHOWN = 3
# An object store takes some 50 ms over each result, and a cluster brings hundreds a second.
WRITERS = 32


def execute(
    jobs: Sequence[Job],
    placement: Placement,
    console: Console,
    *,
    news: Callable[[], str] = str,
    beforehand: Callable[[], None] = lambda: None,
    urgent: int = 0,
) -> None:
    """One failure stops no other job. It is raised once they have all had their turn.

    `news` gives words to add to the progress. `beforehand` is called before the first job, while a
    private Ray starts. This process spends the rest of that wait on the first `urgent` jobs.
    """
    if not jobs:
        return
    if placement.in_process:
        if on_windows() and placement.local_cpus > 1 and not placement.threads:
            console.say("note: on Windows the tasks run in threads, which is slower than Ray")
        beforehand()
        with (
            closing(_Ledger(jobs, console, news)) as ledger,
            closing(in_process.outcomes(jobs, placement.local_cpus)) as outcomes,
        ):
            for outcome in outcomes:
                ledger.enter(_stored(outcome))
    else:
        from scmsweep.execution import cluster

        if program_has_ray() and placement != Placement():
            console.say("note: this program's own Ray is used, so `cpus` and `address` are ignored")
        early: list[Outcome] = []
        until = time.monotonic() + (0 if placement.address or program_has_ray() else RAY_SECONDS)

        def meanwhile() -> None:
            beforehand()
            for job in jobs[:urgent]:
                if time.monotonic() + job.seconds >= until:
                    return
                early.extend(map(_stored, in_process.outcomes([job])))

        with (
            cluster.linked(placement, console, meanwhile) as link,
            closing(_Ledger(jobs, console, news)) as ledger,
        ):
            for outcome in early:
                ledger.enter(outcome)
            _execute_on_ray(jobs[len(early) :], link, ledger)
    if failures := ledger.failures:
        raise SweepError(
            f"{len(failures):,} of {len(jobs):,} tasks failed, the first being {failures[0]}\n"
            "The others are stored. `scmsweep status` shows the errors, and the same command tries "
            "the failed tasks again."
        )


def _execute_on_ray(jobs: Sequence[Job], link: "Link", ledger: "_Ledger") -> None:
    """Threads store the results, so that the cluster never waits for a write."""
    from scmsweep.execution.cluster import flow

    writes: deque[Future[Outcome]] = deque()

    def settle(most_left: int) -> None:
        while writes and (writes[0].done() or len(writes) > most_left):
            ledger.enter(writes.popleft().result())

    def waiting(obstacle: str | None) -> None:
        settle(WRITERS)
        ledger.wait(obstacle)

    with ThreadPoolExecutor(WRITERS) as writers:
        for outcome in flow.outcomes(jobs, link, waiting):
            writes.append(writers.submit(_stored, outcome))
            settle(WRITERS - 1)
    settle(0)


def _stored(outcome: Outcome) -> Outcome:
    """The outcome without its result, which is in the store by now."""
    if outcome.result is None:
        outcome.job.fail(outcome.error)
    else:
        outcome.job.store(outcome.result)
    return Outcome(outcome.job, error=outcome.error)


class _Ledger:
    """What the user is told of the jobs: their progress, their failures and what holds them up."""

    def __init__(self, jobs: Sequence[Job], console: Console, news: Callable[[], str]) -> None:
        self._progress = Progress(console, len(jobs), sum(job.seconds for job in jobs), news)
        self.failures: list[str] = []
        self._console = console
        self._obstacle: str | None = None

    def enter(self, outcome: Outcome) -> None:
        if outcome.error:
            self.failures.append(f"{outcome.job.name}: {outcome.error.splitlines()[0]}")
            quietly = len(self.failures) > _FAILURES_SHOWN
            self._console.say(f"failed: {self.failures[-1]}", log_only=quietly)
        self._progress.advance(outcome.job.seconds)

    def wait(self, obstacle: str | None) -> None:
        if obstacle not in (None, self._obstacle):
            self._console.say(f"note: {obstacle}")
        self._obstacle = obstacle

    def close(self) -> None:
        self._progress.close()
