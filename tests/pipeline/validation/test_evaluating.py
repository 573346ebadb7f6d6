"""Verdicts, slices, and tables that leave little to measure."""

import json

import numpy as np
import pandas as pd
import pytest

import scmsweep
from scmsweep.models.validation import outcomes
from tests.pipeline.validation.sources import QUICK, admissions
from tests.pipeline.wide.genomes import genomes, lines_of, saved
from tests.support import ROOT, cli, run_without_ray

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NEW = admissions(600, 1)


def verdicts(found):
    return [claim["verdict"] for claim in found.claims]


def sliced(model, values, frame=NEW):
    found = model.evaluate(frame.assign(by=values), slices="by")
    return {each["value"]: each["rows"] for each in found.slices}


def test_a_goal_is_kept_broken_or_undecided(goal):
    assert verdicts(goal.evaluate(admissions(20_000, 2))) == ["kept"]
    weak = goal.evaluate(admissions(2000, 3, signal=0))
    assert verdicts(weak) == ["broken"]
    assert "The sensitivity was promised to be at least 90.0%. It is" in str(weak)
    found = (NEW.outcome == "yes") & (goal.predict(NEW) == "yes")
    few = goal.evaluate(pd.concat([NEW[found][:3], NEW[NEW.outcome == "no"][:40]]))
    assert verdicts(few) == ["undecided"]
    assert few.metrics["sensitivity"]["low"] == pytest.approx(0.025 ** (1 / 3))
    assert "in just 3 rows, these figures say little" in str(few)


def test_each_claim_of_a_risk_score_has_its_own_verdict(risk):
    assert verdicts(risk.evaluate(admissions(2000, 3, signal=0))) == ["broken"] * 3
    new = admissions(20_000, 2)
    assert verdicts(risk.evaluate(new)) == ["kept"] * 3
    # With fewer negatives the ranking holds, and the risks do not.
    sicker = risk.evaluate(new[(new.outcome == "yes") | (new.noise < 0.2)])
    assert verdicts(sicker) == ["kept", "broken", "broken"]


def test_a_model_that_does_not_aim_at_few_errors_leads_with_what_it_aims_at(risk, goal):
    for model in (risk, goal):
        text = str(model.evaluate(NEW))
        assert text.index("AUC") < text.index("model's promise") < text.index("Majority class")
    assert "at the cut-off in use: a total of" in str(risk.evaluate(NEW))


@pytest.mark.parametrize("tiers", ["", "tiers = [1, 2]"])
def test_a_card_is_evaluated_in_text_and_on_a_page(tiers, command, tmp_path):
    card, model = tmp_path / "card.toml", tmp_path / "model.json"
    card.write_text(
        f'label = "outcome"\npositive = "yes"\nnegative = "no"\ncutoff = 1\n{tiers}\n'
        '[[points]]\ncolumn = "age"\nover = [60, 75]\npoints = [0, 1, 2]\nmissing = 0'
    )
    scmsweep.certify(card, admissions(400, 7)).save(model)
    for file, promise in ((card, "Not certified"), (model, "no other card was tried")):
        text = command("evaluate", NEW, "--out", tmp_path / "page.html", model=file).stdout
        assert promise in " ".join(text.split())
        assert promise in (tmp_path / "page.html").read_text("utf-8")
        assert ("risk in each tier" in text) == bool(tiers)


def test_a_cost_is_kept_or_broken(tmp_path):
    settings = QUICK | {"goal.false_negative_cost": 5, "points.v": 3}
    model = run_without_ray(admissions(800, 0), tmp_path, settings).select("goal").model
    assert verdicts(model.evaluate(admissions(20_000, 2))) == ["kept"]
    broken = model.evaluate(admissions(4000, 3, signal=-1))
    assert verdicts(broken) == ["broken"]
    assert broken.claims[0]["bounds"][0]["value"] == broken.mean_cost


def test_rows_that_were_trained_on_keep_no_promise(risk):
    trained = admissions(1500, 0)
    for frame in (trained, trained.sample(frac=0.7, random_state=0)):
        found = risk.evaluate(frame)
        assert (verdicts(found), found.test_bound) == (["undecided"] * 3, None)


def test_a_long_table_is_read_more_quickly_to_the_same_figures(command, monkeypatch):
    frame = admissions(120_000, 5).assign(site="x")
    afresh, attempts = outcomes.NewTable.afresh, []
    monkeypatch.setattr(
        outcomes.NewTable, "afresh", lambda *given: attempts.append(1) or afresh(*given)
    )
    flags = "--slice", "site", "--slice", "noise", "--json"
    quick = command("evaluate", frame, *flags)
    monkeypatch.setattr(outcomes, "_CLOSELY_READ_ROWS", len(frame))
    whole = command("evaluate", frame, *flags)
    assert attempts == [1]
    assert (quick["metrics"], quick["slices"]) == (whole["metrics"], whole["slices"])


def test_a_group_counts_once_and_must_be_there(command):
    visits = pd.concat([NEW.assign(patient=NEW.index)] * 3)
    flags = "--set", "data.group=patient", "--slice", "ward", "--json"
    found, once = command("evaluate", visits, *flags), command("evaluate", NEW, *flags[2:])
    assert (found["metrics"], found["slices"]) == (once["metrics"], once["slices"])
    assert found["all_rows"]["rows"] == 1800
    assert command("monitor", visits, *flags)["psi"] == command("monitor", NEW, "--json")["psi"]
    for name in ("evaluate", "monitor"):
        for flags in (["--set", "data.group=nosuch"], ["--slice", "nosuch"]):
            result = command(name, NEW, *flags)
            assert result.exit_code == 2
            assert 'names the column "nosuch"' in result.stderr


def test_the_weakest_slice_is_named_and_chance_is_not_blamed_on_one(risk):
    frame = pd.concat([NEW.assign(site="home"), admissions(400, 4, 0).assign(site="away")])
    found = risk.evaluate(frame.assign(lot=np.arange(1000) % 20), slices=["site", "lot"])
    weakest = {(each["column"], each["metric"]): each for each in found.weakest}
    assert (weakest["site", "auc"]["value"], weakest["site", "auc"]["clear"]) == ("away", True)
    assert not weakest["lot", "auc"]["clear"]
    assert "where site is away" in str(found)


def test_dates_are_sliced_by_month_and_an_empty_one_shows(risk, command):
    days = pd.Series(np.repeat(["2023-12-31", "2024-02-01", "2024-02-29", None], 150))
    expected = {"2023-12": 150, "2024-01": 0, "2024-02": 300, "missing": 150}
    dates = pd.to_datetime(days)
    for values in (days, dates, dates.dt.strftime("%d/%m/%Y"), dates.dt.strftime("%d %b %Y")):
        assert list(sliced(risk, values).values()) == list(expected.values())
    empty = command("evaluate", NEW.assign(day=days), "--slice", "day", "--json")["slices"][1]
    assert (empty["value"], empty["metrics"], empty["flagged_ratio"]) == ("2024-01", {}, None)
    with pytest.raises(scmsweep.InputError, match="the day from the month"):
        sliced(risk, "01/02/2024")


def test_numbers_are_sliced_by_quartile_and_few_by_value(risk):
    assert sliced(risk, np.arange(600) % 3 + 2020) == {"2020": 200, "2021": 200, "2022": 200}
    assert list(sliced(risk, ["bay 10", "bay 9"] * 300)) == ["bay 9", "bay 10"]
    quartiles = sliced(risk, np.arange(1, 601))
    assert list(quartiles) == [
        *("150 or less", "over 150, up to 300", "over 300, up to 450", "over 450")
    ]
    assert set(quartiles.values()) == {150}


def test_a_column_of_10000_values_gets_a_few_slices(risk):
    frame = admissions(12_000, 2)
    names = [f"id{i}" for i in range(10_000)] + ["id7"] * 2000
    with pytest.warns(UserWarning, match="has 10,000 values"):
        assert sliced(risk, names, frame) == {"id7": 2001, "(9,999 other values)": 9999}


@pytest.mark.parametrize("rows", [NEW[NEW.outcome == "no"], NEW[NEW.outcome == "yes"], NEW[:1]])
def test_one_class_or_one_row_gets_what_can_be_said(rows, goal_file, command, tmp_path):
    frame = rows.assign(site=["alone", *["rest"] * (len(rows) - 1)])
    flags = "--slice", "site", "--slice", "age", "--against", goal_file
    found = command("evaluate", frame, *flags, "--json")
    assert {"auc", "calibration_slope"}.isdisjoint(found["metrics"])
    assert (found["slices"][0]["rows"], "error" in found["slices"][0]["metrics"]) == (1, True)
    text = command("evaluate", frame, *flags[:2], "--out", tmp_path / "page.html").stdout
    assert "and no AUC" in text
    assert "nan" not in text
    assert command("monitor", frame, *flags[:4]).exit_code == 0


def test_a_table_with_no_rows_and_a_rival_of_other_classes_are_refused(risk, command, tmp_path):
    for name in ("evaluate", "monitor"):
        assert command(name, NEW[:0]).exit_code == 2
    settings = QUICK | {"data.positive": "no", "points.v": 2}
    turned = run_without_ray(admissions(200, 0), tmp_path / "run", settings).select().model
    with pytest.raises(scmsweep.InputError, match="the same one positive"):
        risk.evaluate(NEW, against=turned)


def test_python_gives_what_the_commands_give(risk, command):
    for name in ("evaluate", "monitor"):
        found = getattr(risk, name)(NEW, slices="ward")
        document = command(name, NEW, "--slice", "ward", "--json")
        assert {key: getattr(found, key) for key in document} == document
        assert f"{found}\n" == command(name, NEW, "--slice", "ward").stdout
        assert set(found.table()["slice"].dropna()) == {"a", "b", "icu"}


def test_three_classes_get_the_error_by_slice(tmp_path):
    kept = ROOT / "tests/formats/v2"
    model, other = (kept / f"models/classes-{name}-certificate.json" for name in ("tree", "points"))
    flags = "--slice", "outcome", "--against", other, "--out", tmp_path / "page.html", "--json"
    found = json.loads(cli("evaluate", model, kept / "patients.csv", *flags).stdout)
    assert list(found["metrics"]) == list(found["differences"]) == ["error"]
    errors = [each["rows"] * each["metrics"]["error"]["value"] for each in found["slices"]]
    assert sum(errors) == pytest.approx(found["errors"])


@pytest.mark.parametrize("name", ["v1/models/scorecard", "v2/models/goal-points-goal"])
def test_an_old_model_gets_what_its_file_allows(name):
    kept = ROOT / "tests/formats"
    model, table = kept / f"{name}.json", pd.read_csv(kept / name[:2] / "patients.csv")
    found = scmsweep.load_model(model).evaluate(table[:-5], slices="smoker")
    assert ("auc" in found.metrics, len(found.slices), len(found.claims)) == (True, 3, 1)
    assert ("no record of its training rows" in str(found.notices)) == name.startswith("v1")
    watched = scmsweep.load_model(model).monitor(table, slices="smoker")
    assert (watched.psi, watched.shifted, len(watched.slices)) == (None, None, 3)
    assert 0 < watched.flagged < 1
    assert "no stability index. Save it again" in watched.notices[-1]


def test_the_labels_file_of_a_packed_table_gives_slices(tmp_path):
    def files(seed):
        x, y = genomes(seed)
        lines = [f"g{i},{label},ST{i % 3}" for i, label in reversed(list(enumerate(y)))]
        labels = saved(tmp_path / f"labels{seed}.csv", ["genome,amp,ST", *lines])
        return saved(tmp_path / f"genes{seed}.Rtab", lines_of(x)), labels, y

    table, labels, _ = files(0)
    settings = {"data.labels": str(labels), "data.features_in_rows": True, "data.label": "amp"}
    settings |= {"data.positive": "R", "sweep.learners": "stumps", "sweep.halves": 0}
    run = run_without_ray(table, tmp_path / "run", settings | {"sweep.folds": 0})
    table, labels, y = files(1)
    flags = "--slice", "ST", "--set", f"data.labels={labels}", "--json"
    found = json.loads(cli("evaluate", run.path, table, *flags).stdout)["slices"]
    assert [(each["value"], each["positives"]) for each in found] == [
        (f"ST{i}", (y[i::3] == "R").sum()) for i in range(3)
    ]
    watched = json.loads(cli("monitor", run.path, table, *flags).stdout)["slices"]
    assert [each["rows"] for each in watched] == [44, 43, 43]
