import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from scmlearn.certificates.priors import subset_nats
from tests.support import cli, run_without_ray


def flowers(rows, seed=0):
    rng = np.random.default_rng(seed)
    length, width = rng.uniform(0, 9, (2, rows)).round(1)
    kind = np.where(length < 3, "aster", np.where(width < 5, "daisy", "poppy"))
    return pd.DataFrame({"length": length, "width": width, "outcome": kind})


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """One row is of a fourth class, and the test table has a fifth."""
    folder, frame, test = tmp_path_factory.mktemp("flowers"), flowers(300), flowers(50, seed=1)
    frame.loc[8, "outcome"], test.loc[:2, "outcome"] = "bluebell", "thistle"
    frame.to_csv(folder / "data.csv", index=False)
    return folder, run_without_ray(folder / "data.csv", folder / "run", test=test), test


@pytest.mark.parametrize("learner", ["points", "tree"])
@pytest.mark.parametrize("by", ["certificate", "bound", "cv"])
def test_each_winner_names_the_users_classes_and_verifies(swept, learner, by):
    folder, run, test = swept
    selection = run.select(by, learner=learner)
    said = selection.model.predict(test)
    assert 3 <= (said != test.outcome).sum() == selection.best["test_errors"] < 12
    assert selection.best["test_false_positives"] is None
    selection.model.save(folder / "model.json")
    assert cli("verify", folder / "model.json", folder / "data.csv").exit_code == 0


def test_a_class_that_no_reference_row_has_is_named_by_a_row_that_is_paid_for(swept):
    folder, run, _ = swept
    rows = pd.read_parquet(folder / "run/data/rows.parquet")
    assert rows["class"][rows.role == "reference"].nunique() == 3
    best = run.select(learner="tree").best
    trees = run._store.config.learner("tree")
    classifier = trees.classifier_type.model_validate_json(best["classifier"])
    own = trees.rebuild(classifier, run._store.problem.sample())[1]
    assert (best["d"], best["nats"]) == (1, pytest.approx(own + subset_nats(best["m"], 1)))
    n, k, level = best["m"] - 1, best["k"], 0.05 / 5 / 2 * math.exp(-best["nats"])
    assert best["certificate"] == pytest.approx(beta.isf(level, k + 1, n - k))


def test_each_class_gets_a_bound_from_its_own_held_out_rows(swept):
    folder, run, _ = swept
    selection = run.select("certificate", learner="tree", per_class=True)
    best, parts = selection.best, pd.read_parquet(folder / "run/data/halves.parquet")
    rows = pd.read_csv(folder / "data.csv").iloc[
        parts.row[(parts.half == best["half"]) & parts.held_out]
    ]
    wrong = (selection.model.predict(rows) != rows.outcome)[rows.outcome == "daisy"]
    expected = beta.isf(0.05 * best["weight"] * 2 / 3 / 4, wrong.sum() + 1, (~wrong).sum())
    assert best["class_certificates"]["classes"]["daisy"] == pytest.approx(expected)
    assert "that are daisy" in cli("select", run.path, "--by", "certificate", "--per-class").stdout
    assert "needs two classes" in cli("select", run.path, "--by", "balanced").stderr


def test_learners_of_two_classes_are_left_out_unless_one_class_is_chosen(swept):
    command = ["run", "--data", swept[0] / "data.csv", "--label", "outcome", "--dry-run", "--json"]
    result = cli(*command)
    assert list(json.loads(result.stdout)["learners"]) == ["points", "tree"]
    assert "Left out, since the label has 4 classes: scm2" in result.stderr
    assert len(json.loads(cli(*command, "--positive", "daisy").stdout)["learners"]) == 7
    assert "only two classes" in cli(*command, "--learners", "stumps").stderr
