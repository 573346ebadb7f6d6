import pytest

from tests.support import patients, run_without_ray


@pytest.fixture
def run_folder(tmp_path):
    """A finished run of 8 tasks, beside its input."""
    patients().to_csv(tmp_path / "patients.csv", index=False)
    run_without_ray(
        tmp_path / "patients.csv", tmp_path / "run", {"sweep.learners": ["ivm"], "sweep.halves": 0}
    )
    return tmp_path / "run"


@pytest.fixture(autouse=True)
def no_questions_to_aws(monkeypatch):
    """The AWS library inside Arrow would ask the EC2 metadata address for a region and keys."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
