import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    ("sources", "caught"),
    [
        (["pure noise, 53 rows", "200 very unequal groups"], ["nats = 0", "weights = 1"]),
        (["90% sensitivity, 400 rows", "a cost of 5, 300 rows"], ["no allowance for chance"]),
        (
            ["a risk score with 35 positives", "a risk score, 2,000 rows"],
            ["DeLong's interval", "no union over cut-offs"],
        ),
        (["an editor on noise, 300 rows"], ["cards tried on the held-out rows"]),
    ],
)
def test_certificates_hold_and_wrong_bounds_are_caught(sources, caught):
    script = [sys.executable, ROOT / "scripts/check_certificates.py", "--draws", "20"]
    script += [word for source in sources for word in ("--source", source)]
    done = subprocess.run(script, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The certificates hold" in done.stdout
    assert all(f"{wrong} is caught" in done.stdout for wrong in caught)
