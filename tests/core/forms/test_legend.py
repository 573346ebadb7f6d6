"""A model is printed in the user's words, and the printed card is still the model."""

import itertools

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.basics.wording import ClassNames
from scmlearn.data.preprocessing import CategoricalFeature
from scmlearn.data.rows import RawRows
from scmlearn.fitted import Fitted
from scmlearn.forms import Rules, Tally, WeightedSum
from scmlearn.forms.card_lines import printed_factors
from scmlearn.forms.conditions import Condition, exactly
from scmlearn.forms.legend import NO_LEGEND, About, Legend
from scmlearn.forms.missing_points import missing_warnings
from scmlearn.forms.ranges import RangeCheck
from scmlearn.forms.rules import Fill
from scmlearn.forms.tally import Item
from scmlearn.forms.weighted_sum import Summand

CLASSES = ClassNames(("good", "bad"))
LEGEND = Legend(
    {
        "m": About(
            title="Since arrears", unit="months", codes={-8: "never", -9: ""}, range=(0, 99)
        ),
        "g": About(title="Grade", order=("low", "mid", "high", "top")),
        "x": About(unit="kg"),
    }
)


def over(column, cut, **more):
    return Condition(column=column, test=">", cut=cut, **more)


def among(column, *categories, test="in"):
    return Condition(column=column, test=test, categories=categories)


def card(*items):
    return Tally(items=[Item(conditions=each, points=(p,)) for p, *each in items], cutoff=3)


def printed(form, legend=LEGEND):
    return [" ".join(line.split()) for line in Fitted(form, (0, 1), 2).describe(CLASSES, legend)]


LOANS = card(
    (4, over("m", 12).negated()),
    (-5, *exactly("m", -8)),
    (2, among("g", "low", test="not in")),
    (3, among("g", "top")),
    (1, among("g", "other")),
    (1, over("x", 5), among("g", "top")),
)


def test_a_card_has_titles_a_line_for_each_code_and_categories_in_order():
    assert LOANS.size == 7
    assert printed(LOANS) == [
        "bad if the points for Grade, Since arrears (months) and x (kg) come to 4 or more, "
        "else good",
        "Add the points of each line that applies. A total of 4 or more means bad.",
        "Since arrears (months) 12 or less +4",
        "over 12 0",
        "code -9 +4",
        "code -8: never -1",
        "missing +4",
        "Grade low 0",
        "mid, high +2",
        "top +5",
        "other +3",
        "anything else, or (missing) +2",
        "if (x (kg) > 5)",
        "and (Grade is top) +1 otherwise 0",
        "A code scores its own line, and not that of the band in which it lies.",
    ]


@pytest.mark.parametrize(
    ("known", "last"),
    [
        (["a", "b", "c", "d"], "c, d, (missing), or anything else"),
        (["", "a", "b"], "anything else, or (missing)"),
        (list("abcdefghijklmnopq"), "anything else, or (missing)"),
    ],
)
def test_the_last_band_names_a_few_categories_that_training_saw(known, last):
    items = [Item(conditions=[among("g", name)], points=[p]) for name, p in [("a", 1), ("b", 2)]]
    (factor,) = printed_factors(items, Legend({}, [CategoricalFeature(name="g", categories=known)]))
    assert [band.words for band in factor.bands] == ["b", "a", last]


@pytest.mark.parametrize("legend", [LEGEND, NO_LEGEND])
def test_the_last_line_that_holds_in_each_part_adds_up_to_the_total(legend):
    cases = itertools.product([-9, -8.5, -8, -7, 12, 13, np.nan], range(-1, 6), [5, 6, np.nan])
    m, g, x = map(np.array, zip(*cases, strict=True))
    grades = Words(g, ("low", "mid", "high", "top", "other", "new"))
    rows, totals = RawRows.from_columns({"m": m, "g": grades, "x": x}), 0
    for factor in printed_factors(LOANS.items, legend):
        bands = factor.bands[::-1]
        totals += np.select([b.holds(rows) for b in bands], [b.points[0] for b in bands])
    assert totals.tolist() == LOANS.totals(rows).tolist()


def test_a_column_with_nothing_but_a_code_is_a_whole_card():
    lines = printed(card((5, *exactly("z", 0))), NO_LEGEND)
    assert lines[0] == "bad if z is 0, else good"
    assert lines[2:5] == ["z any number 0", "code 0 +5", "missing 0"]


def test_other_forms_use_the_headings_too():
    rules = Rules(conditions=[over("x", 5)], label=1, fills=[Fill(column="x", value=2)])
    assert printed(rules) == ["bad if x (kg) > 5, else good", "Count a missing x (kg) as 2."]
    total = WeightedSum(summands=[Summand(column="g", category="top", points=2)], threshold=1)
    assert "+2 if Grade is top" in printed(total)


def test_no_two_columns_share_a_heading_and_a_long_title_is_none():
    question = "In the past year, how often have you been short of breath?"
    titles = {"a": "Pulse", "b": "Pulse", "c": "d", "d": "", "q": question}
    legend = Legend({name: About(title=title) for name, title in titles.items()})
    assert list(map(legend.heading, titles)) == ["Pulse [a]", "Pulse [b]", "d [c]", "d", "q"]
    assert legend.long_titles() == {"q": question}


PRESENT = Condition(column="x", test="present")


@pytest.mark.parametrize(
    ("form", "named"),
    [
        (card((2, PRESENT), (1, over("x", 1))), "x (kg), by 2"),
        (
            card((2, over("x", 1)), (3, over("x", 2).negated()), (-3, PRESENT.negated())),
            "x (kg), by 2",
        ),
        (card((1, among("w", "", test="not in"))), "w, by 1"),
        (card((1, among("g", "low", "mid", "high", "top"))), "Grade, by 1"),
        (card((4, PRESENT, over("z", 1))), "x (kg), by 4"),
        (card((2, over("m", -1)), (-9, *exactly("m", -8))), "Since arrears (months), by 2"),
        (card((2, over("x", 1))), None),
        (card((2, PRESENT.negated())), None),
        (card((2, among("w", "icu"))), None),
        (card((2, over("x", 1)), (2, over("x", 1).negated(), over("z", 1))), None),
    ],
)
def test_a_missing_value_that_scores_below_every_measured_one_is_named(form, named):
    warnings = missing_warnings(form, LEGEND)
    assert [f"every measured one in {named} point" in each for each in warnings] == [True] * bool(
        named
    )


def test_a_range_holds_its_ends_and_spares_codes_and_missing_values():
    check = RangeCheck(Legend({"m": LEGEND["m"]}))
    assert not check.add(RawRows.from_columns({"m": np.array([0, 99, -8, -9, np.nan])})).notices()
    (notice,) = check.add(RawRows.from_columns({"m": np.array([360, -7, 5])})).notices()
    assert (
        '"m" is outside its declared range, 0 to 99 months, in 2 of 8 rows, such as 360' in notice
    )
