"""The suite's own rules: what `--fast` leaves out, and that tests keep apart from scripts/."""

import pytest

import scmsweep
from tests.support import ROOT, SMALL_GRID, patients


def test_a_test_that_starts_ray_without_its_marker_fails(tmp_path):
    given = {"label": "outcome", "learners": ["stumps"], "settings": SMALL_GRID, "quiet": True}
    with pytest.raises(scmsweep.SweepError, match=r"add @pytest\.mark\.ray"):
        scmsweep.run(data=patients(), out=tmp_path, cpus=2, **given)


def test_no_test_imports_a_script():
    signs = [f"{verb} {package}" for verb in ("from", "import") for package in ("scripts", "runpy")]
    for file in (ROOT / "tests").rglob("*.py"):
        lines = file.read_text().splitlines()
        assert not [line for line in lines if line.strip().startswith(tuple(signs))], file
