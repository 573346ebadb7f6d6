"""A risk score's page has its claims' figures, and its form gives `predict`'s tier and risk."""

import io
import re

import pandas as pd
import pytest

from tests.pipeline.report.pages import cells, model_page, require_sound
from tests.support import cli, patients, run_without_ray


def share(text):
    return float(text.rstrip("%")) / 100


def test_the_tiers_the_cutoffs_and_the_form(visit, tmp_path):
    settings = {"sweep.learners": "points", "sweep.folds": 0, "goal.risk": True}
    run = run_without_ray(patients(900), tmp_path / "run", settings)
    file, winner = model_page(run, tmp_path), run.select("risk").best
    seen = visit(file)
    page = seen.page
    assert "AUC is at least" in page.inner_text(".lead")
    assert page.locator("#model .points tbody").count() >= 2
    for line, tier in zip(cells(page, ".tiers tbody tr"), winner["tiers"], strict=True):
        low, high = map(share, line[2].split(" to "))
        assert (
            tier["low"] - 0.001 < low <= tier["low"] <= tier["high"] <= high < tier["high"] + 0.001
        )
    at = next(each for each in winner["cutoffs"] if each["cutoff"] == winner["cutoff"])
    found, right = map(share, re.findall(r"least ([\d.]+%) of", page.inner_text("#verdict")))
    assert 0 <= at["sensitivity"] - found < 0.001
    assert 0 <= at["ppv"] - right < 0.001
    assert "sensitivity at least" in page.inner_text(".cutoffs thead").lower()
    for line, at in zip(cells(page, ".cutoffs tbody tr"), winner["cutoffs"], strict=True):
        assert line[0].removesuffix(" *") == str(at["cutoff"]).replace("-", "−")
        assert at["sensitivity"] - 0.001 < share(line[2]) <= at["sensitivity"]

    cases = patients(12, seed=1).dropna()
    cases.to_csv(tmp_path / "cases.csv", index=False)
    said = cli("predict", run.path, tmp_path / "cases.csv", "--score", "--tier", "--proba").stdout
    expected = pd.read_csv(io.StringIO(said))
    assert expected["tier"].nunique() > 1
    for case, answer in zip(cases.to_dict("records"), expected.itertuples(), strict=True):
        for name in ("glucose", "bmi"):
            page.fill(f"[name={name}]", str(case[name]))
        page.select_option("[name=smoker]", case["smoker"])
        assert page.inner_text("#score") == f"Total: {answer.score:g}".replace("-", "−")
        assert page.inner_text("#risk").startswith(f"Tier {answer.tier},")
        assert page.inner_text(".tiers .holds th") == str(answer.tier)
        estimate = re.search(r"not certified, is \D*([\d.]+%)", page.inner_text("#risk"))[1]
        assert share(estimate) == pytest.approx(answer.probability, abs=0.01)
    require_sound(seen, file)

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 673, "height": 800})
    points, promise = (page.locator(each).bounding_box() for each in (".points", "#verdict"))
    assert promise["x"] >= points["x"] + points["width"]  # so a long card leaves room for it
