import json

import numpy as np
import pandas as pd
import pytest

from scmlearn.data.rows import RawRows, category_code
from scmsweep.models.shares import Categories
from tests.core.measures import by_hand
from tests.pipeline.models.model_files import edited_file
from tests.pipeline.validation.sources import admissions

TRAINED, NEW = admissions(1500, 0), admissions(800, 1).drop(columns="outcome")


def test_each_index_agrees_with_one_from_the_rows(risk_file, command):
    older = NEW.assign(age=NEW.age + 5 * (NEW.noise < 0.5))
    found = command("monitor", older, "--json")
    shares = json.loads(risk_file.read_text())["seen"]["shares"]["columns"]
    assert set(found["psi"]) == set(shares) == {"age", "marker", "ward"}
    for name in ("age", "marker"):
        bands = (np.digitize(t[name], shares[name]["cuts"], right=True) for t in (TRAINED, older))
        assert found["psi"][name] == pytest.approx(by_hand.psi(*bands))
    assert found["psi"]["ward"] == pytest.approx(by_hand.psi(TRAINED.ward, older.ward))
    tiers = (pd.DataFrame(command("predict", t, "--tier", "--json")).tier for t in (TRAINED, older))
    assert found["score_psi"] == pytest.approx(by_hand.psi(*tiers))


@pytest.mark.parametrize(
    ("column", "values"), [("age", NEW.age / 100), ("marker", 9999), ("ward", "icu")]
)
def test_a_changed_unit_or_code_is_named_by_monitor_and_by_predict(column, values, command):
    changed = NEW.assign(**{column: values})
    found = command("monitor", changed, "--json")
    assert (found["shifted"], found["score_shifted"]) == ([column], True)
    assert f'"{column}" has shifted far' in command("predict", changed).stderr


def test_a_shift_must_be_beyond_chance_and_enough_to_matter(risk, command):
    assert command("predict", NEW).stderr == command("predict", NEW[:5]).stderr == ""
    assert "Nothing has shifted.\n" in str(risk.monitor(NEW))
    few = risk.monitor(NEW[:25])
    assert (few.shifted, max(few.psi.values()) > 0.25) == ([], True)
    assert "too few to be sure" in str(few)
    many = admissions(30_000, 2)
    slight = risk.monitor(many.assign(marker=many.marker + 0.2))
    assert (slight.shifted, slight.psi["marker"] > 0.03) == ([], True)


def test_the_month_in_which_a_column_broke_is_named(risk):
    months = np.repeat(pd.date_range("2024-01-01", periods=16, freq="MS"), 50)
    frame = NEW.assign(day=months, age=NEW.age.where(months < "2025-04-01", 0))
    found = risk.monitor(frame, slices=["day", "marker"])
    assert {s["value"]: s["shifted"] for s in found.slices if s["shifted"]} == {"2025-04": ["age"]}


def test_a_model_file_names_no_rare_category():
    names = ["common"] * 50 + ["rare"] * 9
    codes = np.array([[category_code(name)] for name in names])
    rows = RawRows(("who",), (True,), codes, {category_code(name): name for name in names})
    bands = Categories.of(rows, "who")
    assert (bands.categories, bands.rows) == (("common",), (50, 9))


DAMAGE = {
    "no rows": lambda seen: seen.update(rows=0),
    "another column": lambda seen: seen["missing"].update(nosuch=1),
    "no categories": lambda seen: seen["categories"].clear(),
    "no hexadecimal": lambda seen: seen["categories"].update(ward="xyz"),
    "no marks": lambda seen: seen["sketches"][0].update(marks="?"),
    "a bucket less": lambda seen: seen["sketches"][0]["buckets"].pop(),
    "a column less": lambda seen: seen["shares"]["columns"].pop("age"),
    "a band less": lambda seen: seen["shares"]["score"]["rows"].pop(),
    "falling cuts": lambda seen: seen["shares"]["columns"]["age"]["cuts"].reverse(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_of_training_is_refused(damage, risk_file, command, tmp_path):
    document = json.loads(risk_file.read_text())
    DAMAGE[damage](document["seen"])
    result = command("predict", NEW, model=edited_file(document, tmp_path))
    assert result.exit_code == 2
    assert "is not a whole model file" in result.stderr
