"""The collector against a few lines of pandas on the stored table."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import scmsweep
from scmlearn.learners import LEARNERS
from tests.support import cli, patients, read_classifiers, run_without_ray


@pytest.fixture(scope="module")
def cells(finished_run):
    table = read_classifiers(finished_run.path)
    cv_errors = table[table.fold >= 0].groupby(["learner", "cell"]).valid_errors.sum()
    return table[table.fold == -1].join(cv_errors.rename("cv_errors"), on=["learner", "cell"])


def first_of_each(cells, score):
    ordered = (
        cells.assign(score=score).dropna(subset="score").sort_values(["score", "size", "cell"])
    )
    return ordered.groupby("learner").head(1).set_index("learner")


def own_bound(cells):
    return cells.bound_stable.fillna(cells.bound_exp)


def before_first_rise(cells, bound):
    paths = [cells.learner, cells.path]
    return bound.mask((bound.groupby(paths).diff() > 0).groupby(paths).cummax())


def near_the_best(cells):
    rate = cells.cv_errors / cells.m
    best = rate.groupby(cells.learner).transform("min")
    return cells["size"].where(rate <= best + np.sqrt(best * (1 - best) / cells.m))


def class_bounds(cells):
    chance = np.exp(-cells.nats) * 0.05 / 20 / len(LEARNERS) / 3
    n, k = cells.m_positives - cells.d_positives, cells.k_positives
    classes = [(cells.m - cells.d - n, cells.k - k), (n, k)]
    return [np.where(k < n, beta.isf(chance, k + 1, np.maximum(n - k, 1)), 1) for n, k in classes]


@pytest.mark.parametrize(
    ("by", "score", "across_learners"),
    [
        ("bound", own_bound, "certificate"),
        ("bound:binomial", lambda c: c.bound_binomial, "certificate"),
        ("bound:hoeffding", lambda c: c.bound_hoeffding, "certificate"),
        ("first-rise", lambda c: before_first_rise(c, own_bound(c)), "certificate"),
        ("first-rise:hoeffding", lambda c: before_first_rise(c, c.bound_hoeffding), "certificate"),
        ("balanced", lambda c: sum(class_bounds(c)), "score"),
        ("cv", lambda c: c.cv_errors, "cv_errors"),
        ("cv-1se", near_the_best, "cv_errors"),
    ],
)
def test_agrees_with_pandas(finished_run, cells, by, score, across_learners):
    expected = first_of_each(cells, score(cells))
    found = json.loads(cli("select", finished_run.path, "--by", by, "--json").stdout)
    cells = expected.cell.to_dict()
    if by == "balanced" and expected.score["points"] >= 1:
        cells["points"] = None  # its risk score stands in
    assert {name: row["cell"] for name, row in found["learners"].items()} == cells
    if found["best"]["half"] is None:
        own = expected.loc[found["best"]["learner"]]
        assert own[across_learners] == expected[across_learners].min()
        assert found["best"]["cv_errors"] == own.cv_errors
    assert (found["by"], found["delta"], found["certified"]) == (by, 0.05, True)
    assert len(found["notices"]) == len(LEARNERS) - len(expected) + (by == "balanced")


def test_certificate_is_the_binomial_bound_with_delta_shared_by_the_learners(cells):
    rows = cells[cells.learner != "ivm"]
    chance = np.exp(-rows.nats) * 0.05 / 20 / len(LEARNERS)
    expected = beta.isf(chance, rows.k + 1, rows.m - rows.d - rows.k)
    assert rows.certificate.to_numpy() == pytest.approx(expected, abs=1e-9)


def test_class_certificates_come_on_request(finished_run):
    assert "class_certificates" not in finished_run.select().best
    best = finished_run.select(per_class=True, learner="scm2").best
    rates = best["class_certificates"]
    expected = np.ravel(class_bounds(pd.DataFrame([best])))
    assert [rates["false_positive_rate"], rates["false_negative_rate"]] == pytest.approx(expected)
    assert "(false negatives)" in cli("select", finished_run.path, "--per-class").stdout


def test_balanced_does_not_always_say_no_when_positives_are_rare(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000)
    frame = pd.DataFrame({"x": x, "outcome": rng.random(3000) < 0.2 * (x > 0.5) + 0.005})
    run = run_without_ray(frame, tmp_path, {"sweep.folds": 0})
    assert run.select("bound").model.predict(frame).mean() < 0.01
    rates = run.select("balanced").best["class_certificates"]
    assert rates["false_positive_rate"] + rates["false_negative_rate"] < 0.7


def test_a_users_function_sees_no_test_columns(finished_run, cells):
    def score(table):
        assert not [name for name in table if name.startswith("test_")]
        return (table.k + table.nats / 4 + table.cv_errors).sort_values()

    expected = first_of_each(cells, cells.k + cells.nats / 4 + cells.cv_errors)
    found = finished_run.select(by=score)
    assert {name: row["cell"] for name, row in found.learners.items()} == expected.cell.to_dict()
    assert found.best["learner"] == expected.score.idxmin()


def test_a_users_function_is_found_in_the_current_folder(finished_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_scores.py").write_text("def last(table):\n    return -table.cell\n")
    found = json.loads(cli("select", finished_run.path, "--by", "my_scores:last", "--json").stdout)
    assert (found["best"]["learner"], found["best"]["cell"], found["best"]["p"]) == (
        "scm2",
        107,
        "inf",
    )


@pytest.mark.parametrize(
    ("score", "words"),
    [
        (lambda table: table.k.where(table.v > 1), "gave NaN"),
        (lambda table: [1, 2], "2 scores"),
        (lambda table: table.test_errors, "without the test columns"),
    ],
)
def test_a_faulty_function_is_explained(finished_run, score, words):
    with pytest.raises(scmsweep.InputError, match=words):
        finished_run.select(by=score)


def test_a_selector_can_find_that_nothing_qualifies(finished_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strict.py").write_text("def never(t):\n    return t['size'] * 0 + float('inf')\n")
    result = cli("select", finished_run.path, "--by", "strict:never", "--model", "model.json")
    assert (result.exit_code, "nothing qualifies" in result.stderr) == (2, True)
    assert not (tmp_path / "model.json").exists()
    some = finished_run.select(lambda t: np.where(t.learner == "ivm", t.train_errors, np.inf))
    assert list(some.learners) == ["ivm"]
    assert some.best["score"] == some.best["train_errors"]


def test_changing_the_test_rows_labels_changes_no_winner(finished_run, tmp_path):
    rows = pd.read_parquet(f"{finished_run.path}/data/rows.parquet")
    frame = patients(240)
    # This also makes the rarer class the commoner one, if the test rows are counted.
    frame.loc[rows.row[rows.role == "test"], "outcome"] = "diabetic"
    changed = run_without_ray(frame, tmp_path, {"data.test_rows": 60})
    before, after = finished_run.table(), changed.table()
    kept = [name for name in before if not name.startswith("test_")]
    assert after[kept].equals(before[kept])
    assert not after.test_errors.equals(before.test_errors)
    for by in ("bound", "cv", "balanced"):
        old, new = (run.select(by).best for run in (finished_run, changed))
        assert [new[name] for name in kept] == [old[name] for name in kept]


def test_train_scaling_is_not_certified_anywhere(tmp_path, patients_csv):
    run = run_without_ray(patients_csv, tmp_path / "run", {"data.scaling": "train"})
    assert run.table().certificate.isna().all()
    assert set(run.table(fold=-1).m) == {240}
    assert not run.select().certified
    shown = cli("select", run.path, "--model", tmp_path / "m.json").stdout
    assert "not certified" in shown
    assert "confidence" not in shown
    assert "not certified" in cli("verify", tmp_path / "m.json", patients_csv).stdout


def test_a_certificate_no_better_than_the_majority_class_is_called_that(finished_run, tmp_path):
    frame = patients(80).assign(outcome=np.random.default_rng(0).random(80) < 0.3)
    words = "no better than the majority class"
    assert words in cli("select", run_without_ray(frame, tmp_path).path).stdout
    assert words not in cli("select", finished_run.path).stdout


def test_the_table_has_one_row_for_each_cell_and_fold(finished_run):
    table = finished_run.table()
    scm2 = table[table.learner == "scm2"]
    assert scm2[["fold", "cell"]].to_numpy().tolist() == [
        [f, c] for f in range(-1, 3) for c in range(108)
    ]
    first = scm2[scm2.fold == -1]
    in_grid_order = first.sort_values(["kind", "R", "l_star", "p", "v"])
    assert in_grid_order.cell.tolist() == list(range(108))
    assert (first.path == first.cell // 3).all()
    assert sorted(set(first.R)) == [math.sqrt(3) * j / 3 for j in (1, 2, 3)]
    assert table.certificate.notna().equals(table.fold == -1)
    assert table.valid_errors.notna().equals(table.fold >= 0)
    assert finished_run.table(["k"], learner="scm2", fold=-1).k.tolist() == first.k.tolist()
