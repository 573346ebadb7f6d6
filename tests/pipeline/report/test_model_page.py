"""The model's part of a run's page, in Chromium, against `predict`."""

from functools import cache
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import scmsweep
from tests.pipeline.report.pages import cells, report, require_sound
from tests.support import cli, patients, run_without_ray

pytestmark = pytest.mark.filterwarnings("ignore:.* (has a category that|is missing in) ")
NAME, WORD = "bmi </script><!-- '\"", "<b>daily</script>"
QUICK = {"sweep.folds": 0, "data.missing": ["-99"]}
# Fills the form as a person would, and reads the answer and the lines that light up.
SCORE = """cases => cases.map(values => {
    for (const input of document.querySelectorAll("#case [name]")) {
        const value = values[input.name];
        input.value = value;
        if (input.selectedIndex == -1) input.value = "(anything else)";
        input.dispatchEvent(new Event("input", {bubbles: true}));
    }
    const texts = selector => [...document.querySelectorAll(selector)].map(e => e.textContent);
    return {
        answer: texts("#answer")[0],
        score: texts("#score")[0],
        points: texts(".holds td.number"),
        leaves: texts(".holds > div > .leaf .answer"),
    };
})"""


@pytest.fixture(autouse=True)
def _without_the_searchs_figures(monkeypatch):
    """They take most of a page's time, and other tests look at them."""
    monkeypatch.setattr(
        import_module("scmsweep.report.run_page"), "run_figures", lambda run, by_bound: {}
    )


def awkward(rows, seed=0):
    return patients(rows, seed).rename(columns={"bmi": NAME}).replace("daily", WORD)


def new_cases():
    """Whole and half numbers fall on the cuts. Some values are missing, coded so, or new."""
    cases = awkward(150, seed=1).drop(columns="outcome")
    cases["glucose"] = np.arange(100, 175, 0.5)
    cases[NAME] = cases[NAME].round()
    cases.loc[::7, "glucose"], cases.loc[::11, NAME] = np.nan, -99
    cases.loc[::5, "smoker"], cases.loc[::9, "smoker"] = "pipe", None
    return cases


def scored(page, cases):
    typed = cases.astype(object).where(cases.notna(), "").astype(str)
    return pd.DataFrame(page.evaluate(SCORE, typed.to_dict("records")))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    learners = {"sweep.learners": ["points", "tree", "scorecard", "stumps", "scm2"]}
    folder = tmp_path_factory.mktemp("model") / "run"
    return run_without_ray(awkward(500), folder, QUICK | learners, test=awkward(90, seed=2))


@pytest.fixture(scope="module")
def page_of(run, tmp_path_factory):
    @cache
    def write(learner, by):
        return report(run.path, tmp_path_factory.mktemp("page"), "--learner", learner, "--by", by)

    return write


@pytest.mark.parametrize(
    ("learner", "by"),
    [
        *((name, "certificate") for name in ("points", "tree", "scorecard", "stumps", "scm2")),
        ("scorecard", "bound"),
    ],
)
def test_the_form_and_the_drawing_agree_with_predict(visit, run, page_of, learner, by):
    file = page_of(learner, by)
    seen, model, cases = visit(file), run.select(by, learner=learner).model, new_cases()
    found = scored(seen.page, cases)
    assert list(found["answer"]) == list(model.predict(cases))
    assert found["answer"].nunique() == 2
    found = found[found["points"].map(bool) | found["leaves"].map(bool)]
    if learner == "points":
        totals = [sum(int(each.replace("−", "-")) for each in lit) for lit in found["points"]]
        assert list(found["score"]) == [f"Total: {total}".replace("-", "−") for total in totals]
    if learner == "tree":
        assert list(found["leaves"]) == [[answer] for answer in found["answer"]]
    assert learner not in ("points", "tree") or len(found) > 140
    require_sound(seen, file)


@pytest.mark.parametrize("learner", ["points", "tree", "scorecard", "stumps"])
def test_the_counts_are_the_models_own_answers_on_the_rows_named(visit, run, page_of, learner):
    selection, names = run.select("certificate", learner=learner), ["diabetic", "healthy"]
    parts = {"test": awkward(90, seed=2)}
    if (half := selection.best["half"]) is not None:
        halves = pd.read_parquet(f"{run.path}/data/halves.parquet")
        parts["held-out"] = awkward(500).iloc[
            halves["row"][halves.eval(f"half == {half} and held_out")]
        ]
    page = visit(page_of(learner, "certificate")).page
    assert ("held-out rows" in page.inner_text("#verdict")) == (half is not None)
    for part, rows in parts.items():
        counts = pd.crosstab(rows["outcome"], np.asarray(selection.model.predict(rows)))
        shown = cells(page, f"[data-part={part}] tbody tr")
        assert [row[:3] for row in shown] == [
            [f"is {n}", *map(str, counts.loc[n, names])] for n in names
        ]
    unseen = parts.get("held-out", parts["test"])  # a separate test table is not pooled with them
    rates = pd.DataFrame(cells(page, "#rates tbody tr"))
    rates = rates[rates[2] != "0"]
    rows, shares = rates[2].astype(int), rates[3].str.rstrip("%").astype(int) / 100
    said = pd.Series(selection.model.predict(unseen)).value_counts()
    assert rows.groupby(rates[1]).sum().to_dict() == said.to_dict()
    assert (rows * shares).sum() == pytest.approx((unseen["outcome"] == "diabetic").sum(), abs=1.7)


@pytest.mark.parametrize("learner", ["points", "tree"])
def test_three_classes_with_groups(visit, learner, tmp_path):
    table = awkward(300).assign(ward=[f"w{i // 2}" for i in range(300)])
    table.loc[table["glucose"] > 150, "outcome"] = "acute"
    settings = QUICK | {"sweep.learners": [learner], "data.group": "ward"}
    run = run_without_ray(table, tmp_path / "run", settings)
    file, cases = report(run.path, tmp_path), new_cases()
    seen = visit(file)
    answers = list(scored(seen.page, cases)["answer"])
    assert answers == list(run.select("certificate").model.predict(cases))
    assert "acute" in answers
    assert 'one random row from each new group of "ward"' in seen.page.inner_text(".lead")
    assert "one random row of each group" in seen.page.inner_text("#assumptions")
    require_sound(seen, file)


def test_a_goal_leads_and_another_selector_is_said_to_ignore_it(visit, tmp_path):
    table = awkward(500)
    goal = {"goal.min_sensitivity": 0.9, "data.positive": "diabetic", "sweep.halves": 0}
    run = run_without_ray(table, tmp_path / "run", QUICK | goal | {"sweep.learners": ["scorecard"]})
    page, cases = visit(report(run.path, tmp_path)).page, new_cases()
    assert "finds at least 90% of those that are diabetic" in page.inner_text(".lead")
    assert list(scored(page, cases)["answer"]) == list(run.select("goal").model.predict(cases))
    assert "as common as in the whole table" in page.inner_text("#rates")
    page = visit(report(run.path, tmp_path, "--by", "bound")).page
    assert "not chosen for the run's goal" in page.inner_text("#verdict")


def test_test_rows_that_were_trained_on_are_said_to_be_so_and_a_class_is_short(tmp_path):
    table = patients(200).replace({"diabetic": "1.0", "healthy": "0.0"})
    table.loc[:5, "outcome"] = None
    settings = {"sweep.learners": "points", "sweep.folds": 0, "goal.risk": True}
    run = run_without_ray(table, tmp_path / "run", settings, test=table.dropna())
    page = report(run.path, tmp_path).read_text("utf-8")
    assert "also rows of the training table" in page
    assert "no part in training" not in page
    assert "6 rows with no label" in page
    assert '"answer class-1">1<' in page
    assert "= 1.0" not in page


def test_a_wide_model_lists_a_few_of_its_equivalent_columns(tmp_path):
    x = np.random.default_rng(0).random((60, 3000)) < 0.5
    x[:, 1000:1300] = x[:, [7]]
    run = scmsweep.run(
        data=x, label=x[:, 7], settings={"sweep.folds": 0}, out=tmp_path / "run", cpus=1, quiet=True
    )
    page = report(run.path, tmp_path).read_text("utf-8")
    assert "300 other columns split the training rows just as" in page
    assert "200 more are not listed" in page
    assert "x2999" not in page


def test_a_certificate_that_does_not_beat_the_majority_class_says_so_everywhere(visit, tmp_path):
    noise = patients(60).assign(outcome=["a", "b", "b"] * 20)
    run = run_without_ray(noise, tmp_path / "run", QUICK | {"sweep.learners": ["stumps"]})
    page = visit(report(run.path, tmp_path)).page
    assert "no better than the majority class" in page.inner_text(".uncertified .lead")
    assert [row[2][-1] for row in cells(page, "#winners tbody tr")[:-1]] == ["†", "†"]


def test_a_selector_or_learner_that_the_run_lacks_is_named(run, write_comparison):
    for arguments, message in [
        ([run.path, "--by", "goal"], "has no goal"),
        ([run.path, "--learner", "ivm"], "no learner in this run"),
        ([write_comparison(), "--by", "cv"], "this is a comparison"),
    ]:
        result = cli("report", *arguments)
        assert result.exit_code == 2
        assert message in result.stderr
