"""A card is read as it is written, and a model goes to a card and back."""

import io

import numpy as np
import pandas as pd
import pytest

import scmsweep
from scmlearn.fitted import Fitted
from scmlearn.forms import ClassTallies, Tally
from scmlearn.forms.conditions import Condition, exactly
from scmlearn.forms.tally import Item
from scmsweep.models.cards.writing import as_toml, card_from
from scmsweep.reading import as_raw_rows
from tests.pipeline.cards.clinic import CURB, answer, curb, done, pneumonia, refusal, saved
from tests.support import ROOT, patients, run_without_ray

POINTS = {"sweep.learners": "points", "sweep.folds": 0, "sweep.halves": 1, "points.v": 4}


@pytest.fixture
def table(tmp_path):
    return saved(tmp_path / "table.csv", pneumonia())


def test_a_card_by_hand_serves_every_command_and_promises_nothing(table, tmp_path):
    card, rows = saved(tmp_path / "curb.toml", CURB), pneumonia()
    predicted = done("predict", card, table, "--score", "--tier")
    found = pd.read_csv(io.StringIO(predicted.stdout))
    assert found.score.tolist() == curb(rows).tolist()
    assert found.tier.tolist() == np.clip(curb(rows), 1, 3).tolist()
    evaluation = answer("evaluate", card, table)
    assert evaluation["errors"] == ((curb(rows) >= 3) != (rows.died == "yes")).sum()
    assert evaluation["majority_errors"] == (rows.died == "yes").sum()
    assert (evaluation["certificate"], evaluation["test_bound"]) == (None, None)
    exported = done("export", card, "--to", "sql")
    done("report", card, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    for told in (predicted.stderr, evaluation["promise"], exported.stderr, page):
        assert "promises nothing" in told
    assert "Score a case" in page


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(encoding, tmp_path):
    (tmp_path / "card.txt").write_bytes(CURB.replace("\n", "\r\n").encode(encoding))
    cards = tmp_path / "card.txt", saved(tmp_path / "plain.toml", CURB)
    one, other = (scmsweep.load_model(card).export("toml") for card in cards)
    assert one == other


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ('"urea"', '"ureaa"', ['line 12, [[points]] 2 ("ureaa")', 'Did you mean "urea"']),
        ("over = [7]", "over = [7, 5]", ["line 12", "over must rise, and 5 follows 7"]),
        ("over = [7]", "over = [7, 9]", ["line 12", "a list of 3"]),
        ("over = [7]", 'over = ["7"]', ["line 12", "over cannot be '7'"]),
        ("over = [7]", "over = [nan]", ["line 12", "over cannot be nan"]),
        ("over = [7]", "ovre = [7]", ["line 12", 'Did you mean "over"']),
        ("over = [7]", "over = [7", ["not TOML", "line 15"]),
        ("over = [7]", "over = [7]\ncutoff = 2", ["line 12", "Move it above"]),
        ("over = [7]", "over = [7]\notherwise = 2", ["line 12", "otherwise does not go"]),
        ("over = [7]", "over = [7]\ncodes = { x = 1 }", ["line 12", '"x" must be a number']),
        ("yes = 1", "yes = 1.5", ["line 8", "categories.yes has 1.5"]),
        ("yes = 1", "yes = true", ["line 8", "categories.yes has True"]),
        ('"confused"', '"urea"', ["line 12", "both as numbers and as categories"]),
        ('"confused"', '"died"', ["line 8", "is the label"]),
        ("at_most = 60", "at_most = 60, over = 2", ["[[points]] 5", "just one of"]),
        ("at_most = 60", "at_mots = 60", ["condition 2 of all", 'Did you mean "at_most"']),
        ("over = [7]", "under = 7", ["line 12", "at_least = [90] and points = [1, 0]"]),
        ("[7]\npoints = [0, 1]", "7\npoints = 1", ["line 12", "points = [0, 1]"]),
        ("all = [", "or = [", ["[[points]] 5", "Write any = ["]),
        ("cutoff = 3", 'cutoff = "3"', ["cutoff cannot be '3'"]),
        ("cutoff = 3", "", ["cutoff is missing"]),
        ("tiers = [2, 3]", "tiers = [3, 2]", ["tiers must rise"]),
        ('"no"', '"YES"', ["a name of its own"]),
        ("tiers = [2, 3]", "reading = { mising = [1] }", ['Did you mean "missing"']),
        ("tiers = [2, 3]", 'original = { sketches = ["x"] }', ["original.sketches is damaged"]),
    ],
)
def test_a_mistake_gets_one_message_with_its_place(right, wrong, told, table, tmp_path):
    card = saved(tmp_path / "card.toml", CURB.replace(right, wrong))
    for command in ("predict", "certify"):
        (message,) = refusal(command, card, table).splitlines()
        assert all(part in message for part in [f"error: {card}", *told]), message


def test_a_misspelt_category_and_a_tier_beyond_reach_are_told(table, tmp_path):
    text = CURB.replace("{ yes =", "{ Yes =").replace("tiers = [2, 3]", "tiers = [2, 9]")
    card = saved(tmp_path / "card.toml", text)
    assert 'but some have "yes"' in done("predict", card, table).stderr
    assert 'but some have "yes"' in refusal("certify", card, table)
    assert "tiers has no use for 9" in str(scmsweep.load_model(card))


def test_any_scores_once_if_some_condition_holds(tmp_path):
    start, end = CURB.index("# One point if either"), CURB.index('[[points]]\ncolumn = "age"')
    low = '{ column = "systolic", under = 90 }, { column = "diastolic", at_most = 60 }'
    text = f"{CURB[:start]}[[points]]\nany = [{low}]\npoints = 1\n{CURB[end:]}"
    card = scmsweep.load_model(saved(tmp_path / "card.toml", text.replace("[7]", "7")))
    again = scmsweep.load_model(saved(tmp_path / "again.toml", card.export("toml")))
    for model in (card, again):
        assert model.decision_function(pneumonia()).tolist() == curb(pneumonia()).tolist()


def test_a_cut_in_another_unit_is_told_and_a_code_is_no_value(tmp_path):
    text = CURB.replace("over = [7]", 'over = [0.5, 7, 19]\ncodes = { "99" = 0 }')
    card = saved(tmp_path / "card.toml", text.replace("[0, 1]", "[1, 0, 1, 2]", 1))
    rows = pneumonia().assign(urea=[1, 7, 12.5, 99] * 100)
    told = done("predict", card, saved(tmp_path / "table.csv", rows)).stderr
    assert 'cuts "urea" at 0.5, 19, but its values run from 1 to 12.5' in told
    assert told.count("The card cuts") == 1
    assert "cuts" not in done("predict", card, saved(tmp_path / "few.csv", rows[:5])).stderr


def random_items(rng, width):
    def condition():
        if (column := str(rng.choice(["glucose", "bmi", "smoker"]))) == "smoker":
            names = rng.choice(["", "daily", 'a "b"\\\x7f', "1", "NA"], 2, replace=False)
            asked = Condition(column=column, test="in", categories=tuple(names.tolist()))
        elif rng.random() < 0.2:
            asked = Condition(column=column, test="missing")
        else:
            cut = np.nextafter(whole := float(rng.integers(-1, 3)), whole - rng.integers(2))
            asked = Condition(column=column, test=">", cut=cut, if_missing=rng.random() < 0.5)
        return asked.negated() if rng.random() < 0.5 else asked

    for _ in range(rng.integers(7)):
        conditions = tuple(condition() for _ in range(rng.integers(1, 3)))
        conditions = exactly("bmi", 1) if rng.random() < 0.1 else conditions
        yield Item(conditions=conditions, points=tuple(rng.integers(-2, 3, width).tolist()))


@pytest.mark.parametrize(
    ("label", "codes"),
    [("outcome", (0, 1)), ("outcome", (1, 0)), ("grade", (0, 1, 2, 3)), ("grade", (3, 1))],
)
def test_any_table_of_points_goes_to_a_card_and_back(label, codes, tmp_path):
    rng = np.random.default_rng(codes)
    table = patients(60).assign(grade=list("abcd") * 15)
    run = run_without_ray(table, tmp_path / "run", POINTS | {"data.label": label})
    training = run._store.manifest.provenance
    numbers = rng.choice([np.nan, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3], (2, 500))
    names = pd.Categorical(rng.choice(["", "daily", 'a "b"\\\x7f', "1", "NA", "other"], 500))
    raw = as_raw_rows(pd.DataFrame({"glucose": numbers[0], "bmi": numbers[1], "smoker": names}))
    for _ in range(25):
        if len(codes) == 2:
            form = Tally(items=tuple(random_items(rng, 1)), cutoff=int(rng.integers(-1, 2)))
        else:
            form = ClassTallies(items=tuple(random_items(rng, 4)), start=(0, 1, 0, -1))
        fitted = Fitted(form, codes, len(training.classes.names))
        card = saved(tmp_path / "card.toml", as_toml(card_from(fitted, training, None)))
        again = scmsweep.load_model(card)._predictor.fitted
        np.testing.assert_array_equal(again.score(raw), fitted.score(raw))
        np.testing.assert_array_equal(again.predict(raw), fitted.predict(raw))


def test_a_card_keeps_how_its_columns_are_read_and_described(tmp_path):
    table = patients(300).assign(share=np.arange(300) % 50 + 0.5)
    table.loc[::7, "glucose"], table.loc[1::9, "bmi"] = -8, -999
    table["share"] = table.share.astype(str).str.replace(".", ",") + "%"
    table.to_csv(data := tmp_path / "data.csv", sep=";", decimal=",", index=False)
    known = {
        "data.missing": {"bmi": [-999]},
        "data.titles": {"glucose": "Fasting glucose"},
        "data.units": {"glucose": "mg/dL"},
        "data.ranges": {"glucose": [20, 200]},
        "data.ordered": {"smoker": ["never", "former", "daily"]},
        "points.codes": {"glucose": {"-8": "not fasting"}},
        "points.include": ["share", "smoker", "bmi", "glucose"],
        "points.v": 10,
    }
    model = run_without_ray(data, tmp_path / "run", POINTS | known).select("risk").model
    model.save(tmp_path / "model.json")
    card = saved(tmp_path / "card.toml", model.export("toml"))
    own, theirs = (
        done("predict", each, data, "--score") for each in (card, tmp_path / "model.json")
    )
    assert own.stdout == theirs.stdout
    assert "20 to 200 mg/dL" in own.stderr
    lines = scmsweep.load_model(card)._predictor.lines()
    assert lines == [line for line in model._predictor.lines() if "estimated" not in line]
    assert any("not fasting" in line for line in lines)


@pytest.mark.parametrize(
    "file", sorted((ROOT / "tests/formats/v2/models").glob("*-points-*")), ids=lambda f: f.stem
)
def test_released_models_go_to_a_card_and_back(file, tmp_path):
    data = file.parent.parent / ("genes.tsv" if "packed" in file.name else "patients.csv")
    card = saved(tmp_path / "card.toml", done("export", file, "--to", "toml").stdout)
    assert answer("predict", card, data, "--score") == answer("predict", file, data, "--score")


def test_only_a_table_of_points_is_a_card():
    model = ROOT / "tests/formats/v1/models/stumps.json"
    assert "only a table of points" in refusal("export", model, "--to", "toml")
