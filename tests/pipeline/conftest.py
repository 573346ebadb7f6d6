import pytest

from tests.support import patients, run_without_ray


@pytest.fixture(scope="session")
def patients_csv(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "patients.csv"
    patients(240).to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def finished_run(patients_csv, tmp_path_factory):
    """All the learners on a small grid, with 60 test rows. Tests leave it unchanged."""
    return run_without_ray(patients_csv, tmp_path_factory.mktemp("run"), {"data.test_rows": 60})
