"""Sweeps on this machine, with everything going wrong."""

import json
import os
import random
import re
import shutil
import signal
import time

import pytest

from tests.hosts import Host
from tests.pipeline.execution.drivers import (
    PROMPT,
    SETTINGS,
    Driver,
    after,
    assert_same_table,
    freeze_a_busy_worker,
    held_back,
    joining,
    run_flags,
    shards,
    wait_for,
)
from tests.support import COMMAND, cli, read_classifiers, run_without_ray


def test_local_run_stays_on_loopback_and_leaves_nothing_behind(
    namespaces, data, undisturbed, tmp_path
):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    calls = "trace=bind,connect,sendto,sendmsg,sendmmsg"
    strace = ["strace", "-f", "--seccomp-bpf", "-s0", "-e", calls, "-o", tmp_path / "calls"]
    # Listed from inside, at the moment that the command returns.
    then_list = ["sh", "-c", '"$@" && sleep 0.2 && cat /proc/[0-9]*/comm >&2', "sh"]
    home = tmp_path / "home"
    home.mkdir()
    # With --cpus, a cluster or a job that the environment names is not ours to use.
    job = json.dumps({"runtime_env": {"working_dir": "gcs://_ray_pkg_0.zip"}})
    variables = {
        "HOME": str(home),
        "RAY_ADDRESS": "127.0.0.1:1",
        "RAY_JOB_CONFIG_JSON_ENV_VAR": job,
    }
    program = [*strace, *then_list, *COMMAND]
    flags = [*run_flags(data, tmp_path / "run"), "--cpus", 2]
    with Host() as host, Driver(*flags, program=program, host=host, variables=variables) as driver:
        driver.ends_with(0)
        assert not re.search(r"^(ray|gcs|python)", driver.stderr, re.M)
        assert not list(host.path("/run").glob("scmsweep-*"))
    calls = (tmp_path / "calls").read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]*)"', calls))
    assert "127.0.0.1" in addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "htons(53)" not in calls
    assert not list(home.iterdir())
    assert_same_table(tmp_path / "run", undisturbed)


@pytest.mark.ray
def test_run_that_loses_a_worker_and_then_its_driver_thrice_equals_undisturbed_run(
    data, undisturbed, tasks, tmp_path
):
    out, kept = tmp_path / "run", {}
    signals = random.sample([signal.SIGINT, signal.SIGTERM, signal.SIGKILL], 3)
    for number, cpus in zip(signals, (2, 3, 2), strict=True):
        target, program = len(kept) + random.randint(1, 6), held_back(8, tmp_path / "never")
        with Driver(*run_flags(data, out), "--cpus", cpus, program=program) as driver:
            driver.until(lambda target=target: len(shards(out)) >= target)
            interrupt(driver, number)
        assert kept.items() <= shards(out).items()
        kept = shards(out)
    with Driver(*run_flags(data, out), "--cpus", 2) as driver:
        worker = driver.until(lambda: freeze_a_busy_worker(driver.processes()))
        status = json.loads(cli("status", out, "--json").stdout)
        assert status["done"] >= len(kept) and not status["complete"]
        worker.kill()
        driver.ends_with(0)
        assert f"resuming with {tasks - len(kept)} left" in driver.stderr
        assert f"{tasks - len(kept)} of {tasks - len(kept)} tasks in" in driver.stderr
        assert "\r" not in driver.stderr
    assert kept.items() <= shards(out).items()
    assert_same_table(out, undisturbed)
    logs = [log.read_text() for log in sorted(out.glob("logs/*.log"))]
    assert len(logs) == 4 and "resuming with" in logs[-1] and logs[-1].endswith("finished\n")


@pytest.mark.ray
def test_driver_interrupted_while_ray_starts_leaves_no_process(data, tmp_path):
    with Driver(*run_flags(data, tmp_path / "run"), "--cpus", 2) as driver:
        driver.until(lambda: any(p.name() == "gcs_server" for p in driver.processes()))
        time.sleep(random.uniform(0, 0.5))
        interrupt(driver, random.choice([signal.SIGINT, signal.SIGTERM]))


@pytest.mark.ray
def test_private_ray_wants_its_token_and_its_death_is_reported(data, tmp_path):
    out, release = tmp_path / "run", tmp_path / "go"
    flags, lax = [*run_flags(data, out), "--cpus", 2], {"RAY_AUTH_MODE": "disabled", **PROMPT}
    with Driver(*flags, program=held_back(1, release), variables=lax) as driver:
        driver.until(lambda: shards(out))
        raylet = next(process for process in driver.processes() if process.name() == "raylet")
        address = re.search(r"--gcs-address=(\S+)", " ".join(raylet.cmdline()))[1]
        with Driver(address, program=joining(), variables=lax) as stranger:
            assert "wants its token" in stranger.ends_with(2).stderr
        raylet.kill()
        release.touch()
        assert "run the same command again" in driver.ends_with(1).stderr
        wait_for(lambda: not driver.processes(), 30)


def interrupt(driver, number):
    started = time.monotonic()
    if number == signal.SIGINT:  # as a terminal sends it
        os.killpg(driver.process.pid, number)
    else:
        driver.process.send_signal(number)
    driver.ends_with(-number if number == signal.SIGKILL else 130)
    if number != signal.SIGKILL:
        assert time.monotonic() - started < 5
        assert driver.stderr.endswith("run the same command again to resume.\n")
        assert "SIGTERM" not in driver.stderr
    wait_for(lambda: not driver.processes() and not any(driver.temporary.glob("scmsweep-*")), 30)


def test_run_recomputes_just_the_damaged_shards_of_a_moved_folder(data, undisturbed, tmp_path):
    out = shutil.copytree(undisturbed, tmp_path / "moved")
    cut, flipped, deleted = random.sample(sorted(out.glob("classifiers/*")), 3)
    cut.write_bytes(cut.read_bytes()[:-100])
    content = bytearray(flipped.read_bytes())
    content[random.randrange(len(content))] ^= 1
    flipped.write_bytes(content)
    deleted.unlink()
    (out / "classifiers" / ".writing-0123").write_bytes(b"PAR1 half a shard")
    before = shards(out)
    assert cli("select", out).exit_code == 3
    assert cli(*run_flags(data, out), "--cpus", 1).exit_code == 0
    rewritten = {name for name, stamp in shards(out).items() if stamp != before.get(name)}
    assert rewritten == {cut.name, flipped.name, deleted.name}
    assert_same_table(out, undisturbed)


def test_full_disk_is_named_and_a_rerun_completes(namespaces, data, undisturbed, tasks, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    flags = [*run_flags(data, disk / "run"), "--cpus", 1]
    with Host() as host:
        host.require("mount", "-t", "tmpfs", "-o", "size=300k", "small", disk)
        with Driver(*flags, host=host) as driver:
            driver.ends_with(1)
            assert "No space left on device" in driver.stderr
            assert "run the same command again" in driver.stderr
        kept = shards(host.path(disk / "run"))
        assert 0 < len(kept) < tasks
        assert not list(host.path(disk).rglob(".writing-*"))
        host.require("mount", "-o", "remount,size=50m", disk)
        with Driver(*flags, host=host) as driver:
            driver.ends_with(0)
        assert kept.items() <= shards(host.path(disk / "run")).items()
        assert_same_table(shutil.copytree(host.path(disk / "run"), tmp_path / "copy"), undisturbed)


@pytest.mark.slow
def test_of_three_drivers_on_one_folder_those_of_one_configuration_succeed(
    data, undisturbed, tmp_path
):
    out, other = tmp_path / "run", {"sweep.seed": 1}
    with (
        Driver(*run_flags(data, out), "--cpus", 1) as first,
        Driver(*run_flags(data, out, other), "--cpus", 1) as rival,
        Driver(*run_flags(data, out), "--cpus", 1) as second,
    ):
        if rival.wait() == 0:  # it came first, so the pair gets a folder of its own
            assert "sweep.seed was 1 and is now 0" in first.ends_with(2).stderr
            second.ends_with(2)
            run_without_ray(data, tmp_path / "alone", SETTINGS | other)
            assert_same_table(out, tmp_path / "alone")
            out = tmp_path / "again"
            with (
                Driver(*run_flags(data, out), "--cpus", 1) as third,
                Driver(*run_flags(data, out), "--cpus", 1) as fourth,
            ):
                third.ends_with(0), fourth.ends_with(0)
        else:
            assert "sweep.seed was 0 and is now 1" in rival.ends_with(2).stderr
            first.ends_with(0), second.ends_with(0)
    assert_same_table(out, undisturbed)


def flawed_on(rows):
    return after(f"""
from scmlearn.learners import LEARNERS

class Flawed(LEARNERS["ivm"]):
    def train(self, sample, block):
        if sample.m == {rows} and "linear" not in block["kernel"]:
            raise ZeroDivisionError("a flaw")
        return super().train(sample, block)

LEARNERS["ivm"] = Flawed
""")


@pytest.mark.parametrize("cpus", [1, pytest.param(2, marks=pytest.mark.ray)])
def test_task_that_always_raises_is_named_and_stops_no_other(
    cpus, data, undisturbed, tasks, tmp_path
):
    out, task = tmp_path / "run", "ivm-all-00001 (ivm cells 8 to 15, all rows)"
    program = flawed_on(read_classifiers(undisturbed)["m"].max())
    with Driver(*run_flags(data, out), "--cpus", cpus, program=program) as run:
        message = run.ends_with(1).stderr.partition("error: ")[2]
    assert f"1 of {tasks} tasks failed" in message
    assert f"{task}: ZeroDivisionError: a flaw" in message
    status = json.loads(cli("status", out, "--json").stdout)
    assert (status["done"], status["failed"], status["left"]) == (tasks - 1, 1, 1)
    assert "in train" in status["errors"][task]
    assert f"failed: {task}: ZeroDivisionError: a flaw" in cli("status", out).stdout
    assert cli("select", out).exit_code == 3
    run_without_ray(data, out, SETTINGS)
    assert json.loads(cli("status", out, "--json").stdout)["errors"] == {}
    assert_same_table(out, undisturbed)
