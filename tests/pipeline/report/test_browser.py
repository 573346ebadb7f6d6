"""The page as Chromium shows it."""

import base64
from xml.etree import ElementTree

import pytest
from sklearn.naive_bayes import GaussianNB

import scmsweep
from tests.pipeline.report.pages import cells, report, require_sound
from tests.support import patients, run_without_ray

SCRIPT, FORMULA = "<script>alert(1)</script>", "$x_{"


def test_run_page_needs_nothing_else_and_says_what_select_says(visit, reported_run, tmp_path):
    file = report(reported_run.path, tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=10)
    selection = reported_run.select("certificate")
    assert seen.page.inner_text(".lead") in str(selection.model).splitlines()
    assert (
        cells(seen.page, "#winners .marked")[0][1]
        == f"{selection.best['learner']}\N{NO-BREAK SPACE}*"
    )
    by = [row[0] for row in cells(seen.page, "#winners .opens")]
    assert by == ["certificate", "bound", "cv", ""]


def test_names_of_columns_and_classes_show_as_text(visit, tmp_path):
    data = patients().rename(columns={"glucose": SCRIPT, "bmi": FORMULA, "smoker": "a\u202eb" * 40})
    data["outcome"] = data["outcome"].map({"diabetic": "<img src=x>", "healthy": "{{ 7 * 7 }}"})
    settings = {"sweep.learners": ["ivm"], "sweep.folds": 0, "data.ranges": {SCRIPT: [0, 300]}}
    file = report(run_without_ray(data, tmp_path / "run", settings).path, tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=2)
    assert seen.page.locator("script").count() == 0
    for text in (SCRIPT, FORMULA, "<img src=x>", "{{ 7 * 7 }}", r"a\u202eb"):
        assert text in seen.page.inner_text("#model")
    assert SCRIPT in seen.page.text_content("#settings")


@pytest.mark.filterwarnings("error")
def test_comparison_page_has_its_tables_and_figures(visit, write_comparison, tmp_path):
    names = [SCRIPT, f"{FORMULA}$ 数据"]
    file = report(write_comparison(names), tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=3)
    assert "A/cv has the lowest mean test error, 10.00%" in seen.page.inner_text(".lead")
    assert cells(seen.page, "#errors tr")[:2] == [
        ["data set", "A/bound", "A/cv", "majority"],
        [names[0], "20.5 ± 0.6", "10.0 ± 0.0", "45.0 ± 0.0"],
    ]
    # By hand: 10.5 ± t(3) × √((1/4 + 100/100) × 1/3), and t(3) is 3.182.
    assert cells(seen.page, ".dataset:last-of-type details tbody tr")[0] == [
        *("A/bound", "A/cv", "+10.50%", "+8.45%", "+12.55%"),
        *("0", "0", "4"),
    ]
    seen.page.emulate_media(media="print")
    assert seen.page.get_by_text("+8.45%").last.is_visible()
    for name, image in zip(names, seen.page.locator("img").all()[1:], strict=True):
        svg = base64.b64decode(image.get_attribute("src").partition(",")[2])
        assert name in ElementTree.fromstring(svg).itertext()


def test_methods_that_tie_are_not_ranked(visit, write_comparison, tmp_path):
    lead = visit(report(write_comparison(), tmp_path)).page.inner_text("#verdict")
    assert "All 2 that have one tie, with a mean certificate of 40.00%." in lead
    assert lead.count("lowest") == 1


def test_learning_curves_show_a_users_selector_and_baseline(visit, tmp_path):
    def errors(table):
        return table["train_errors"] + 0.5

    comparison = scmsweep.compare(
        data={"ward": patients(200)},
        label="outcome",
        learners=["stumps"],
        selectors=[errors],
        baselines={"_bayes $": GaussianNB()},
        repeats=2,
        settings={
            "grid.v": 2,
            "sweep.folds": 0,
            "compare.train_rows": [40, 90],
            "compare.baselines": ["logistic-holdout"],
        },
        out=tmp_path / "out",
        cpus=1,
        quiet=True,
    )
    baselines = comparison.results.query("selector == 'baseline'")
    assert baselines["certificate"].notna().sum() == 2 * 2 * 2
    file = report(comparison.path, tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=4)
    assert seen.page.locator("#curve img").count() == 3
    line = scmsweep.figures(comparison)["curve-certificates-ward"].axes[0].lines[-2]
    means = baselines.query("learner == '_bayes $'").groupby("train_rows")["certificate"].mean()
    assert list(line.get_ydata()) == pytest.approx(list(means))
    assert list(line.get_xdata()) == pytest.approx([40, 90], rel=0.03)
