"""A tree's printed lines, followed as a person would, give its predictions."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from scmlearn import SmallTree
from scmlearn.basics.wording import ClassNames
from scmlearn.forms.conditions import Condition
from scmlearn.learners.tree.classifier import DecisionTree, joined, leaf_of


def answer(question, row):
    if match := re.fullmatch(r"(\w+) > (\S+)( or missing)?", question):
        value = row[match[1]]
        return bool(match[3]) if pd.isna(value) else Fraction(repr(value)) > Fraction(match[2])
    column, listed = re.fullmatch(r"(\w+) is (?:one of \{)?(.*?)\}?", question).groups()
    names = listed.replace("(missing)", "missing").split(", ")
    return ("missing" if pd.isna(row[column]) else row[column]) in names


def by_hand(lines, row):
    """Start at the second line, and go each time to the answer that is indented under it."""
    place, indent = 1, "  "
    while (text := re.sub(r"^ *(yes: |no: )?", "", lines[place])).endswith("?"):
        indent += "  "
        start = indent + ("yes: " if answer(text[:-1], row) else "no: ")
        place = next(i for i in range(place + 1, len(lines)) if lines[i].startswith(start))
    return text.split()[1]


@pytest.mark.parametrize("select", ["certificate", "bound"])
@pytest.mark.parametrize("unit", [1e-12, 1, 1e16])
def test_the_printed_tree_predicts_as_the_model_does(unit, select):
    rng = np.random.default_rng(0)
    dose, age = rng.normal(size=900) * unit, rng.integers(20, 80, 900).astype(float)
    ward = rng.choice(["north", "south", "east", "west", None], 900)
    dose[rng.random(900) < 0.15], age[rng.random(900) < 0.15] = np.nan, np.nan
    by_age = np.where(np.isnan(age), "unsure", np.where(age > 61, "old", "young"))
    by_dose = np.where(dose < 0.37 * unit, "low", "high")
    y = np.where(np.isin(ward, ["east", None]), by_age, by_dose)
    X = pd.DataFrame({"dose": dose, "age": age, "ward": ward})
    model = SmallTree(select=select, halves=int(select != "bound")).fit(X, y)
    assert model.score(X, y) > 0.97

    lines = str(model).splitlines()
    cuts = [float(cut) for cut in re.findall(r"> ([-+.\de]+)", "\n".join(lines))]
    beside = [np.nextafter(cut, way) for cut in cuts for way in (-np.inf, np.inf)]
    numbers = [*cuts, *beside, np.nan, -1e30, 1e30]
    rows = pd.MultiIndex.from_product(
        [numbers, numbers, ["north", "east", None, "unheard"]], names=X.columns
    ).to_frame(index=False)
    assert [by_hand(lines, row) for row in rows.to_dict("records")] == model.predict(rows).tolist()


def leaf(*counts):
    return leaf_of(np.array(counts))


def test_leaves_show_their_rows_and_errors_and_alike_ones_are_joined():
    old = Condition(column="age", test=">", cut=60, if_missing=True)
    ward = Condition(column="ward", test="in", categories=("a", "b"))
    root = joined(old, joined(ward, leaf(1, 9), leaf(5, 2)), joined(ward, leaf(30, 0), leaf(2, 2)))
    assert DecisionTree(root=root).form(None).describe(ClassNames(("well", "sick"))) == [
        "a tree of 2 questions about age and ward",
        "  age > 60 or missing?",
        "    yes: ward is one of {a, b}?",
        "      yes: say sick (10 rows, 1 error)",
        "      no: say well (7 rows, 2 errors)",
        "    no: say well (34 rows, 2 errors)",
        "A missing number answers no, unless the question asks for it.",
        "A new category, or any other that a question does not name, answers no.",
    ]


def test_one_question_is_headed_by_a_plain_rule():
    old = Condition(column="age", test=">", cut=60)
    two = DecisionTree(root=joined(old, leaf(3, 0), leaf(0, 3)))
    heading = two.form(None).describe(ClassNames(("well", "sick")))[0]
    assert heading == "sick if age <= 60 or missing, else well"
    three = DecisionTree(root=joined(old, leaf(3, 0, 0), leaf(0, 0, 3)))
    assert (
        three.form(None).describe(ClassNames(("oak", "elm", "ash")))[0]
        == "oak if age > 60, else ash"
    )
