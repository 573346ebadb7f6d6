"""What is printed predicts what training's own arithmetic does, on rows that it never saw too."""

import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scmlearn.basics.arrays import Words
from scmlearn.basics.wording import ClassNames
from scmlearn.data.distances import distances
from scmlearn.data.rows import RawRows, category_code, coded
from scmlearn.forms.true_cut import last_float
from scmlearn.learners.scorecard.card import Card, Term
from tests.core.forms.by_hand import NUMBER, by_hand
from tests.core.problems import learner, paths, problem, winner

NAMES = ClassNames(("well", "ill"))
GRID = {"p": 1, "v": 3, "l_star": 4, "radius_steps": 2}
WARDS = ("east", "west", "never seen")
scales = st.builds(lambda m, e: m * 10.0**e, st.floats(1, 9.9), st.integers(-12, 16))


def clinic(seed, unit, offset):
    rng = np.random.default_rng(seed)
    x, z = rng.integers(0, 12, (2, 80)) / 7
    ward = rng.integers(-1, 2, 80)
    y = x - z + (ward == 1) / 2 + rng.normal(0, 0.1, 80) > 0.2
    x[rng.random(80) < 0.1] = np.nan
    return {"x": (x + offset) * unit, "z": z, "ward": Words(ward, WARDS)}, y


def beside(value):
    return [value, math.nextafter(value, -math.inf), math.nextafter(value, math.inf)]


def table_of(xs, zs):
    x, z, ward = np.transpose(list(itertools.product([*xs, np.nan], zs, [-1, 0, 1, 2])))
    return RawRows.from_columns({"x": x, "z": z, "ward": Words(ward.astype(int), WARDS)})


def assert_prints_and_predicts(classifier, preprocessing, rows, expected):
    form = classifier.form(preprocessing)
    lines, expected = form.describe(NAMES), np.asarray(expected, int).tolist()
    assert form.predict(rows).tolist() == expected
    read = [by_hand(lines, rows.record(row)) for row in range(len(rows))]
    assert read == [NAMES.of(code) for code in expected]


def covers_of(name, columns, y, **grid):
    trainer = learner(name, **GRID, **grid)
    prepared = problem(trainer, columns, y, scaling="reference")
    sample = prepared.sample()
    return sample, [trainer.decode(path, sample) for path in paths(trainer, prepared)]


def printed_cuts(classifier, preprocessing, column):
    headline = classifier.form(preprocessing).describe(NAMES)[0]
    return [
        v for cut in re.findall(rf"{column} \S+ ({NUMBER})", headline) for v in beside(float(cut))
    ]


@given(st.floats(allow_nan=False, min_value=-1e308, max_value=1e308))
def test_the_last_float_below_a_cut_is_found_exactly(cut):
    assert last_float(lambda x: x <= cut) == cut


@settings(max_examples=15)
@given(st.integers(0, 99), scales, st.sampled_from([0, -1, 1e3, -1e14]))
def test_stumps(seed, unit, offset):
    sample, covers = covers_of("stumps", *clinic(seed, unit, offset))
    preprocessing = sample.preprocessing
    for cover in covers:
        xs, zs = (printed_cuts(cover, preprocessing, name) for name in "xz")
        rows = table_of([*xs, 0, -1e99, 1e99], [*zs, 0])
        x, covered = preprocessing.scaled(rows), False
        for rule in cover.rules:
            values = x[:, preprocessing.names.index(rule.column)]
            if rule.category is None:
                passes = values <= rule.numerator / 2 ** (rule.bits + 1)
            else:
                passes = values == category_code(rule.category)
            covered |= passes == (rule.test in ("<=", "is"))
        assert_prints_and_predicts(cover, preprocessing, rows, covered == cover.label)


@pytest.mark.parametrize("name", ["scm1", "scm2"])
@settings(max_examples=8)
@given(st.integers(0, 99), scales, st.sampled_from(["l2", "l1", "linf"]))
def test_balls(name, seed, unit, metric):
    """On a grid, many rows lie at exactly a border row's distance, or a rounding error from it."""
    sample, covers = covers_of(name, *clinic(seed, unit, 3), metric=metric)
    preprocessing, rows = sample.preprocessing, sample.raw
    x_scale = preprocessing.features[0]
    for cover in covers[-2:]:
        for ball in cover.rules:
            at = next(stored.values for stored in cover.compression if stored.row == ball.center)
            edge = (x_scale.fill if at["x"] is None else at["x"]) + ball.radius * x_scale.span
            rows = rows.followed_by(table_of([*beside(edge), 1e99], [at["z"]]))
        x, covered = preprocessing.scaled(rows), np.zeros(len(rows), bool)
        for ball in cover.rules:
            at = next(stored.values for stored in cover.compression if stored.row == ball.center)
            center = preprocessing.scale(np.array([coded(list(at.values()))]))[0]
            covered |= ball.covered(distances(x, center, preprocessing.categorical, metric))
        assert_prints_and_predicts(cover, preprocessing, rows, covered == cover.label)


def assert_card(card, preprocessing, rows):
    totals = card.nudged_totals(preprocessing.scaled(rows), preprocessing)
    assert_prints_and_predicts(card, preprocessing, rows, totals > card.threshold)


@settings(max_examples=25)
@given(scales, st.sampled_from([0, -1, 1e3, -1e14]), st.sampled_from([1, -1]))
def test_a_scorecard_of_one_term(unit, offset, sign):
    columns, y = clinic(0, unit, offset)
    preprocessing = problem(learner("scorecard"), columns, y, scaling="reference").preprocessing
    cut = (offset + 1) * unit
    card = Card(terms=[Term(column="x", weight=sign, points=sign)], threshold=sign * cut)
    xs = [*printed_cuts(card, preprocessing, "x"), *beside(cut), 0, -1e99, 1e99]
    assert_card(card, preprocessing, table_of(xs, [0]))


@settings(max_examples=25)
@given(scales, st.sampled_from([None, -1e16, -1e9]), st.sampled_from([1, -1]))
def test_a_scorecard_of_several_terms(unit, outlier, sign):
    """A card that says nothing of ties holds to nine digits of its columns' usual values."""
    columns, y = clinic(0, unit, 0)
    columns["z"][0] = outlier or 0
    preprocessing = problem(learner("scorecard"), columns, y, scaling="train").preprocessing
    points = float(f"{1 / unit:.2g}")
    terms = [
        Term(column="x", weight=sign, points=sign * points),
        Term(column="z", weight=1, points=2.5),
        Term(column="ward", category="west", weight=1, points=5),
    ]
    card = Card(terms=terms, threshold=10)
    zs = [edge + step for edge in (2, 4) for step in (0, 1e-8, -1e-8, 1e-5, 30, 40, -30, -40)]
    assert_card(card, preprocessing, table_of([0, 7 / points, -1e40 * unit], zs))
    assert (len(card.form(preprocessing).describe(NAMES)) == 6) == (outlier is None)


def test_a_scorecard_prints_where_an_outlier_has_moved_its_cut():
    x = np.append(np.arange(99.0), -1e16)
    prepared = problem(learner("scorecard"), {"x": x}, x > 25, scaling="train")
    card = Card(terms=[Term(column="x", weight=1, points=1)], threshold=25)
    cuts = printed_cuts(card, prepared.preprocessing, "x")
    assert 55 < cuts[0] < 65  # 25, and 2⁻⁴⁸ of 1e16
    assert_card(card, prepared.preprocessing, table_of([*x, *cuts], [0]))


def test_a_stump_between_two_values_prints_where_it_cuts():
    trainer, x = learner("stumps"), np.tile([1000.0, 1469.0], 50)
    prepared = problem(trainer, {"x": x}, x > 1000, scaling="reference")
    lines = winner(trainer, prepared).classifier.form(prepared.preprocessing).describe(NAMES)
    assert lines[0] == "ill if x > 1234.5, else well"


@pytest.mark.parametrize("name", ["stumps", "scm1", "scm2"])
def test_a_shortened_cover_has_short_numbers_and_the_same_training_predictions(name):
    columns, y = clinic(1, math.pi, 0)
    columns["z"] += np.random.default_rng(0).normal(0, 0.05, len(y))
    sample, covers = covers_of(name, columns, y)
    rows, preprocessing = sample.raw.take(np.arange(sample.m)), sample.preprocessing
    for cover in covers:
        short = cover.shortened()
        assert not re.search(r"\d{6}", short.form(preprocessing).describe(NAMES)[0])
        assert_prints_and_predicts(
            short, preprocessing, rows, cover.form(preprocessing).predict(rows)
        )
