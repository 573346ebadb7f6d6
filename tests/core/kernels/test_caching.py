"""The kernels' cache, shared by real processes. Their kernels are tiny, to compile quickly."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

KERNELS = """
from scmlearn.kernels import compiled
from callee import value
@compiled
def first(x): return x + value()
@compiled
def second(x): return x - value()
"""
CALL = "from kernels import first; print(first(1), len(first.stats.cache_misses))"
# Each rehearsal's first miss waits until the other's has begun, so one process cannot do both.
REHEARSALS = """
import os, time
from pathlib import Path
from numba.core import event
import kernels

class Meeting(event.Listener):
    def on_start(self, started):
        if (name := started.data["dispatcher"].__name__) in ("first", "second"):
            Path(f"began-{name}-{os.getpid()}").touch()
            deadline = time.monotonic() + 60
            while len(list(Path().glob("began-*"))) < 2 and time.monotonic() < deadline:
                time.sleep(0.02)
    def on_end(self, _): pass
event.register("numba:compile", Meeting())

def one(): kernels.first(1)
def other(): kernels.second(1)
"""
SHARING = """
from scmsweep.execution.compiling import compile_kernels
from scmsweep.text.console import Console
import rehearsals
compile_kernels([rehearsals.one, rehearsals.other], 2, Console())
"""
ON_DEMAND = """
from scmsweep.execution import compiling, in_process
from scmsweep.execution.jobs import Job
from scmsweep.text.console import Console
import rehearsals
both = [rehearsals.one, rehearsals.other]
job = Job("both", lambda _: bytes(len([each() for each in both])), None, 1, 1, print, print)
with compiling.compiling_on_demand(both, 2, Console()):
    assert all(each.result for each in in_process.outcomes([job], 2))
"""
STUCK = """
import os, time
from pathlib import Path
from scmsweep.execution.compiling import compiling_on_demand
from scmsweep.text.console import Console
import kernels
def stuck(): Path(f"helper-{os.getpid()}").touch(); time.sleep(600)
with compiling_on_demand([stuck, stuck], 2, Console()):
    kernels.first(1); time.sleep(600)
"""


@pytest.fixture
def python(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kernels.py").write_text(KERNELS)
    set_value(tmp_path, 1)

    def start(program, **variables):
        command = [sys.executable, "-B", "-c", program]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=os.environ | variables, **output)

    return start


def set_value(folder, value):
    source = f"from scmlearn.kernels import helper\nvalue = helper(lambda: {value})\n"
    (folder / "callee.py").write_text(source)


def said(*processes):
    return sorted(process.communicate()[0].strip() for process in processes)


def test_it_is_compiled_once_for_each_cpu_and_again_after_damage_or_an_edit(python, tmp_path):
    rivals = python(CALL), python(CALL), python(CALL, NUMBA_CPU_NAME="generic")
    assert said(*rivals) == ["2 0", "2 1", "2 1"]
    one, other = tmp_path.rglob("*.nbc")
    one.write_bytes(other.read_bytes())
    other.write_bytes(other.read_bytes()[:-1])
    assert said(python(CALL), python(CALL, NUMBA_CPU_NAME="generic")) == ["2 1", "2 1"]
    set_value(tmp_path, 2)
    assert said(python(CALL)) == ["3 1"]


def test_a_cached_kernel_is_loaded_without_the_rest_of_the_compiler(python):
    asked = "import sys, kernels; kernels.first(1); print('numba.np.arraymath' in sys.modules)"
    assert said(python(asked)) + said(python(asked)) == ["True", "False"]


@pytest.mark.parametrize("program", [SHARING, ON_DEMAND], ids=["beforehand", "on demand"])
def test_two_cores_share_the_compiling_and_a_second_run_says_nothing(python, tmp_path, program):
    (tmp_path / "rehearsals.py").write_text(REHEARSALS)
    assert said(python(program))[0].startswith("Compiling the kernels")
    assert said(python(program)) == [""]
    names, processes = zip(*(f.name.split("-")[1:] for f in tmp_path.glob("began-*")), strict=True)
    assert sorted(names) == ["first", "second"] and len(set(processes)) == 2


def test_a_killed_run_leaves_no_compiler_and_no_temporary_file(python, tmp_path):
    (tmp_path / "temporary").mkdir()
    with python(STUCK, TMPDIR=str(tmp_path / "temporary")) as run:
        while run.poll() is None and not (marks := list(tmp_path.glob("helper-*"))):
            time.sleep(0.05)
        helper = psutil.Process(int(marks[0].name.partition("-")[2]))
        run.kill()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while helper.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert not list((tmp_path / "temporary").iterdir())
