"""Long waits are shown. Each test waits for the line itself, and times nothing."""

import queue

import pytest

from scmsweep.execution.driver import execute
from scmsweep.execution.jobs import Job, Placement
from scmsweep.text.console import Console
from tests.support import cli


@pytest.fixture
def lines(monkeypatch):
    shown = queue.SimpleQueue()
    monkeypatch.setattr("scmsweep.text.console.LONGEST_SILENCE", 0.0)
    monkeypatch.setattr("scmsweep.text.console.remark", shown.put)
    return shown


def test_a_wait_says_what_is_being_done(lines):
    with Console().waiting("reading the table"):
        assert lines.get(timeout=60).startswith("still reading the table, after")


def test_any_command_that_is_slow_says_so(lines, finished_run, monkeypatch):
    heard = []

    def slowly(*_):
        heard.append(lines.get(timeout=60))
        raise KeyboardInterrupt

    monkeypatch.setattr("scmsweep.storage.run_store.RunStore.open", slowly)
    cli("status", finished_run.path)
    assert heard[0].startswith("still working")


def test_progress_goes_on_during_a_long_job_and_gives_the_news(lines):
    def until_news(_):
        while not (line := lines.get(timeout=60)).startswith("1 of 2"):
            pass
        return line.encode()

    results = []
    jobs = [Job("job", work, 0, 1, 1, results.append, print) for work in (bytes, until_news)]
    execute(jobs, Placement(cpus=1), Console(), news=lambda: "all is well")
    assert results[1].endswith(b"left; all is well")
