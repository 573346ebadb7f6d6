"""Run jobs on Ray.

Ray's settings, token and signal handlers belong to a whole process, and Ray ends that process when
its cluster dies. So each sweep talks to Ray through a child process of its own, and the calling
program never imports Ray. Only a program that has started Ray itself does without the child.

    flow ── requests ──▶ link ──▶ dispatcher ──▶ Ray's workers, which open the parcels
         ◀── reports ───      ◀──
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from scmsweep.execution.cluster import joining, private
from scmsweep.execution.cluster.messages import Link
from scmsweep.execution.jobs import Placement, program_has_ray
from scmsweep.text.console import Console


@contextmanager
def linked(placement: Placement, console: Console, meanwhile: Callable[[], None]) -> Iterator[Link]:
    """`meanwhile` is called once, if possible while Ray starts."""
    with ExitStack() as stack:
        with console.waiting("waiting for Ray", later=0.25):
            if program_has_ray():
                from scmsweep.execution.cluster.borrowing import borrowed

                meanwhile()
                link = stack.enter_context(borrowed())
            elif placement.address:
                meanwhile()
                link = stack.enter_context(joining.joined(placement.address))
            else:
                starting = private.started(placement.local_cpus, console, meanwhile)
                link = stack.enter_context(starting)
        yield link
