import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import beta, binom, entropy

from scmlearn import Scorecard
from tests.support import cli, patients, run_without_ray

FRAME = patients(600)
SETTINGS = {
    "data.positive": "diabetic",
    "sweep.learners": ["stumps", "scorecard", "points"],
    "sweep.folds": 0,
}


def goal_run(folder, **goal):
    FRAME.to_csv(folder / "data.csv", index=False)
    return run_without_ray(folder / "data.csv", folder / "run", SETTINGS | {"goal": goal})


def held_out(run, half):
    parts = pd.read_parquet(f"{run.path}/data/halves.parquet")
    return FRAME.iloc[parts.row[(parts.half == half) & parts.held_out]]


@pytest.mark.parametrize(
    ("key", "guarded", "words"),
    [
        ("min_sensitivity", "diabetic", "finds at least 90% of those that are diabetic"),
        ("min_specificity", "healthy", "clears at least 90% of those that are healthy"),
    ],
)
def test_a_least_rate_is_certified_by_a_walk_and_the_other_rate_by_a_test(
    key, guarded, words, tmp_path
):
    run = goal_run(tmp_path, **{key: 0.9})
    selection = run.select("goal")
    best, model = selection.best, selection.model
    rows = held_out(run, best["half"])
    wrong = (
        (model.predict(rows) != rows.outcome).groupby(rows.outcome == guarded).agg(["sum", "size"])
    )
    (other_k, other_n), (k, n) = wrong.to_numpy()
    level = 0.05 * best["weight"]
    assert binom.cdf(k, n, 0.1) <= 7 / 8 * level
    assert best["goal_bound"] == pytest.approx(beta.isf(level / 8, other_k + 1, other_n - other_k))
    assert best["goal_bound"] < 0.6
    assert best["certificate"] is None
    assert pd.read_parquet(f"{run.path}/halves").weight.sum() <= 0.98
    assert words in str(model)
    model.save(tmp_path / "model.json")
    assert cli("verify", tmp_path / "model.json", tmp_path / "data.csv").exit_code == 0
    assert "need not meet the run's goal" in run.select("certificate").notices[0]


def test_the_held_out_negatives_have_no_say_in_a_cutoff(tmp_path):
    first = goal_run(tmp_path, min_sensitivity=0.9)
    rows, changed = held_out(first, 2).query("outcome == 'healthy'").index, FRAME.copy()
    changed.loc[rows, "glucose"] += 40
    second = run_without_ray(changed, tmp_path / "second", SETTINGS | {"goal.min_sensitivity": 0.9})
    before, after = (
        pd.read_parquet(f"{r.path}/halves").query("half == 2") for r in (first, second)
    )
    assert before.classifier.tolist() == after.classifier.tolist()
    assert (after.goal_bound.to_numpy() > before.goal_bound.to_numpy()).all()


@pytest.mark.parametrize(("version", "alone"), [(1, "scorecard"), (2, "points")])
def test_with_few_positives_constrained_points_stay_except_in_older_runs(version, alone, tmp_path):
    few = FRAME[(FRAME.outcome == "healthy") | ((FRAME.outcome == "diabetic").cumsum() <= 50)]
    settings = {"goal.min_sensitivity": 0.9, "versions.searches": {"points": version}}
    run = run_without_ray(few, tmp_path, SETTINGS | settings | {"points.increasing": ["bmi"]})
    assert set(pd.read_parquet(f"{run.path}/halves").dropna(subset="goal_bound").learner) == {alone}


@pytest.mark.parametrize("cost", [2, 5])
def test_a_cost_is_bounded_from_label_blind_halves(cost, tmp_path):
    selection = goal_run(tmp_path, false_negative_cost=cost).select("goal")
    best = selection.best
    n, level = best["valid_rows"], 0.05 * best["weight"]
    errors = np.array([best["valid_false_positives"], best["valid_false_negatives"]])
    mean = errors @ [1, cost] / n / cost
    by_kl = brentq(lambda r: n * entropy([mean, 1 - mean], [r, 1 - r]) + np.log(level), mean, 0.99)
    jointly = beta.isf(level / 2, errors + 1, n - errors) @ [1, cost]
    assert (n, best["goal_bound"]) == (300, pytest.approx(jointly if cost == 5 else cost * by_kl))
    assert errors[0] > errors[1]
    assert "always saying diabetic costs" in str(selection.model)


@pytest.mark.parametrize(
    ("labels", "flags", "words"),
    [
        ([1] * 20 + [0] * 180, [], "20 positive rows. They could promise 82% at most"),
        (["left", "right"] * 100, [], "Name the one to find with --positive"),
        (list("abcd") * 50, [], "a goal needs two classes"),
        ([0, 1] * 100, ["--false-negative-cost", 3], "give only one of"),
    ],
)
def test_a_goal_that_cannot_be_met_is_refused_before_the_sweep(labels, flags, words, tmp_path):
    FRAME[:200].assign(outcome=labels).to_csv(data := tmp_path / "data.csv", index=False)
    result = cli(
        "run",
        "--data",
        data,
        "--label",
        "outcome",
        "--min-sensitivity",
        0.9,
        "--out",
        tmp_path / "run",
        *flags,
    )
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "run").exists()


def test_run_leads_with_the_goal(tmp_path):
    FRAME.to_csv(data := tmp_path / "data.csv", index=False)
    command = ["run", "--data", data, "--label", "outcome", "--positive", "diabetic", "--cpus", 1]
    command += ["--learners", "points", "--min-sensitivity", 0.8, "--out", tmp_path / "run"]
    assert "--by goal " in cli(*command, "--set", "sweep.folds=0").stdout
    assert next(iter(json.loads(cli(*command, "--json").stdout)["selections"])) == "goal"


def test_an_estimator_selects_by_its_goal_and_needs_to_know_the_positive_class():
    X, new = FRAME.drop(columns="outcome"), patients(3000, seed=1)
    fitted = Scorecard(min_sensitivity=0.9).fit(X, FRAME.outcome == "diabetic")
    assert fitted.predict(new.drop(columns="outcome"))[new.outcome == "diabetic"].mean() > 0.9
    assert fitted.certificate_ is None
    assert "finds at least 90%" in str(fitted)
    with pytest.raises(ValueError, match="needs to know the positive class"):
        Scorecard(min_sensitivity=0.9).fit(X, FRAME.outcome)
