"""Sweeps on one core, which run in the calling process."""

import os
import signal

import pytest

from scmsweep.execution import in_process
from scmsweep.execution.jobs import Job
from tests.pipeline.execution.drivers import (
    Driver,
    after,
    assert_same_table,
    held_back,
    run_flags,
    shards,
)


def job(work):
    return Job("job", work, None, 1, 1, print, print)


def test_one_core_is_interrupted_and_resumes_without_importing_ray(
    data, undisturbed, tasks, tmp_path
):
    out = tmp_path / "run"
    with Driver(*run_flags(data, out), "--cpus", 1, program=held_back(8, tmp_path / "no")) as first:
        first.until(lambda: len(shards(out)) == 8)
        assert first.processes() == [first.process]
        os.killpg(first.process.pid, signal.SIGINT)
        assert first.ends_with(130).stderr.endswith("run the same command again to resume.\n")
    kept = shards(out)
    one_core_and_no_ray = after(
        "import os, sys; sys.modules['ray'] = None; os.sched_getaffinity = lambda _: {0}"
    )
    with Driver(*run_flags(data, out), program=one_core_and_no_ray) as second:
        assert f"{tasks - 8} of {tasks - 8} tasks in" in second.ends_with(0).stderr
    assert kept.items() <= shards(out).items()
    assert_same_table(out, undisturbed)


@pytest.mark.parametrize("cores", [1, 2])
def test_interrupt_that_a_kernel_wraps_is_no_failure_of_its_job(cores):
    def work(_):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    with pytest.raises(KeyboardInterrupt):
        next(in_process.outcomes([job(work)], cores))
