"""The page leaves no doubt to someone who applies it by hand, on a phone or on paper."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.pipeline.report.pages import model_page
from tests.support import patients, run_without_ray

PHONE, A4 = 340, 673  # in pixels, the second within its margins
LONG = "a_long_name_from_a_questionnaire_that_somebody_exported_with_the_whole_question_in_it_"
# Every element of the model's sections that scrolls, or that ends beyond the page.
HIDDEN = """[...document.querySelectorAll(":is(#model, #confusion, #rates) *")]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 1
        || e.matches(".scroll") && e.scrollWidth > e.clientWidth + 1)
    .map(e => e.outerHTML.slice(0, 80))"""
# The left edge of each of these texts, within the first element that matches.
PLACES = """([selector, ...texts]) => texts.map(text => {
    const nodes = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
    while (!nodes.nextNode().data.includes(text));
    const range = new Range(), at = nodes.currentNode.data.indexOf(text);
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + text.length);
    return range.getBoundingClientRect().left;
})"""


def page_of(table, folder, learner, settings=None, *flags):
    given = {"sweep.learners": learner, "sweep.folds": 0, "sweep.halves": 1} | (settings or {})
    return model_page(run_without_ray(table, folder / "run", given), folder, *flags)


def long_names(classes, rows=700):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 3)) * np.pi
    code = np.digitize(x[:, 0] + np.abs(x[:, 1]), np.linspace(-2, 7, classes + 1)[1:-1])
    table = pd.DataFrame(x, columns=[f"{LONG}col{i}" for i in range(3)])
    return table.assign(outcome=[f"{LONG}cls{each}" for each in code])


@pytest.mark.parametrize(("learner", "classes"), [("points", 7), ("tree", 7), ("scm2", 2)])
def test_long_names_and_many_classes_hide_nothing(visit, tmp_path, learner, classes):
    table = long_names(classes, 200 if learner == "scm2" else 700)
    page = visit(page_of(table, tmp_path, learner, {"tree.v": 30})).page
    for media, width in [("screen", PHONE), ("print", A4)]:
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(HIDDEN) == []


def test_a_name_that_reads_from_right_to_left_stays_before_its_cut(visit, tmp_path):
    age = np.arange(200) % 40
    table = pd.DataFrame({"גיל": age, "outcome": age > 13})
    page = visit(page_of(table, tmp_path, "tree")).page
    name, number = page.evaluate(PLACES, [".question", "גיל", "13"])
    assert name < number


def test_a_category_spelt_missing_is_told_from_an_empty_cell(visit, tmp_path):
    status = np.resize(["missing", "found", None, "lost"], 300)
    table = pd.DataFrame({"status": status, "outcome": status == "missing"})
    page = visit(page_of(table, tmp_path, "points")).page
    assert '(missing) is an empty cell, and "missing" is a cell' in page.inner_text("#model")
    for choice, answer in [('"missing"', "True"), ("(missing)", "False")]:
        page.select_option("[name=status]", label=choice)
        assert page.inner_text("#answer") == answer


def test_the_first_printed_sheet_has_no_greek_and_a_useless_goal_is_shaded(visit, tmp_path):
    noise = patients(300).assign(outcome=["a", "b", "b"] * 100)
    goal = {"goal.min_sensitivity": 0.8, "data.positive": "a"}
    page = visit(page_of(noise, tmp_path, "points", goal)).page
    assert "no better than chance" in page.inner_text(".uncertified .lead")
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.querySelector('.front')).breakAfter") == "page"
    assert not {"δ", "δ.", "(δ", "nats"} & set(page.inner_text(".front").split())
    assert "δ" in page.inner_text("#assumptions")


def test_a_line_that_excludes_a_category_says_where_an_empty_cell_goes(tmp_path):
    ward = np.resize(["east", "east", "east", "west", "north", None], 300)
    table = pd.DataFrame({"ward": ward, "outcome": ward != "east"})
    page = page_of(table, tmp_path, "points").read_text("utf-8")
    assert "anything but east" in page
    assert "An empty cell meets “anything but”" in page


def test_the_promise_names_a_class_that_is_mostly_missed_and_keeps_class_bounds_apart(tmp_path):
    table = patients(300)
    table["outcome"] = np.where(table.index < 30, "urgent", "routine")
    run = run_without_ray(table, tmp_path / "run", {"sweep.learners": "tree", "sweep.folds": 0})
    page = model_page(run, tmp_path, "--by", "certificate").read_text("utf-8")
    assert re.findall(r"It misses most cases of (\w+)", page) == ["urgent"]
    assert "any promise of the run" in page
    page = model_page(run, tmp_path, "--by", "balanced").read_text("utf-8")
    assert "hold together, but not together with a certificate" in page
    assert "any promise of the run" not in page
