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
import sys
from scmlearn.search.compiling import compile_kernels
from tests.core.problems import gridded, learner, problem
for trainer in map(learner, sys.argv[1:]):
    compile_kernels(trainer, problem(trainer, *gridded(0), scaling="reference", halves=1))
"""


def pytest_xdist_setupnodes(config):
    """Fill the kernels' cache first, so that the test processes do not each compile them all."""
    pairs = [["scm2", "ivm", "scm1", "tree"], ["points", "scorecard"]]
    commands = [[sys.executable, "-c", COMPILE, *names] for names in pairs]
    for process in [subprocess.Popen(command, cwd=config.rootpath) for command in commands]:
        process.wait()
