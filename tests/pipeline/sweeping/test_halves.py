import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import scmsweep
from scmlearn.learners import LEARNERS
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.support import cli, patients, read_classifiers, run_without_ray

SETTINGS = {"sweep.folds": 0, "sweep.halves": 2, "data.test_rows": 30}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return run_without_ray(patients(191), tmp_path_factory.mktemp("halves") / "run", SETTINGS)


def candidates(run):
    table = pd.read_parquet(f"{run.path}/halves")
    return table.sort_values(["learner", "half", "rank"], ignore_index=True)


def held_out(run, half):
    parts = pd.read_parquet(f"{run.path}/data/halves.parquet")
    return parts.row[(parts.half == half) & parts.held_out].to_numpy()


def test_a_half_trains_on_half_of_the_rows_that_are_not_test_rows_and_the_next_exchanges(run):
    roles = pd.read_parquet(f"{run.path}/data/rows.parquet")
    assert (len(held_out(run, 0)), len(held_out(run, 1))) == (81, 80)
    assert (
        sorted([*held_out(run, 0), *held_out(run, 1)]) == roles.row[roles.role != "test"].tolist()
    )
    assert set(zip(candidates(run).learner, candidates(run).half, strict=True)) == {
        (name, half) for name in LEARNERS for half in (0, 1)
    } | {("points", 2), ("points", 3)}  # the risk scores


def test_each_certificate_is_one_beta_quantile_and_the_shares_sum_to_at_most_one(run):
    table, on_all_rows = candidates(run), run.select(learner="stumps").best
    own = table[table.auc_bound.isna()]
    n, k = own.valid_rows, own.valid_errors
    assert own.certificate.to_numpy() == pytest.approx(beta.isf(0.05 * own.weight, k + 1, n - k))
    k, n = on_all_rows["k"], on_all_rows["m"]
    share = beta.sf(on_all_rows["certificate"], k + 1, n - k) * np.exp(on_all_rows["nats"]) / 0.05
    assert table.weight.sum() + len(LEARNERS) * share == pytest.approx(1)
    assert own.weight.sum() <= 0.8


def test_the_winner_has_the_lowest_certificate_and_is_the_classifier_that_was_counted(run):
    selection, frame = run.select("certificate", per_class=True), patients(191)
    everything = pd.concat([candidates(run).certificate, run.table(["certificate"]).certificate])
    assert selection.best["certificate"] == selection.best["score"] == everything.min()
    for name in LEARNERS:
        chosen = run.select("certificate", learner=name)
        if (half := chosen.best["half"]) is not None:
            unseen = frame.iloc[held_out(run, half)]
            wrong = chosen.model.predict(unseen) != unseen.outcome
            assert wrong.sum() == chosen.best["valid_errors"]
            assert f"on the {len(unseen)} that it never saw" in str(chosen.model)
    best = next(row for row in selection.learners.values() if row["half"] is not None)
    k, n = best["valid_false_negatives"], best["valid_positives"]
    expected = beta.isf(0.05 * best["weight"] / 3, k + 1, n - k)
    assert best["class_certificates"]["false_negative_rate"] == pytest.approx(expected)
    assert (run.select().best["half"], run.select().best["weight"]) == (None, None)


def test_halves_change_nothing_in_the_table_but_its_certificates(run, tmp_path):
    plain = run_without_ray(patients(191), tmp_path / "run", SETTINGS | {"sweep.halves": 0})
    before, after = read_classifiers(plain.path), read_classifiers(run.path)
    pd.testing.assert_frame_equal(
        before.drop(columns="certificate"), after.drop(columns="certificate")
    )
    assert (after.certificate >= before.certificate).all()
    assert not (tmp_path / "run/halves").exists()


@pytest.mark.filterwarnings("ignore:.*training")
@pytest.mark.parametrize("half", [0, 1])
def test_nothing_of_a_held_out_row_reaches_its_halfs_candidates(tmp_path, half):
    """The labels are unconventional and nearly balanced, and the change flips the rarer class."""
    frame = patients(120, seed=3)
    order = (frame.glucose + 9 * (frame.smoker == "daily")).rank(method="first")
    frame["outcome"], frame["site"] = np.where(order > 62, "left", "right"), 1.0
    frame.loc[0, "site"] = 2.0
    settings = {"sweep.folds": 0, "sweep.halves": 2}
    first = run_without_ray(frame, tmp_path / "first", settings)
    rows, changed, rng = held_out(first, half), frame.copy(), np.random.default_rng(0)
    changed.loc[rows, "glucose"] = rng.normal(5000, 900, len(rows))
    changed.loc[rows, "site"] = rng.integers(0, 9, len(rows)) * 1.0
    changed.loc[rows, "bmi"] = np.nan
    changed.loc[rows, "smoker"] = rng.choice(["aaa", "pipe"], len(rows))
    changed.loc[rows, "outcome"] = np.where(rng.random(len(rows)) < 0.9, "left", "right")
    second = run_without_ray(changed, tmp_path / "second", settings)
    positives = [
        json.loads((tmp_path / f"{n}/run.json").read_text())["classes"]["positive"]
        for n in ("first", "second")
    ]
    assert positives == ["left", "right"]
    same = ["learner", "rank", "weight", "classifier", "size", "train_errors", "v", "kind"]
    before, after = (candidates(run).query(f"half == {half}")[same] for run in (first, second))
    pd.testing.assert_frame_equal(before.reset_index(drop=True), after.reset_index(drop=True))
    for name in LEARNERS:
        row = next(row for row in Collector(first._store).candidates(name) if row["half"] == half)
        models = [scmsweep.Model(decode(run._store, row)) for run in (first, second)]
        assert models[0].predict(changed).tolist() == models[1].predict(changed).tolist()


def test_a_training_part_with_one_class_has_no_candidate(tmp_path):
    frame = pd.DataFrame({"x": np.arange(40.0) % 7, "outcome": [1] + [0] * 39})
    run = run_without_ray(frame, tmp_path / "run", {"sweep.learners": ["stumps"]})
    assert candidates(run).half.nunique() == 1
    assert run.select("certificate").best["certificate"] < 0.5


def test_run_leads_with_the_lowest_certificate_and_points_to_every_learners_winner(tmp_path):
    patients(300).to_csv(data := tmp_path / "data.csv", index=False)
    command = ["run", "--data", data, "--label", "outcome", "--learners", "stumps", "--cpus", 1]
    shown = cli(*command, "--out", tmp_path / "run").stdout
    assert "The model with the lowest promised error" in shown
    assert "on the 150 that it never saw" in shown
    assert "--by certificate  " in shown
    document = json.loads(cli(*command, "--out", tmp_path / "run", "--json").stdout)
    assert list(document["selections"]) == ["certificate", "bound", "cv"]
    plan = json.loads(cli(*command, "--out", tmp_path / "other", "--dry-run", "--json").stdout)
    assert plan["tasks"] == 1 + 5 + 8
