import pytest

from tests.pipeline.comparison.studies import compare_without_ray
from tests.support import patients


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for seed, name in enumerate(["north", "south"]):
        patients(140 + 20 * seed, seed).to_csv(folder / f"{name}.csv", index=False)
    return [folder / "north.csv", folder / "south.csv"]


@pytest.fixture(scope="session")
def finished(tables, tmp_path_factory):
    """Two data sets and two repeats. Tests leave it unchanged."""
    return compare_without_ray(tables, tmp_path_factory.mktemp("comparison"))
