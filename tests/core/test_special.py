"""The short cut to SciPy's special functions."""

import subprocess
import sys

_PROGRAM = """
import sys
from scmlearn.basics.special import bdtr, expit, gammaln
assert "scipy.special" not in sys.modules
from scmlearn.basics.special import logsumexp
import scipy.special as whole
assert (bdtr, expit, gammaln) == (whole.bdtr, whole.expit, whole.gammaln)
assert logsumexp is whole.logsumexp and whole.comb(5, 2) == 10
"""


def test_functions_are_scipys_own_and_its_package_still_imports_afterwards():
    subprocess.run([sys.executable, "-c", _PROGRAM], check=True)
