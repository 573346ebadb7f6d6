import re

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from scmlearn import PointsTable
from scmlearn.basics.arrays import Words
from scmlearn.checking.rebuilding import audit
from scmlearn.data.rows import RawRows
from scmlearn.forms.bands import factors
from scmlearn.learners.protocol import Mismatch
from scmlearn.search.problem import Examples, Protocol, prepare
from tests.core.problems import gridded, learner, paths

NUMBER = r"[-+.e\d]+"


def prepared(trainer, columns, y, **protocol):
    rows, y = np.arange(len(y)), np.asarray(y, int)
    examples = Examples(RawRows.from_columns(columns), y, rows < 0, rows, classes=y.max() + 1)
    return prepare(examples, [trainer], Protocol(**protocol))


def awkward(kind, share, rng, rows=6000):
    x = np.exp(4 * rng.normal(size=rows)) if "tail" in kind else rng.uniform(0, 100, rows)
    y = x > np.quantile(x, share)
    if "band" in kind:
        y = (x > np.quantile(x, share / 2)) & ~y
    if "sentinel" in kind:
        x[::20], y[::20] = -1e9, share < 0.5
    if kind == "missing":
        y = rng.random(rows) < share
        x[y] = np.nan
    if kind == "set":
        x = rng.integers(0, 40, rows).astype(str)
        y = np.isin(x, rng.permutation(40)[:16].astype(str))
    return pd.DataFrame({"noise": rng.normal(size=rows), "x": x}), y


@pytest.mark.parametrize("share", [0.03, 0.37, 0.6, 0.97])
@pytest.mark.parametrize(
    "kind", ["tail", "sentinel", "missing", "set", "tail band", "sentinel band"]
)
def test_awkward_columns_are_learnt(kind, share):
    X, y = awkward(kind, share, np.random.default_rng(int(100 * share)))
    fitted = PointsTable(halves=1).fit(X[:3000], y[:3000])
    assert fitted.score(X[3000:], y[3000:]) > 0.98
    assert fitted.winner_["size"] <= 3


def test_a_threshold_between_quantiles_is_found_on_all_rows():
    x = np.random.default_rng(0).integers(0, 200, (3000, 1))
    assert "x0 > 61" in str(PointsTable(select="bound").fit(x, x[:, 0] > 61)).splitlines()[0]


def mixed(classes, rows=900):
    rng = np.random.default_rng(classes)
    age, dose = rng.integers(20, 60, rows).astype(float), rng.normal(size=rows).round(1)
    ward = rng.choice(["north", "south", "east", "west", None], rows)
    dose[rng.random(rows) < 0.1] = np.nan
    risk = 2 * ((age > 40) & (ward == "east")) + (dose > 0.5) - np.isnan(dose) + (ward == "west")
    y = np.clip(risk + (age > 50), 0, classes - 1)
    return pd.DataFrame({"age": age, "dose": dose, "ward": ward}), y


def applies(words, value):
    """Whether a printed band takes a value, or None for "anything else"."""
    if "anything else" in words:
        return None
    if words.startswith("anything but "):
        return not applies(words.removeprefix("anything but "), value)
    if pd.isna(value):
        return "missing" in words
    if isinstance(value, str):
        return value in words.split(", ")
    words = words.removesuffix(", or missing")
    low, high = re.search(rf"over ({NUMBER})", words), re.search(r"to (\S+)|(\S+) or less", words)
    within = (not low or value > float(low[1])) and (not high or value <= float(high[1] or high[2]))
    return words != "missing" and within


def clause_holds(clause, row):
    column, test, rest = clause.split(" ", 2)
    value = row[column]
    if test != "is":
        cut = float(rest.removesuffix(" or missing"))
        return "missing" in rest if pd.isna(value) else (value > cut) == (test == ">")
    named = "missing" in rest if pd.isna(value) else str(value) in re.findall(r"\w+", rest)
    return named != rest.startswith(("not", "none"))


def by_hand(text, row, classes):
    totals, width, holds, column, matched = 0, 1 if classes == 2 else classes, True, None, False
    for line in re.findall(r"^  .*", text, re.M)[classes > 2 :]:
        title, words, *points = re.split(r"\s{2,}", line[2:].removesuffix("  otherwise 0").rstrip())
        if title == "start with":
            points = [words, *points]
        elif title in ("if", "and"):
            holds = (title == "if" or holds) and clause_holds(words[1:-1], row)
        else:
            column, matched = (title, False) if title else (column, matched)
            holds = applies(words, row[column])
            holds = not matched if holds is None else holds
            matched |= holds
        totals += np.array(points or [0] * width, int) * holds
    if classes > 2:
        return totals.argmax()
    return totals[0] >= int(re.search(r"A total of (\S+) or more", text)[1])


@pytest.mark.parametrize(("classes", "unit"), [(2, 1), (3, 1), (2, 1e-12), (2, 1e16)])
def test_the_printed_table_gives_the_prediction_by_hand(classes, unit):
    X, y = mixed(classes)
    fitted = PointsTable(halves=1).fit(X.assign(dose=X.dose * unit), y)
    text = str(fitted)
    assert re.search(r"^  and ", text, re.M)
    cuts = [float(number) for number in re.findall(rf"(?:over|>|<=) ({NUMBER})", text)]
    numbers = [*sorted({*cuts, *np.nextafter(cuts, np.inf), -1e30, 1e30}), np.nan]
    wards = ["north", "east", "west", "unseen", None]
    new = pd.MultiIndex.from_product([numbers, numbers, wards], names=["age", "dose", "ward"])
    new = new.to_frame(index=False)
    expected = [by_hand(text, row, classes) for row in new.to_dict("records")]
    assert fitted.predict(new).tolist() == expected
    assert len(set(expected)) == classes


@pytest.mark.parametrize("seed", range(6))
def test_every_cell_passes_the_audit(seed):
    (columns, y), trainer = gridded(seed, rows=[12, 150][seed > 1]), learner("points", v=5)
    columns["x1"][::7] = np.nan
    problem = prepared(trainer, columns, y + (seed % 2) * (columns["x0"] > 0.6))
    sample, (path,) = problem.sample(), paths(trainer, problem)
    for v, row in enumerate(path, 1):
        found = audit(trainer, trainer.decode(path[:v], sample), sample, problem.terms)
        assert found == pytest.approx({name: row[name] for name in found})
        assert row["size"] <= v


def test_a_cut_that_the_prior_lacks_is_refused():
    trainer, x = learner("points"), np.arange(200.0)
    problem = prepared(trainer, {"x": x}, x > 70)
    table = trainer.decode(next(paths(trainer, problem)), problem.sample())
    forged = re.sub(r'"cut":70[.\d]*', '"cut":70.1234567890123456', table.model_dump_json())
    with pytest.raises(Mismatch, match="does not pay"):
        trainer.rebuild(table.model_validate_json(forged), problem.sample())


@pytest.mark.parametrize(("key", "sign"), [("increasing", 1), ("decreasing", -1)])
def test_directions_and_required_columns_hold_against_the_data(key, sign):
    rng = np.random.default_rng(0)
    columns = dict(zip(["bump", "against", "noise"], rng.normal(size=(3, 600)), strict=True))
    y = np.abs(columns["bump"]) - sign * columns["against"] + rng.normal(0, 0.3, 600) > 0.8
    trainer = learner("points", v=6, include=["against", "noise"], **{key: ["bump", "against"]})
    problem = prepared(trainer, columns, y)
    sample, (path,) = problem.sample(), paths(trainer, problem)
    tables = [trainer.decode([row], sample) for row in path]
    for table in [*tables, trainer.search()(sample)[0].classifier]:
        assert {"against", "noise"} <= table.tally.columns
        for factor in factors(table.tally.items):
            steps = np.diff([band.points[0] for band in factor.bands[:-1]])
            assert factor.title == "noise" or (sign * steps >= 0).all()
    assert "bump" in table.tally.columns


@pytest.mark.parametrize(
    ("settings", "classes", "words"),
    [
        ({"include": ["weight"]}, 2, '"weight", which is not a feature'),
        ({"increasing": ["ward"]}, 2, '"ward", whose categories have no order'),
        ({"decreasing": ["age"]}, 3, "needs two classes"),
        ({"increasing": ["age"], "decreasing": "age"}, 2, "both increasing and decreasing"),
        ({"include": ["age", "dose"], "v": 1}, 2, "2 columns, and v is 1"),
    ],
)
def test_impossible_settings_are_refused(settings, classes, words):
    with pytest.raises(ValueError, match=words):
        PointsTable(**settings).fit(*mixed(classes, rows=60))


def test_a_moved_cutoff_is_positive_exactly_above_it():
    trainer = learner("points")
    sample = prepared(trainer, *gridded(0, rows=200)).sample()
    table, rows = trainer.search()(sample)[0].classifier, sample.raw
    for cutoff in (-2.5, -1, 0, 0.5, 3):
        assert np.array_equal(
            table.with_cutoff(cutoff).tally.predict(rows), table.tally.score(rows) > cutoff
        )


@pytest.mark.parametrize("name", ["points", "scorecard"])
def test_a_rare_class_survives_the_subsample_without_being_favoured(name):
    rng, rows = np.random.default_rng(0), 60_000
    group = rng.choice(3, rows, p=[0.98, 0.015, 0.005])
    y, trainer = rng.random(rows) < np.array([0.001, 0.3, 0.8])[group], learner(name)
    sample = prepared(trainer, {"group": Words(group, ("a", "b", "c"))}, y).sample()
    said = trainer.search()(sample)[0].classifier.form(sample.preprocessing).predict(sample.raw)
    assert np.array_equal(said, group[sample.ids] == 2)


def test_passes_scikit_learns_checks():
    results = check_estimator(PointsTable(v=4, halves=2), on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}
