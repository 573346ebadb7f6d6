import subprocess
import sys

from tests.support import ROOT


def test_certificates_hold_and_a_wrong_bound_is_caught():
    script = [sys.executable, ROOT / "scripts/check_certificates.py", "--draws", "20"]
    for source in ("pure noise, m = 40", "separable, m = 100", "rare positives, m = 1,000"):
        script += ["--source", source]
    done = subprocess.run(script, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The certificates hold" in done.stdout
    assert "nats = 0 is caught" in done.stdout
