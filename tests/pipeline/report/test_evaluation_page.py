"""The page of `evaluate --out`, as Chromium shows and prints it."""

import re

import pandas as pd
import pytest
from scipy.integrate import trapezoid

import scmsweep
from tests.pipeline.report.pages import cells, require_sound
from tests.pipeline.validation.sources import QUICK, admissions
from tests.support import run_without_ray

SCRIPT = "<script>alert(1)</script>"


@pytest.mark.filterwarnings("ignore:These rows break")
def test_the_page_fetches_nothing_shows_the_figures_and_prints_whole(visit, tmp_path):
    run = run_without_ray(admissions(1000, 0), tmp_path / "run", QUICK | {"goal.risk": True})
    sites = [admissions(400, 1).assign(site="$x_{"), admissions(900, 2, 0).assign(site=SCRIPT)]
    frame, file = pd.concat(sites).rename(columns={"site": "<b>"}), tmp_path / "page.html"
    found = run.select("risk").model.evaluate(frame, slices="<b>", against_column="age", out=file)
    seen = visit(file)
    require_sound(seen, file, images=7)
    page = seen.page
    assert page.locator("script").count() == 0
    assert page.inner_text(".lead") == "These rows break the model's promise."
    titles = [image.get_attribute("alt") for image in page.locator("#curves img").all()]
    assert titles == ["ROC curve", "Calibration", "Decision curve"]
    assert cells(page, "#figures tbody tr")[0] == [
        "AUC",
        "{value:.3f}".format(**found.metrics["auc"]),
        "{low:.3f} to {high:.3f}".format(**found.metrics["auc"]),
        "DeLong, on the logit scale",
    ]
    assert [row[:2] for row in cells(page, ".slices tbody tr")] == [
        ["$x_{", "400"],
        [SCRIPT, "900"],
    ]
    assert f"where <b> is {SCRIPT}" in page.inner_text(".slices")

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # A4, less its margins
    cut = "[...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    assert page.evaluate(f"{cut}.length") == 0
    assert all(
        each.is_visible() for each in page.locator("section, img, section > div table").all()
    )
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 7

    roc = scmsweep.figures(found)["roc"].axes[0].lines[1]
    assert trapezoid(roc.get_ydata(), roc.get_xdata()) == pytest.approx(
        found.metrics["auc"]["value"]
    )
