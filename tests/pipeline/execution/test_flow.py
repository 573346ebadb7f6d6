"""How jobs flow through the driver, whatever they compute."""

import json
import sys

from tests.pipeline.execution.drivers import Driver

RESULT_BYTES, JOBS = 2**22, 150
PROGRAM = f"""
import json, os, sys, psutil, ray
from functools import partial
from pathlib import Path
from scmsweep.text.console import Console
from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement

class Shared:
    sent = 0
    def __reduce__(self):
        Shared.sent += 1
        return Path, (sys.argv[1],)

def work(number, started):
    (started / str(number)).touch()
    declared = ray.get_runtime_context().get_assigned_resources()["memory"]
    return b"%d " % declared + bytes({RESULT_BYTES})

own_memory, ahead, declared = [], [], set()
def store(result):
    memory = psutil.Process().memory_info()
    own_memory.append(memory.rss - getattr(memory, "shared", 0))
    ahead.append(len(os.listdir(sys.argv[1])) - len(ahead))
    declared.add(int(result[:20].split()[0]))

shared = Shared()
jobs = [Job(str(n), partial(work, n), shared, 1, 12345678, store, print) for n in range({JOBS})]
execute(jobs, Placement(cpus=2), Console())
print(json.dumps([own_memory, max(ahead), Shared.sent, list(declared)]))
"""


def test_few_jobs_are_in_flight_the_rows_go_once_and_the_driver_keeps_no_result(tmp_path):
    with Driver(tmp_path, program=[sys.executable, "-c", PROGRAM]) as driver:
        memory, in_flight, times_sent, declared = json.loads(driver.ends_with(0).stdout)
    assert len(memory) == JOBS
    assert max(memory) - memory[5] < RESULT_BYTES * JOBS / 10
    assert in_flight <= 6
    assert (times_sent, declared) == (1, [12345678])
