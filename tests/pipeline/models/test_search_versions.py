import json

import pytest

from tests.pipeline.models.model_files import edited_file, saved_model
from tests.support import cli, patients, run_without_ray

SETTINGS = {"sweep.learners": "tree", "sweep.folds": 0, "data.scaling": "train"}


@pytest.fixture
def table(tmp_path):
    patients(200).to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


def test_models_of_two_versions_of_one_search_both_verify(table, tmp_path):
    forms = []
    for version in (1, 2):
        settings = SETTINGS | {"versions.searches.tree": version}
        model = saved_model(run_without_ray(table, tmp_path / f"{version}", settings), tmp_path)
        assert model["origin"]["search_version"] == version
        found = json.loads(cli("verify", edited_file(model, tmp_path), table, "--json").stdout)
        assert (found["verified"], found["retrained"]) == (True, True)
        forms.append(model["form"])
    assert forms[0] != forms[1]


def test_a_run_refuses_a_search_that_does_not_exist(table, tmp_path):
    flags = "--label", "outcome", "--set", "versions.searches.tree=99", "--out", tmp_path / "run"
    result = cli("run", "--data", table, *flags)
    assert (result.exit_code, "version 99" in result.stderr) == (2, True)


def test_a_model_of_a_search_that_is_lacking_can_only_be_recounted(table, tmp_path):
    model = saved_model(run_without_ray(table, tmp_path / "run", SETTINGS), tmp_path)
    model["origin"]["search_version"] = model["training"]["config"]["versions"]["searches"][
        "tree"
    ] = 99
    file = edited_file(model, tmp_path)
    result = cli("verify", file, table)
    assert (result.exit_code, "version 99" in result.stdout) == (1, True)
    result = cli("verify", file, table, "--recount-only")
    assert result.exit_code == 0
    assert "on trust that the model" in result.stdout.splitlines()[0]
    found = json.loads(cli("verify", file, table, "--recount-only", "--json").stdout)
    assert (found["verified"], found["retrained"]) == (True, False)

    claim, origin = model["claims"][0], model["origin"]
    for holder, key, value in [
        (claim, "k", claim["k"] - 1),
        (claim, "n", claim["n"] + 1),
        (claim, "share", 2 * claim["share"]),
        (origin, "weight", 2 * origin["weight"]),
        (origin, "weight", origin["weight"] / 2),
        (model["errors"], "valid_errors", 0),
    ]:
        honest, holder[key] = holder[key], value
        assert cli("verify", edited_file(model, tmp_path), table, "--recount-only").exit_code == 1
        holder[key] = honest
