import pytest

from tests import hosts
from tests.pipeline.execution.drivers import SETTINGS, shards
from tests.support import patients, run_without_ray


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "patients.csv"
    patients().to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def undisturbed(data, tmp_path_factory):
    """The run folder that one process makes, doing the tasks one by one."""
    out = tmp_path_factory.mktemp("finished") / "run"
    run_without_ray(data, out, SETTINGS)
    return out


@pytest.fixture(scope="session")
def tasks(undisturbed):
    return len(shards(undisturbed))


@pytest.fixture(scope="session")
def namespaces():
    if reason := hosts.obstacle():
        pytest.skip(reason)
