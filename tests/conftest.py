import math
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

COMPILE = """
from scmlearn.search.compiling import rehearsals
from scmsweep.execution.compiling import compile_kernels
from scmsweep.text.console import Console
from scmlearn.learners import LEARNERS
from tests.core.problems import gridded, learner, problem
wide_counts, wide_bins = ("scm2", 9000, {}), ("scm2", 40, {"l_star": [9]})
needed = []
for name, rows, settings in [wide_counts, wide_bins, *((name, 40, {}) for name in LEARNERS)]:
    trainer = learner(name, **settings)
    posed = problem(trainer, *gridded(0, rows), scaling="reference", halves=1)
    for on_half in (False, True):
        needed += rehearsals(trainer, posed, on_half=on_half)
compile_kernels(needed, 3, Console(quiet=True))
"""


def pytest_xdist_setupnodes(config):
    """Fill the kernels' cache first, so that no test process waits for another that compiles."""
    subprocess.run([sys.executable, "-c", COMPILE], cwd=config.rootpath, check=True)


@pytest.fixture(autouse=True)
def no_lines_for_slowness(monkeypatch):
    """What a command says in this process must not depend on how busy the machine is."""
    monkeypatch.setattr("scmsweep.text.console.LONGEST_SILENCE", math.inf)
