"""Real keys, typed into the page's form, give `predict`'s answer or a marked field."""

import shutil

import numpy as np
import pandas as pd
import pytest

from tests.pipeline.report.firefox import firefox_tab
from tests.pipeline.report.pages import model_page
from tests.support import run_without_ray

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:.* is missing in ")]
MARKED = "marked"
# What is typed, and the number that it stands for in English and in German.
TYPED = {
    "45.5": (45.5, 45.5),
    "45,5": (45.5, 45.5),
    " 455 ": (455, 455),
    "-7": (-7, -7),
    "1e2": (100, 100),
    "1.234": (1.234, MARKED),
    "1,234": (MARKED, 1.234),
    "0,125": (0.125, 0.125),
    "-99": (np.nan, np.nan),
    **dict.fromkeys(["<3", "1 000", "1.234,5", "4-5", "1e", "12 mg", "0x1f"], (MARKED, MARKED)),
}
FIELD = "[name=dataset]"
READ = f"""[
    navigator.language,
    document.querySelector("{FIELD}").matches(":invalid"),
    ...["answer", "score"].map(id => document.getElementById(id).textContent),
]"""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """Its column is named like a property of a form, and its total tells 45.5 from 455 and 1234."""
    folder, rng = tmp_path_factory.mktemp("typing"), np.random.default_rng(0)
    x = rng.choice([1, 40, 50, 400, 500, 1300], 1200)
    ill = rng.random(1200) < np.where(x > 1000, 0.02, np.where(x > 100, 0.98, 0.1))
    table = pd.DataFrame({"dataset": x, "outcome": np.where(ill, "ill", "well")})
    settings = {"sweep.learners": "points", "sweep.folds": 0, "data.missing": ["-99"]}
    run = run_without_ray(table, folder / "run", settings)
    return run.select("certificate").model, model_page(run, folder)


def require_predicts_answers(model, locale, type_and_read):
    answers = set()
    for keys, meanings in TYPED.items():
        meant = meanings[locale == "de-DE"]
        if meant == MARKED:
            assert type_and_read(keys) == [locale, True, "?", ""], keys
            continue
        case = pd.DataFrame({"dataset": [meant]})
        total = f"Total: {model.decision_function(case)[0]:g}".replace("-", "−")
        assert type_and_read(keys) == [locale, False, model.predict(case)[0], total], keys
        answers.add(model.predict(case)[0])
    assert answers == {"ill", "well"}


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
def test_in_chromium(visit, card, locale):
    def type_and_read(keys):
        page.click("#clear")
        page.locator(FIELD).press_sequentially(keys)
        return page.evaluate(READ)

    model, file = card
    page = visit(file, locale=locale).page
    require_predicts_answers(model, locale, type_and_read)


def test_in_firefox(card, tmp_path):
    def type_and_read(keys):
        tab.evaluate("document.getElementById('clear').click()")
        tab.evaluate(f"document.querySelector('{FIELD}').focus()")
        tab.type(keys)
        return tab.evaluate(READ)

    program = next(filter(None, map(shutil.which, ["firefox", "firefox-esr"])), None)
    if program is None:
        pytest.skip("there is no firefox on PATH")
    model, file = card
    with firefox_tab(program, tmp_path) as tab:
        for locale in ("en-US", "de-DE"):
            tab.open(file, locale)
            require_predicts_answers(model, locale, type_and_read)
