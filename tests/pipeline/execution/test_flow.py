"""How jobs flow through the driver, whatever they compute."""

import json
import sys

import numpy as np
import pytest

from scmsweep.execution.cluster.parcels import Parcel
from scmsweep.execution.driver import WRITERS
from tests.pipeline.execution.drivers import PATIENCE, Driver

RESULT_BYTES, JOBS = 2**21, 200
PROGRAM = f"""
import itertools, json, os, sys, threading, tracemalloc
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
    import ray
    (started / str(number)).touch()
    declared = ray.get_runtime_context().get_assigned_resources()["memory"]
    return b"%d " % declared + bytes({RESULT_BYTES})

ahead, declared = [], set()
together, begun = threading.Barrier(12, timeout={PATIENCE}), itertools.count()
def store(result):
    if next(begun) < together.parties:  # the first writes return only once they have all begun
        together.wait()
    ahead.append(len(os.listdir(sys.argv[1])) - len(ahead))
    declared.add(int(result[:20].split()[0]))

shared = Shared()
jobs = [Job(str(n), partial(work, n), shared, 1, 12345678, store, print) for n in range({JOBS})]
tracemalloc.start()
execute(jobs, Placement(cpus=2), Console())
peak = tracemalloc.get_traced_memory()[1]
print(json.dumps([len(ahead), peak, max(ahead), Shared.sent, list(declared)]))
"""


@pytest.mark.ray
def test_few_jobs_are_in_flight_rows_go_once_writes_overlap_and_no_result_is_kept(tmp_path):
    with Driver(tmp_path, program=[sys.executable, "-c", PROGRAM]) as driver:
        stored, memory, ahead, times_sent, declared = json.loads(driver.ends_with(0).stdout)
    assert stored == JOBS
    assert memory < RESULT_BYTES * JOBS / 4
    assert ahead <= 6 + WRITERS
    assert (times_sent, declared) == (1, [12345678])


def test_filed_arrays_are_mapped_and_not_copied(tmp_path):
    arrays = {"rows": np.arange(35).reshape(5, 7), "columns": np.eye(3).T, "none": np.empty((0, 2))}
    opened = Parcel.of(arrays).filed(tmp_path / "parcel").open()
    assert all(np.array_equal(opened[name], array) for name, array in arrays.items())
    assert opened["rows"].ctypes.data % 64 == 0 and not opened["rows"].flags.writeable
    content = (tmp_path / "parcel").read_bytes()
    with (tmp_path / "parcel").open("r+b") as file:
        file.seek(content.index(arrays["rows"].tobytes()))
        file.write(np.int64(99).tobytes())
    assert opened["rows"][0, 0] == 99
