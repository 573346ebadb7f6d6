"""Run jobs on Ray.

Ray's settings, token and signal handlers belong to a whole process, and Ray ends that process when
its cluster dies. So each sweep talks to Ray through a child process of its own, and the calling
program never imports Ray. Only a program that has started Ray itself does without the child.

    flow ── requests ──▶ link ──▶ dispatcher ──▶ Ray's workers, which open the parcels
         ◀── reports ───      ◀──
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager

from scmsweep.execution.cluster import flow, joining, private
from scmsweep.execution.cluster.messages import Link
from scmsweep.execution.jobs import Job, Outcome, Placement, program_has_ray


def outcomes(
    jobs: Sequence[Job], placement: Placement, waiting: Callable[[str | None], None]
) -> Generator[Outcome, None, None]:
    """`waiting` is called about once a second, with the reason if no node can work."""
    with _link(placement, waiting) as link:
        yield from flow.outcomes(jobs, link, waiting)


def _link(
    placement: Placement, waiting: Callable[[str | None], None]
) -> AbstractContextManager[Link]:
    if program_has_ray():
        from scmsweep.execution.cluster.borrowing import borrowed

        return borrowed()
    if placement.address:
        return joining.joined(placement.address)
    return private.started(placement.local_cpus, waiting)
