"""A plugin for pytest that marks each test by what it needs, so that `--fast` can leave it out.

A test needs something if a word in the name of its file, or of any fixture that it uses, says so.
Otherwise give it the marker by hand.
"""

import os
import tempfile
from pathlib import Path

import pytest

WORDS = {
    "ray": {"ray", "cluster", "clusters", "namespaces"},
    "browser": {"browser", "chromium", "visit"},
    "server": {"server", "s3", "postgres", "postgresql", "mysql", "mariadb", "spark"},
    # Those that simulate, compile from nothing, or run the scripts or a copy of the package.
    "slow": {"promise", "caching", "scripts", "adding"},
}
_REFUSAL = 'raise ImportError("this test starts Ray: pass cpus=1, or add @pytest.mark.ray")'
_NO_RAY = pytest.StashKey[tempfile.TemporaryDirectory]()


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="no Ray, browser, server or slow test")


def pytest_configure(config):
    for need in WORDS:
        config.addinivalue_line("markers", f"{need}: left out by --fast")
    folder = config.stash[_NO_RAY] = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    Path(folder.name, "ray.py").write_text(_REFUSAL)


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the markers
def pytest_collection_modifyitems(config, items):
    for item in items:
        words = set("_".join([item.path.stem, *item.fixturenames]).split("_"))
        for need in (need for need, signs in WORDS.items() if words & signs):
            item.add_marker(need)
    if config.getoption("fast"):
        config.hook.pytest_deselected(items=[item for item in items if _needs_any(item)])
        items[:] = [item for item in items if not _needs_any(item)]


def _needs_any(item):
    return any(map(item.get_closest_marker, WORDS))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Without the marker, neither a test, its fixtures nor their processes can import Ray."""
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("ray"):
            folder = item.config.stash[_NO_RAY].name
            patch.syspath_prepend(folder)
            patch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
        return (yield)
