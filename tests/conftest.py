import json
import subprocess
import sys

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
import json, sys
from scmlearn.search.compiling import compile_kernels
from tests.core.problems import gridded, learner, problem
for name, rows, settings in json.loads(sys.argv[1]):
    trainer = learner(name, **settings)
    compile_kernels(trainer, problem(trainer, *gridded(0, rows), scaling="reference", halves=1))
"""


def pytest_xdist_setupnodes(config):
    """Fill the kernels' cache first, so that the test processes do not each compile them all."""
    wide_counts, wide_bins = ("scm2", 9000, {}), ("scm2", 40, {"l_star": [9]})
    shares = [
        [(name, 40, {}) for name in ("scm2", "ivm", "scm1", "tree")],
        [("points", 40, {}), ("scorecard", 40, {}), wide_counts, wide_bins],
    ]
    commands = [[sys.executable, "-c", COMPILE, json.dumps(share)] for share in shares]
    for process in [subprocess.Popen(command, cwd=config.rootpath) for command in commands]:
        process.wait()
