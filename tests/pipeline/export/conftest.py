import pytest

from tests.pipeline.export.engines import postgres_programs, private_postgres


@pytest.fixture(scope="session")
def in_postgres():
    if postgres_programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with private_postgres() as engine:
        yield engine
