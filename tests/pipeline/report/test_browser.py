"""The page as Chromium shows it."""

import base64
from xml.etree import ElementTree

import pytest
from sklearn.naive_bayes import GaussianNB

import scmsweep
from tests.support import cli, patients, run_without_ray

SCRIPT, FORMULA = "<script>alert(1)</script>", "$x_{"


def report(folder, tmp_path):
    file = tmp_path / "page.html"
    assert cli("report", folder, "--out", file).exit_code == 0
    return file


def require_sound(seen, file, images):
    assert seen.requests == [file.as_uri()]
    assert seen.complaints == []
    drawn = seen.page.evaluate("[...document.images].map(i => i.naturalWidth > 0 && i.alt != '')")
    assert drawn == [True] * images
    assert seen.page.locator("script").count() == 0
    for width in (1280, 340):
        seen.page.set_viewport_size({"width": width, "height": 800})
        assert seen.page.evaluate("document.documentElement.scrollWidth") <= width


def cells(page, selector):
    return [row.locator("th, td").all_text_contents() for row in page.locator(selector).all()]


def test_run_page_needs_nothing_else_and_says_what_select_says(visit, reported_run, tmp_path):
    file = report(reported_run.path, tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=10)
    lines = str(reported_run.select().model).splitlines()
    assert seen.page.inner_text(".rule") == lines[0]
    assert seen.page.inner_text(".lead") == lines[-1]
    assert [row[0] for row in cells(seen.page, "#winners .opens")] == [
        "scm2",
        "ivm",
        "stumps",
        "majority",
    ]


def test_confusion_counts_are_the_models_own_answers(visit, tmp_path):
    test = patients(90, seed=1)
    settings = {"sweep.learners": ["stumps"], "sweep.folds": 0, "data.positive": "diabetic"}
    run = run_without_ray(patients(), tmp_path / "run", settings, test=test)
    said, names = run.select().model.predict(test), ["diabetic", "healthy"]
    page = visit(report(run.path, tmp_path)).page
    assert cells(page, ".confusion:last-child tr") == [
        ["Test rows", "says diabetic", "says healthy"],
        *(
            [f"is {truth}", *(str(((test.outcome == truth) & (said == n)).sum()) for n in names)]
            for truth in names
        ),
    ]


def test_names_of_columns_and_classes_show_as_text(visit, tmp_path):
    data = patients().rename(columns={"glucose": SCRIPT, "bmi": FORMULA, "smoker": "a\u202eb" * 40})
    data["outcome"] = data["outcome"].map({"diabetic": "<img src=x>", "healthy": "{{ 7 * 7 }}"})
    settings = {"sweep.learners": ["ivm"], "sweep.folds": 0, "data.ranges": {SCRIPT: [0, 300]}}
    file = report(run_without_ray(data, tmp_path / "run", settings).path, tmp_path)
    seen = visit(file)
    require_sound(seen, file, images=2)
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
        ["", "(all)", *names],
        ["A/bound", *["20.50%"] * 3],
    ]
    # By hand: 10.5 ± t(3) × √((1/4 + 100/100) × 1/3), and t(3) is 3.182.
    assert cells(seen.page, ".dataset:last-of-type details tbody tr")[0] == [
        *("A/bound", "A/cv", "+10.50%", "+8.45%", "+12.55%"),
        *("0", "0", "4"),
    ]
    for name, image in zip(names, seen.page.locator("img").all()[1:], strict=True):
        svg = base64.b64decode(image.get_attribute("src").partition(",")[2])
        assert name in ElementTree.fromstring(svg).itertext()


def test_methods_that_tie_are_not_ranked(visit, write_comparison, tmp_path):
    lead = visit(report(write_comparison(), tmp_path)).page.inner_text(".lead")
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
    require_sound(seen, file, images=3)
    assert seen.page.locator("#curve img").count() == 2
    line = scmsweep.figures(comparison)["curve-certificates-ward"].axes[0].lines[-2]
    means = baselines.query("learner == '_bayes $'").groupby("train_rows")["certificate"].mean()
    assert list(line.get_ydata()) == pytest.approx(list(means))
    assert list(line.get_xdata()) == pytest.approx([40, 90], rel=0.03)
