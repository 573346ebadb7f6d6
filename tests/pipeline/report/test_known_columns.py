"""The page and its form use the titles, units, orders, codes and ranges."""

import numpy as np
import pandas as pd
import pytest

from tests.pipeline.report.pages import model_page, require_sound
from tests.support import run_without_ray

pytestmark = pytest.mark.browser
SETTINGS = {
    "sweep.learners": "points",
    "sweep.folds": 0,
    "goal.risk": True,
    "data.titles": {"plt": "<b>Platelets</b>"},
    "data.units": {"plt": "10^9/L"},
    "data.ranges": {"plt": [1, 900]},
    "data.ordered": {"pain": ["mild", "bad", "awful"]},
    "points.codes": {"plt": {"-8": "clotted"}},
    "points.cuts": {"plt": {"at_least": 150}},
}


def test_a_value_outside_the_range_is_marked_and_a_code_lights_its_own_line(visit, tmp_path):
    rng = np.random.default_rng(0)
    plt, pain = rng.choice([-8, 100, 300], 900), rng.integers(0, 3, 900)
    died = pain - 2 + 3 * (plt == 100) + rng.logistic(size=900) > 0
    table = pd.DataFrame(
        {"plt": plt, "pain": np.array(["mild", "bad", "awful"])[pain], "outcome": died}
    )
    run = run_without_ray(table, tmp_path / "run", SETTINGS)
    seen = visit(file := model_page(run, tmp_path))
    page, heading = seen.page, "<b>Platelets</b> (10^9/L)"
    assert heading in page.locator("#model th.wide").all_text_contents()
    assert heading in page.locator("#case label span").all_text_contents()
    assert page.locator("option").all_text_contents()[1:4] == ["mild", "bad", "awful"]
    for keys, meant, line, outside in [
        ("150 10^9/L", 150, "150 or more", False),
        ("149.9", 149.9, "under 150", False),
        ("-8", -8, "code -8: clotted", False),
        ("150000", 900, "150 or more", True),
    ]:
        page.click("#clear")
        page.locator("[name=plt]").press_sequentially(keys)
        lit = page.locator("#model tbody", has_text=heading).locator(".holds td:not(.number)")
        assert lit.all_text_contents() == [line]
        total = run.select("risk").model.decision_function(table[:1].assign(plt=meant, pain=""))[0]
        assert page.text_content("#score") == f"Total: {total:g}".replace("-", "−")
        mark = page.text_content("[name=plt] + .fault")
        assert mark == "Outside 1 to 900 10^9/L. Check the unit." * outside
        assert ("outside its range" in page.text_content("#case-note")) == outside
    require_sound(seen, file)
