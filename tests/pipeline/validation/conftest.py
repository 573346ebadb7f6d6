import json

import pytest

import scmsweep
from tests.pipeline.validation.sources import QUICK, admissions
from tests.support import cli, run_without_ray


def saved(folders, settings, by):
    folder = folders.mktemp(by)
    run = run_without_ray(admissions(1500, 0), folder / "run", QUICK | settings)
    run.select(by).model.save(folder / "model.json")
    return folder / "model.json"


@pytest.fixture(scope="session")
def risk_file(tmp_path_factory):
    return saved(tmp_path_factory, {"goal.risk": True}, "risk")


@pytest.fixture(scope="session")
def goal_file(tmp_path_factory):
    return saved(tmp_path_factory, {"goal.min_sensitivity": 0.9, "points.v": 3}, "goal")


@pytest.fixture(scope="session")
def risk(risk_file):
    return scmsweep.load_model(risk_file)


@pytest.fixture(scope="session")
def goal(goal_file):
    return scmsweep.load_model(goal_file)


@pytest.fixture
def command(risk_file, tmp_path):
    """Run a command on a frame. With --json, give the document."""

    def run(name, frame, *flags, model=risk_file):
        frame.to_csv(tmp_path / "new.csv", index=False)
        result = cli(name, model, tmp_path / "new.csv", *flags)
        return json.loads(result.stdout) if "--json" in flags else result

    return run
