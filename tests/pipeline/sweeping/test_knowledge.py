"""What the user knows beforehand goes from the settings to every card, and `verify` agrees."""

import numpy as np
import pandas as pd
import pytest

from tests.support import cli

SWEEP = """
[data]
path = "loans.csv"
label = "bad"
ordered = { grade = ["low", "middle", "high"] }
[sweep]
learners = ["points"]
folds = 0
halves = 2
[points]
v = 6
increasing = ["grade", "months"]
least_share = 0.05
cuts = { months = [12.5, 37] }
codes = { months = [-8] }
"""


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("known"), np.random.default_rng(0)
    grade, months = rng.integers(0, 4, 1200), rng.integers(-12, 60, 1200)
    months[months < 0] = -8
    logits = grade % 3 + np.where(months < 0, 4, months / 15) - 3.5
    grades = np.array(["low", "middle", "high", "Hihg"])[grade]
    bad = (logits + rng.logistic(size=1200) > 0) * 1
    table = pd.DataFrame({"grade": grades, "months": months, "bad": bad})
    table.to_csv(folder / "loans.csv", index=False)
    (folder / "sweep.toml").write_text(SWEEP)
    return folder, cli("run", folder / "sweep.toml", "--out", folder / "run", "--cpus", 1)


def test_a_category_that_the_order_lacks_is_named(swept):
    assert 'data.ordered does not list "Hihg" of "grade"' in swept[1].stderr


@pytest.mark.parametrize("by", ["bound", "certificate", "risk"])
def test_each_winner_uses_the_declared_cuts_and_verifies(swept, by):
    folder, model = swept[0], swept[0] / f"{by}.json"
    printed = cli("select", folder / "run", "--by", by, "--model", model).stdout
    assert "code -8" in printed
    assert "over 37" in printed
    assert cli("verify", model, folder / "loans.csv").exit_code == 0
