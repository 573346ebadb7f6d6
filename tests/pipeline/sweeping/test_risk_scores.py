import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import beta
from sklearn.metrics import roc_auc_score

import scmsweep
from scmlearn import RiskScore
from scmlearn.certificates.budget import Budget
from tests.pipeline.models.model_files import edited_file, saved_model
from tests.support import cli, patients, run_without_ray

SETTINGS = {"sweep.learners": "points", "sweep.folds": 0, "sweep.halves": 2, "points.v": 6}
RISK = SETTINGS | {"goal.risk": True}


def rare(rows=1500, seed=0):
    """No row is more likely ill than not, so the fewest errors come from always saying no."""
    rng = np.random.default_rng(seed)
    age, marker = rng.integers(30, 90, rows), rng.normal(5, 1, rows).round(1)
    ward = rng.choice(["a", "b", "icu"], rows)
    risk = 0.45 * expit((age - 70) / 8 + 1.2 * (marker - 5.5) + (ward == "icu"))
    ill = np.where(rng.random(rows) < risk, "yes", "no")
    return pd.DataFrame({"age": age, "marker": marker, "ward": ward, "outcome": ill})


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rare().to_csv(path := tmp_path_factory.mktemp("rare") / "rare.csv", index=False)
    return path


@pytest.fixture(scope="module")
def run(table):
    return run_without_ray(table, table.parent / "run", RISK)


def held_out(run, half):
    parts = pd.read_parquet(f"{run.path}/data/halves.parquet")
    return parts.row[(parts.half == half) & parts.held_out].to_numpy()


def test_every_bound_follows_from_the_held_out_rows_and_its_share(run):
    selection = run.select("risk")
    best, model = selection.best, selection.model
    assert best == run.select("goal").best
    assert best["auc_bound"] == pd.read_parquet(f"{run.path}/halves").auc_bound.max()
    assert best["goal_bound"] == best["score"] == 1 - best["auc_bound"]
    assert (best["certificate"], best["weight"]) == (None, pytest.approx(0.45))
    rows = rare().iloc[held_out(run, best["half"])]
    totals, ill = model.decision_function(rows), (rows.outcome == "yes").to_numpy()
    assert 0.65 < best["auc_bound"] < roc_auc_score(ill, totals) == pytest.approx(best["valid_auc"])

    def least(right, level):
        return beta.ppf(level, right.sum(), (~right).sum() + 1) if right.any() else 0

    level = 0.05 * best["weight"] / 4
    edges = [-np.inf, *(tier["from"] for tier in best["tiers"][1:]), np.inf]
    for tier, low, high in zip(best["tiers"], edges, edges[1:], strict=False):
        inside, each = ill[(low <= totals) & (totals < high)], level / (2 * len(best["tiers"]))
        assert (tier["rows"], tier["positives"]) == (len(inside), inside.sum())
        expected = least(inside, each), 1 - least(~inside, each)
        assert (tier["low"], tier["high"]) == pytest.approx(expected, abs=1e-9)
    assert set(edges[1:-1]) < {each["cutoff"] for each in best["cutoffs"]}
    for promised in best["cutoffs"]:
        flagged, each = totals >= promised["cutoff"], level / (4 * len(best["cutoffs"]))
        rates = {"sensitivity": flagged[ill], "specificity": ~flagged[~ill]}
        rates |= {"ppv": ill[flagged], "npv": ~ill[~flagged]}
        expected = {name: least(right, each) for name, right in rates.items()}
        expected |= {"cutoff": promised["cutoff"], "flagged": flagged.mean()}
        assert promised == pytest.approx(expected, abs=1e-9)


def test_another_cutoff_is_the_same_card_and_verifies(run, table, tmp_path):
    usual = run.select("risk")
    cutoff = next(c["cutoff"] for c in usual.best["cutoffs"] if c["cutoff"] != usual.best["cutoff"])
    result = cli("select", run.path, "--cutoff", cutoff, "--model", tmp_path / "m.json", "--json")
    assert json.loads(result.stdout)["best"]["cutoffs"] == usual.best["cutoffs"]
    model, totals = scmsweep.load_model(tmp_path / "m.json"), usual.model.decision_function(table)
    assert (model.decision_function(table) == totals).all()
    assert ((model.predict(table) == "yes") == (totals >= cutoff)).all()
    assert json.loads(cli("verify", tmp_path / "m.json", table, "--json").stdout)["retrained"]
    result = cli("select", run.path, "--by", "risk", "--cutoff", 9999)
    assert (result.exit_code, "not certified. Choose from" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "place",
    [
        ("claims", 0, "bound"),
        ("claims", 1, "tiers", 0, "high"),
        ("claims", 2, "cutoffs", 0, "npv"),
        ("form", "curve", "slope"),
    ],
)
def test_verify_recounts_every_claim_and_the_estimate(place, run, table, tmp_path):
    model = holder = saved_model(run, tmp_path, "risk")
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] *= 0.999
    result = cli("verify", edited_file(model, tmp_path), table, "--recount-only")
    assert (result.exit_code, place[-1] in result.stdout) == (1, True)


def test_held_out_rows_shape_neither_the_card_nor_its_tiers_nor_its_cutoffs(run, tmp_path):
    def card(run, half):
        return pd.read_parquet(f"{run.path}/halves").set_index("half").loc[half]

    for half in (2, 3):
        changed, rows = rare(), held_out(run, half)
        changed.iloc[rows] = rare(seed=1).assign(age=lambda t: t.age + 40, ward="x").iloc[rows]
        other = run_without_ray(changed, tmp_path / f"{half}", RISK)
        assert card(other, half).classifier == card(run, half).classifier
        assert card(other, half).auc_bound != card(run, half).auc_bound


def test_a_folder_stands_for_the_model_and_predict_gives_each_rows_figures(run, table):
    result = cli("predict", run.path, table, "--score", "--proba", "--tier", "--reasons", 4)
    said, best = pd.read_csv(io.StringIO(result.stdout)), run.select("risk").best
    assert ((said.prediction == "yes") == (said.score >= best["cutoff"])).all()
    assert (said.tier == 1 + sum(said.score >= tier["from"] for tier in best["tiers"][1:])).all()
    assert said.sort_values("score").probability.is_monotonic_increasing
    ill, rows = rare().outcome == "yes", held_out(run, best["half"])
    assert said.probability[rows].mean() == pytest.approx(ill[rows].mean(), abs=1e-3)
    assert "estimate" in result.stderr
    old, low = (rare().age > 85) & (rare().marker < 3.5), (rare().age < 35) & (rare().marker > 6.5)
    assert (set(said.reason_1[old]), set(said.reason_1[low])) == ({"age"}, {"marker"})
    assert said.reason_1[said.score == said.score.min()].isna().all()
    for command in ("verify", "evaluate"):
        assert cli(command, run.path, table).exit_code == 0


def test_a_plain_run_shows_its_risk_score_only_if_no_certificate_beats_the_majority(tmp_path):
    for name, frame in {"risk": rare(), "certificate": patients(300)}.items():
        run = run_without_ray(frame, tmp_path / name, SETTINGS)
        assert str(scmsweep.load_model(run.path)) == str(run.select(name).model)
        budget = Budget(run._store.manifest.terms)
        shares = [*(track.share for track in budget.tracks), budget.on_all_rows]
        assert [20 * share.fraction for share in shares] == [16, 3, 1]


def test_a_run_resumes_to_the_same_scores(run, table, tmp_path):
    copy = shutil.copytree(run.path, tmp_path / "run")
    max(copy.glob("halves/*")).unlink()
    assert run_without_ray(table, copy, RISK).select("risk").best == run.select("risk").best


def test_with_groups_the_claims_count_one_row_of_each(tmp_path):
    frame = rare(600).loc[np.repeat(range(600), 3)].reset_index(names="person")
    selection = run_without_ray(frame, tmp_path, RISK | {"data.group": "person"}).select("risk")
    assert sum(tier["rows"] for tier in selection.best["tiers"]) == 300
    assert 'each new group of "person"' in str(selection.model)


def test_too_few_positives_are_named_with_how_many_would_do(tmp_path):
    shown = str(run_without_ray(rare(150), tmp_path / "few", RISK).select("risk").model)
    assert "So few positives prove little. About 100 positives held out, or 200" in shown


def test_a_score_is_always_for_the_runs_positive_class(tmp_path):
    """The rarer class is a near thing here, and one half takes the other."""
    frame = patients(101).sort_values("glucose").assign(outcome=["low"] * 51 + ["high"] * 50)
    run = run_without_ray(frame, tmp_path, RISK)
    assert pd.read_parquet(f"{run.path}/halves").auc_bound.count() == 1
    assert (
        roc_auc_score(frame.outcome == "high", run.select("risk").model.predict_proba(frame)) > 0.9
    )


def test_the_estimator_is_the_runs_score(run):
    X, y = rare().drop(columns="outcome"), rare().outcome
    fitted, best = RiskScore(v=6).fit(X, y), run.select("risk")
    assert (fitted.auc_bound_, fitted.tiers_) == (best.best["auc_bound"], best.best["tiers"])
    assert (fitted.predict_proba(X)[:, 1] == best.model.predict_proba(X)).all()
    lowest = RiskScore(v=6, cutoff=fitted.cutoffs_[0]["cutoff"]).fit(X, y)
    assert (lowest.predict(X) == "yes").sum() > (fitted.predict(X) == "yes").sum()
