"""What a reader needs, beside the classifier, to get the model's answer by hand."""

import numpy as np
import pandas as pd
import pytest

from tests.support import cli, run_without_ray

RNG = np.random.default_rng(0)


def model_of(frame, folder, learner, **data):
    settings = {"sweep.learners": learner, "sweep.folds": 0, "data": data}
    return run_without_ray(frame, folder / "run", settings).select("certificate").model


@pytest.mark.parametrize("learner", ["points", "tree"])
def test_categories_that_hold_commas_are_quoted(learner, tmp_path):
    group = RNG.choice(["a, b", "c", "a", "b", "d, e", "f"], 300)
    frame = pd.DataFrame({"group": group, "outcome": np.isin(group, ["a, b", "c", "f"])})
    printed = str(model_of(frame, tmp_path, learner))
    assert '"a, b", "c", "f"' in printed or '"a", "b", "d, e"' in printed


def test_declared_codes_are_printed_and_blank_lines_of_a_lone_column_are_noted(tmp_path):
    dose = np.where(np.arange(300) % 10, RNG.integers(0, 99, 300), -999)
    model = model_of(
        pd.DataFrame({"dose": dose, "outcome": dose > 50}), tmp_path, "tree", missing=["-999"]
    )
    assert "In any column, take -999 as missing." in str(model)
    model.save(tmp_path / "model.json")
    (tmp_path / "new.csv").write_text("dose\n70\n\n30\n80\n\n")
    assert (
        "Skipped 1 blank line"
        in cli("predict", tmp_path / "model.json", tmp_path / "new.csv").stderr
    )
