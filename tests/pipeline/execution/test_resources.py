"""The limits of containers and large machines, from files like those that Linux shows."""

import os

import pytest
from ray._private import ray_constants

from scmsweep.execution import resources

VERSION_1 = "4:cpu,cpuacct:/pods/a\n3:cpuset:/\n2:memory:/pods/a\n0::/\n"
VERSION_2 = "0::/pods/a\n"


@pytest.fixture
def control_groups(tmp_path, monkeypatch):
    def write(membership, files):
        for name, content in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)

    monkeypatch.setattr(resources, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(resources, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    return write


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        (VERSION_2, {"pods/a/cpu.max": "200000 100000\n"}, 2),
        (VERSION_2, {"pods/a/cpu.max": "max 100000\n"}, 64),
        (VERSION_2, {"pods/a/cpu.max": "max 100000\n", "pods/cpu.max": "250000 100000\n"}, 3),
        (VERSION_2, {"cpu.max": "50000 100000\n"}, 1),  # a container sees its group as the root
        (VERSION_2, {"cpu.max": "9000000 100000\n"}, 64),
        (VERSION_1, {"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        (VERSION_1, {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_cpu_quota_limits_the_cores(control_groups, membership, files, cores):
    control_groups(membership, files)
    assert resources.allowed_cores() == cores


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (VERSION_2, {"pods/a/memory.max": "max\n", "pods/memory.max": "123456789\n"}),
        (VERSION_1, {"memory/pods/a/memory.limit_in_bytes": "123456789\n"}),
    ],
)
def test_memory_limit_of_a_container_counts(control_groups, membership, files):
    control_groups(membership, files)
    assert resources.memory_limit() == 123456789


@pytest.mark.parametrize(("memory", "cpus"), [(2**29, 2), (2**35, 12), (2**41, 384)])
def test_object_store_is_one_that_ray_accepts_anywhere(monkeypatch, memory, cpus):
    monkeypatch.setattr(resources, "memory_limit", lambda: memory)
    size = resources.object_store_bytes(cpus)
    assert size >= ray_constants.OBJECT_STORE_MINIMUM_MEMORY_BYTES
    assert size <= ray_constants.MAC_DEGRADED_PERF_MMAP_SIZE_LIMIT
    assert size <= ray_constants.REQUIRE_SHM_SIZE_THRESHOLD
