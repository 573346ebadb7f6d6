"""Run jobs to the end: store each result as it comes, and report those that failed."""

from collections.abc import Sequence
from contextlib import closing

from scmsweep.errors import SweepError
from scmsweep.execution import in_process
from scmsweep.execution.jobs import Job, Placement, program_has_ray
from scmsweep.text.console import Console, Progress

_FAILURES_SHOWN = 3


def execute(jobs: Sequence[Job], placement: Placement, console: Console) -> None:
    """One failure stops no other job. It is raised once they have all had their turn."""
    if not jobs:
        return
    failures: list[str] = []
    last_obstacle: str | None = None
    progress = Progress(console, len(jobs), sum(job.seconds for job in jobs))

    def waiting(obstacle: str | None) -> None:
        nonlocal last_obstacle
        progress.refresh()
        if obstacle not in (None, last_obstacle):
            console.say(f"note: {obstacle}")
        last_obstacle = obstacle

    if placement.in_process:
        outcomes = in_process.outcomes(jobs, progress.refresh)
    else:
        from scmsweep.execution import cluster

        if program_has_ray() and placement != Placement():
            console.say("note: this program's own Ray is used, so `cpus` and `address` are ignored")
        outcomes = cluster.outcomes(jobs, placement, waiting)
    with closing(progress), closing(outcomes):
        for outcome in outcomes:
            if outcome.result is not None:
                outcome.job.store(outcome.result)
            else:
                error = outcome.error or "no result"
                outcome.job.fail(error)
                failures.append(f"{outcome.job.name}: {error.splitlines()[0]}")
                console.say(f"failed: {failures[-1]}", log_only=len(failures) > _FAILURES_SHOWN)
            progress.advance(outcome.job.seconds)
    if failures:
        raise SweepError(
            f"{len(failures):,} of {len(jobs):,} tasks failed, the first being {failures[0]}\n"
            "The others are stored. `scmsweep status` shows the errors, and the same command tries "
            "the failed tasks again."
        )
