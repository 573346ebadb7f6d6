"""A printed card has one reading, and no more lines or digits than it needs."""

import math

import pytest

from scmlearn.basics.wording import ClassNames
from scmlearn.data.preprocessing import NumericFeature, Preprocessing
from scmlearn.forms import BallRules, Tally
from scmlearn.forms.balls import Nearness
from scmlearn.forms.bands import factors
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import Item

MALE = Condition(column="Sex", test="not in", categories=["female"])
OLDER = Condition(column="Age", test=">", cut=13, if_missing=True)
SMOKES = Condition(column="smokes", test=">", cut=0)


def table(*items):
    card = Tally(items=[Item(conditions=each, points=[2]) for each in items], cutoff=1)
    return [" ".join(line.split()) for line in card.describe(ClassNames(("no", "yes")))[2:]]


def test_a_joined_line_has_brackets_and_says_what_other_rows_get():
    assert table([MALE, OLDER]) == [
        "if (Sex is not female)",
        "and (Age > 13 or missing) +2 otherwise 0",
    ]
    (factor,) = factors([Item(conditions=[MALE, OLDER], points=[2])])
    assert factor.line.words == "(Sex is not female) and (Age > 13 or missing)"


def test_a_cutoff_that_no_total_reaches_is_said_to_be_so():
    card = Tally(items=[Item(conditions=[SMOKES], points=[2])], cutoff=2)
    assert (
        card.describe(ClassNames(("no", "yes")))[-1]
        == "No total reaches 3, so the answer is always no."
    )


def test_a_yes_or_no_question_takes_one_line():
    assert table([SMOKES], [OLDER], [MALE]) == [
        "smokes over 0 +2",
        "Age over 13, or missing +2",
        "Sex anything but female +2",
    ]


def test_a_category_spelt_missing_differs_from_an_empty_cell_and_a_missing_number():
    word, empty = (Condition(column="x", test="in", categories=[c]) for c in ("missing", ""))
    number = Condition(column="x", test="missing")
    assert list(map(str, [word, empty, number])) == [
        'x is "missing"',
        "x is (missing)",
        "x is missing",
    ]


@pytest.mark.parametrize(
    ("cut", "over", "up_to"),
    [
        (math.nextafter(9.9, 0), "x >= 9.9", "x < 9.9"),
        (math.nextafter(0, -1), "x >= 0", "x < 0"),
        (9.9, "x > 9.9", "x <= 9.9"),
        (math.nextafter(9.9, 10), "x > 9.900000000000002", "x <= 9.900000000000002"),
    ],
)
def test_a_cut_is_written_in_the_shorter_of_its_two_exact_ways(cut, over, up_to):
    assert [str(Condition(column="x", test=test, cut=cut)) for test in (">", "<=")] == [over, up_to]


def test_a_balls_unit_is_written_as_the_subtraction_that_gave_it():
    scaling = Preprocessing(features=[NumericFeature(name="x", low=0.3, span=10.2 - 0.3, fill=1)])
    ball = Nearness(row=0, center=[1.0], radius=1, closed=True, inside=True)
    form = BallRules(balls=[ball], label=1, metric="l2", scaling=scaling)
    assert repr(10.2 - 0.3) == "9.899999999999999"
    assert form.table()[1] == ("x", "0.3", "10.2 - 0.3", "1", "1")
