"""Imports between the stages point one way, as pyproject.toml lists them."""

from importlinter.cli import lint_imports

from tests.support import ROOT


def test_each_stage_imports_only_from_earlier_ones():
    assert lint_imports(str(ROOT / "pyproject.toml"), no_cache=True) == 0
