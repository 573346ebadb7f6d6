import numpy as np
import pytest

from tests.pipeline.models.model_files import edited_file, saved_model
from tests.support import cli, patients, run_without_ray

SETTINGS = {"sweep.learners": "tree", "sweep.folds": 0, "sweep.halves": 1, "data.test_rows": 20}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("forged"), patients()
    frame["outcome"] = np.where(frame.outcome == "diabetic", 1, 0)
    frame.to_csv(folder / "data.csv", index=False)
    return run_without_ray(folder / "data.csv", folder / "run", SETTINGS), folder / "data.csv"


def exchanged_columns(model):
    columns = model["training"]["input"]["columns"]
    columns[0], columns[1] = columns[1], columns[0]


def labels_as_text(model):
    model["training"]["label_values"] = ["0", "1"]


def forged_test_counts(model, sha256="0" * 64):
    model["training"]["fingerprint"]["test_sha256"] = sha256
    model["errors"]["test_errors"] = 0


def empty_test_hash(model):
    forged_test_counts(model, "")


def without_seen(model):
    del model["seen"]
    model["training"]["input"]["corrected"] = False


def other_missing_codes(model):
    model["training"]["input"]["missing_ranges"] = {"glucose": [0, 999]}


def damaged_codes(model):
    model["class_codes"] = [0, 0]


@pytest.mark.parametrize(
    ("forge", "status"),
    [
        (exchanged_columns, 1),
        (labels_as_text, 1),
        (forged_test_counts, 1),
        (empty_test_hash, 2),
        (without_seen, 1),
        (other_missing_codes, 1),
        (damaged_codes, 2),
    ],
)
def test_a_forgery_is_not_verified(forge, status, trained, tmp_path):
    model = saved_model(trained[0], tmp_path)
    forge(model)
    assert cli("verify", edited_file(model, tmp_path), trained[1]).exit_code == status


def test_added_missing_codes_are_listed_whole(trained, tmp_path):
    model, codes = saved_model(trained[0], tmp_path), [str(n) for n in range(1000, 3000)]
    model["training"]["config"]["data"]["missing"] = model["training"]["input"]["missing"] = codes
    assert '"2998", "2999"]' in cli("verify", edited_file(model, tmp_path), trained[1]).stdout
