"""Certifying a card on fresh rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import scmsweep
from tests.pipeline.cards.clinic import CURB, answer, curb, done, pneumonia, refusal, saved
from tests.support import cli, run_without_ray


def upper(n, k, level):
    return pytest.approx(beta.isf(level, k + 1, n - k))


@pytest.mark.parametrize("has_tiers", [True, False])
def test_the_claims_divide_all_of_delta_on_the_cards_own_tiers_and_cutoffs(has_tiers, tmp_path):
    text = CURB if has_tiers else CURB.replace("tiers = [2, 3]\ncutoffs = [1, 2, 3]", "")
    card, model = saved(tmp_path / "card.toml", text), tmp_path / "model.json"
    table = saved(tmp_path / "table.csv", rows := pneumonia())
    found = answer("certify", card, table, "--model", model)
    died, flagged, part = rows.died == "yes", curb(rows) >= 3, 0.05 / (5 if has_tiers else 4)
    assert found["certificate"] == upper(400, (died != flagged).sum(), part)
    cutoffs = [1, 2, 3] if has_tiers else [3]
    assert [each["cutoff"] for each in found["cutoffs"]] == cutoffs
    missed = upper(died.sum(), (died & ~flagged).sum(), part / (4 * len(cutoffs)))
    assert 1 - found["cutoffs"][-1]["sensitivity"] == missed
    if has_tiers:
        assert found["tiers"][2]["high"] == upper(flagged.sum(), died[flagged].sum(), part / 6)
    else:
        assert found["tiers"] is None
    assert answer("verify", model, table)["certificate"] == found["certificate"]
    assert cli("verify", model, saved(tmp_path / "other.csv", rows[1:])).exit_code == 1
    assert cli("verify", card, table).exit_code == 1
    done("report", model, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "AUC is at least" in page
    assert "Sensitivity" in page


def test_rows_that_made_the_card_are_refused(tmp_path):
    settings = {"sweep.learners": "points", "sweep.folds": 0, "sweep.halves": 1, "points.v": 4}
    rows, fresh = pneumonia(), pneumonia(seed=1)
    run = run_without_ray(rows, tmp_path / "run", settings | {"data.label": "died"})
    model = run.select("risk").model
    card = saved(tmp_path / "card.toml", model.export("toml"))
    used = [*model._predictor.columns, "died"]
    for old in (rows, rows.sample(150, random_state=0), pd.concat([fresh, rows]), rows[used]):
        assert "trained or certified on" in refusal("certify", card, saved(tmp_path / "t.csv", old))
    certified = scmsweep.certify(card, fresh)
    assert certified.certificate < 0.5
    assert certified.evaluate(pneumonia(seed=2)).test_bound is not None
    with pytest.warns(UserWarning, match="had a part in making"):
        assert certified.evaluate(rows).test_bound is None
    again = saved(tmp_path / "again.toml", certified.export("toml"))
    for old in (rows, fresh):
        with pytest.raises(scmsweep.InputError, match="trained or certified on"):
            scmsweep.certify(again, old)


def test_groups_and_missing_codes_go_into_the_model(tmp_path):
    rows = pneumonia().assign(patient_id=np.arange(400) // 4).fillna(-1)
    card, table = saved(tmp_path / "card.toml", CURB), saved(tmp_path / "table.csv", rows)
    assert "patient_id" in done("certify", card, table).stdout  # which repeats
    settings = "--set", "data.group=patient_id", "--set", "data.missing=[-1]"
    model = tmp_path / "model.json"
    assert answer("certify", card, table, *settings, "--model", model)["valid_rows"] == 100
    assert "one random row" in answer("verify", model, table)["promise"]
    assert scmsweep.load_model(model).decision_function(table).tolist() == list(curb(pneumonia()))
    assert "data.drop does not apply" in refusal("certify", card, table, "--set", "data.drop=age")


def test_more_classes_get_a_bound_on_the_error(tmp_path):
    text = """label = "stage"
        classes = ["young", "old", "middle"]
        start = [1, 0, 0]
        [[points]]
        column = "age"
        at_least = [55, 70]
        points = [[0, 0, 0], [0, 0, 2], [0, 2, 0]]"""
    rows = pneumonia()
    rows["stage"] = np.select([rows.age < 55, rows.age < 70], ["young", "middle"], "old")
    rows.loc[:4, "stage"] = "unheard of"
    with pytest.warns(UserWarning, match="5 rows with none"):
        model = scmsweep.certify(saved(tmp_path / "card.toml", text), rows)
    assert model.certificate == upper(400, 5, 0.05)
    model.save(tmp_path / "model.json")
    done("verify", tmp_path / "model.json", saved(tmp_path / "table.csv", rows))
    done("report", tmp_path / "model.json", "--out", tmp_path / "page.html")


def test_a_cutoff_that_no_total_reaches_is_refused_before_any_result(tmp_path):
    card = saved(tmp_path / "card.toml", CURB.replace("cutoff = 3", "cutoff = 30"))
    with pytest.raises(scmsweep.InputError, match="No total reaches 30"):
        scmsweep.certify(card, pneumonia())
    assert "No total reaches 30" in str(scmsweep.certify(card, pneumonia(), anyway=True))


def test_a_positive_label_that_no_row_has_is_refused(tmp_path):
    card = saved(tmp_path / "card.toml", CURB.replace('"yes"\nnegative = "no"', '"dead"'))
    assert "no row has" in refusal("certify", card, saved(tmp_path / "table.csv", pneumonia()))
