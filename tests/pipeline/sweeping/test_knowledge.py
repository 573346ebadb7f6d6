"""What the user knows beforehand goes from the settings to every card, and `verify` agrees."""

import csv
import sqlite3

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from scmlearn import RiskScore
from scmsweep import load_model
from tests.support import cli, patients, run_without_ray

SWEEP = """
[data]
path = "loans.csv"
label = "bad"
ordered = { grade = ["low", "middle", "high"] }
titles = { months = "In arrears", bad = "Default" }
units = { months = "months" }
ranges = { months = [0, 58] }
[sweep]
learners = ["points"]
folds = 0
halves = 2
[points]
v = 6
increasing = ["grade", "months"]
least_share = 0.05
cuts = { months = { over = [12.5], at_least = [37] } }
codes = { months = { "-8" = "no record" } }
"""


def loans():
    rng = np.random.default_rng(0)
    grade, months = rng.integers(0, 4, 1200), rng.integers(-12, 60, 1200)
    months[months < 0] = -8
    logits = grade % 3 + np.where(months < 0, 4, months / 15) - 3.5
    grades = np.array(["low", "middle", "high", "Hihg"])[grade]
    bad = (logits + rng.logistic(size=1200) > 0) * 1
    return pd.DataFrame({"grade": grades, "months": months, "bad": bad})


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    loans().to_csv(folder / "loans.csv", index=False)
    (folder / "sweep.toml").write_text(SWEEP)
    result = cli("run", folder / "sweep.toml", "--out", folder / "run", "--cpus", 1)
    cli("select", folder / "run", "--by", "risk", "--model", folder / "card.json")
    return folder, result


def test_what_the_rows_do_not_bear_out_is_named_and_a_known_code_is_not_doubted(swept):
    said, beyond = swept[1].stderr, (loans().months > 58).sum()
    assert 'data.ordered does not list "Hihg" of "grade"' in said
    assert f"outside its declared range, 0 to 58 months, in {beyond} of 1,200 rows" in said
    assert "perhaps a code" not in said


@pytest.mark.parametrize("by", ["bound", "certificate", "risk"])
def test_each_winner_is_printed_as_declared_and_verifies(swept, by):
    folder, model = swept[0], swept[0] / f"{by}.json"
    printed = cli("select", folder / "run", "--by", by, "--model", model).stdout
    for words in ("In arrears (months)", "code -8: no record", "37 or more", 'for "Default"'):
        assert words in printed
    assert cli("verify", model, folder / "loans.csv").exit_code == 0


def test_predict_counts_the_values_outside_a_range(swept, tmp_path):
    (new := tmp_path / "new.csv").write_text("grade,months\nlow,-8\nlow,58\nlow,\nhigh,900\n")
    result = cli("predict", swept[0] / "card.json", new)
    assert len(result.stdout.splitlines()) == 5
    assert '"months" is outside its declared range, 0 to 58 months, in 1 of 4 rows' in result.stderr


@pytest.mark.filterwarnings("ignore:.*(outside its declared range|is missing in|has shifted)")
def test_exports_score_and_count_a_code_apart_from_its_neighbours(swept):
    model, table = load_model(swept[0] / "card.json"), loans()
    cases = pd.DataFrame({"grade": "low", "months": [-9, -8.001, -8, -7.999, 0, 36.9, 37]})
    totals = model.decision_function(cases).tolist()
    assert totals[0] == totals[1] == totals[3] == totals[4] < totals[2]
    assert totals[5] < totals[6]
    cases.to_sql("cases", database := sqlite3.connect(":memory:"))
    query = f"SELECT {model.export('sql', what='score', dialect='sqlite')} FROM cases"
    assert [total for (total,) in database.execute(query)] == totals
    lines = csv.DictReader(model.export("csv").splitlines())
    rows = {line["band"]: int(line["rows"]) for line in lines if line["column"] == "months"}
    assert rows["code -8: no record"] == (table.months == -8).sum()
    assert rows["12.5 or less"] == table.months.between(0, 12).sum()


@pytest.mark.parametrize("form", ["dta", "sav"])
def test_a_file_gives_titles_and_units_unless_the_settings_do(form, tmp_path):
    titles = {"glucose": "Fasting glucose [mg/dL]", "bmi": "BMI (kg/m2)", "smoker": "Smokes (1=no)"}
    write = getattr(pyreadstat, f"write_{form}")
    write(patients(400), data := tmp_path / f"patients.{form}", column_labels=titles)
    settings = {"sweep.learners": "points", "sweep.folds": 0, "goal.risk": True}
    run = run_without_ray(data, tmp_path / "run", settings | {"data.titles.bmi": "Body mass"})
    printed = str(run.select("risk").model)
    for heading in ("Fasting glucose (mg/dL)  ", "Body mass (kg/m2)  ", "Smokes (1=no)  "):
        assert heading in printed


def test_a_missing_value_that_lowers_the_risk_is_warned_of(tmp_path):
    rng = np.random.default_rng(0)
    bmi = np.where(rng.random(900) < 0.3, np.nan, rng.integers(20, 40, 900))
    ill = rng.random(900) < np.where(np.isnan(bmi), 0.02, bmi / 50)  # the well are not weighed
    table = pd.DataFrame({"bmi": bmi, "outcome": np.where(ill, "diabetic", "healthy")})
    settings = {"sweep.learners": "points", "sweep.folds": 0, "goal.risk": True}
    run = run_without_ray(table, tmp_path / "run", settings | {"data.positive": "diabetic"})
    score = RiskScore().fit(table.drop(columns="outcome"), table.outcome == "diabetic")
    for printed in (cli("select", run.path, "--by", "risk").stdout, str(score)):
        assert "Warning: a missing value scores below every measured one in bmi, by" in printed


@pytest.mark.parametrize(
    ("assignment", "status", "message"),
    [
        ("data.titles.Months=Age", 2, '"Months", which is not a column (did you mean "months"?).'),
        ("data.units.month=kg", 2, 'data.units names "month", which is not a column'),
        ("data.units.months=5", 2, "data.units.months cannot be 5: it must be a valid string."),
        ("data.ranges.months=[5]", 2, "months cannot be [5]: it must be [lowest, highest]."),
        ("data.codes.months=[-8]", 2, 'no key "data.codes". Did you mean "points.codes"?'),
        ("points.cuts=[3]", 2, "points.cuts cannot be [3]: it must be a table"),
        ("points.cuts.month=3", 2, 'is not a feature (did you mean "months"?).'),
        ("points.cuts.months={above=[3]}", 2, "a table with at_least = [...] or over = [...]."),
        ("points.codes.months={never=-8}", 2, 'such as { "-8" = "no record" }'),
        ("data.ordered.months=[1,2]", 2, "name it in data.categorical."),
        ("points.cuts.months=[365]", 0, 'parts the values of "months", which run from -8 to 59'),
        ("points.codes.months=[8000]", 0, 'no row has the code 8000 of "months"'),
        ("points.codes.months=-8,8000", 0, 'no row has the code 8000 of "months"'),
        ("data.ordered.grade=low,middle", 0, 'does not list "Hihg", "high" of'),
        ("points.increasing=grade,months", 2, "for several, write a list"),
        ("data.missing=-8,-9", 0, """write --set 'data.missing=["-8", "-9"]'"""),
        ("sweep.learners=tree", 0, "only the learner points obeys points.monotone"),
    ],
)
def test_a_mistake_gets_one_message(swept, assignment, status, message):
    table = ("--data", swept[0] / "loans.csv", "--label", "bad", "--dry-run")
    result = cli("run", *table, "--set", "points.monotone=true", "--set", assignment)
    assert (result.exit_code, result.stderr.count(message)) == (status, 1), result.stderr


def test_an_estimator_prints_doubts_and_counts_alike():
    table = loans()
    X = table.drop(columns="bad")
    score = RiskScore(
        ordered={"grade": ["low", "middle", "high"]},
        codes={"months": {-8: "no record"}},
        ranges={"months": (0, 59)},
    )
    with pytest.warns(UserWarning, match='does not list "Hihg"'):
        assert "code -8: no record" in str(score.fit(X, table.bad))
    with pytest.warns(UserWarning, match="range, 0 to 59, in 1 of 2 rows, such as 60"):
        score.predict(X[:2].assign(months=[-8, 60]))
