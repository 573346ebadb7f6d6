"""What the user knows beforehand binds every table: a risk score's, a half's and those on all m."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.data.rows import RawRows
from scmlearn.forms.card_lines import printed_factors
from scmlearn.forms.conditions import Condition
from scmlearn.forms.legend import NO_LEGEND
from scmlearn.forms.tally import Tally
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.ranking import ranking_table
from scmlearn.learners.ranking.pricing import informed_nats
from tests.core.learners.ranking.test_ranking import sample_of, searched
from tests.core.problems import learner, problem

GRADES = ("A", "B", "C", "D", "E")


def loans(seed, rows=600):
    """Every column's effect goes up and down, so that each constraint has something to forbid."""
    rng = np.random.default_rng(seed)
    grade, region = rng.integers(-1, 6, rows), rng.geometric(0.3, rows).clip(1, 9) - 1
    debt, age = rng.lognormal(0, 1, rows).round(2), rng.integers(18, 80, rows).astype(float)
    months = np.where(rng.random(rows) < 0.15, -8.0, rng.integers(0, 60, rows))
    logits = rng.normal(0, 1, 7)[grade] + rng.normal(0, 1, 9)[region] + np.sin(age / 8)
    logits += np.where(months == -8, 2, months / 30) + 2 * (debt > 1) * (age > 50) - 2
    logits += 4 * (debt > 8)
    columns = {
        "grade": Words(grade, (*GRADES, "unrated")),
        "region": Words(region, tuple("rstuvwxyz")),
        "debt": np.where(rng.random(rows) < 0.04 * (seed % 4), np.nan, debt),
        "age": age,
        "months": months,
    }
    return columns, logits + rng.logistic(size=rows) > 0


def points_along(tally, name, values):
    """The points of the items that are on this column alone."""
    is_text = isinstance(values[0], str)
    column = Words(np.arange(len(values)), tuple(values)) if is_text else np.array(values, float)
    own = tuple(i for i in tally.items if {c.column for c in i.conditions} == {name})
    return Tally(items=own, cutoff=0).totals(RawRows.from_columns({name: column}))


def totals_along(tally, name, values, rows):
    """totals[row, value] of some of the rows, as this column alone takes each of the values."""
    records = [rows.record(i) | {name: value} for i in range(12) for value in values]
    return tally.totals(rows_of(records)).reshape(-1, len(values))


def rows_of(records):
    columns = {name: [record[name] for record in records] for name in records[0]}
    for name in ("grade", "region"):
        words = tuple({text for text in columns[name] if text})
        columns[name] = Words(np.array([words.index(t) if t else -1 for t in columns[name]]), words)
    numbers = {n: np.array(v, float) for n, v in columns.items() if not isinstance(v, Words)}
    return RawRows.from_columns(columns | numbers)


def assert_obeys(tally, settings, rows):
    along = {"grade": GRADES, "debt": np.arange(0, 20, 0.1), "age": range(99), "months": range(70)}
    joined = [item for item in tally.items if len({c.column for c in item.conditions}) > 1]
    for name, values in along.items():
        steps = np.diff(totals_along(tally, name, values, rows))
        ways = {1: (steps >= 0).all(), -1: (steps <= 0).all()}
        if settings.monotone or name in settings.directions:
            assert ways.get(settings.directions.get(name), any(ways.values()))
        if name in settings.directions:
            assert all(c.column != name for item in joined for c in item.conditions)
    for condition in (c for item in tally.items for c in item.conditions):
        if condition.column == "age" and settings.cuts:
            assert condition.cut in settings.cuts["age"]
    for factor in printed_factors(tally.items, NO_LEGEND):
        for band in factor.bands:
            inside = np.all([condition.holds(rows) for condition in band.conditions], axis=0)
            is_code = band.words == "code -8"
            if factor.title == "months":
                inside &= rows.column("months") != -8
            follows = band.words == "missing" and band.points in [
                b.points for b in factor.bands[:-1]
            ]
            assert is_code or follows or inside.mean() >= settings.least_share
    assert tally.columns >= set(settings.include)


@pytest.mark.parametrize("seed", range(8))
def test_every_table_obeys_and_the_prior_pays_for_it(seed):
    rng = np.random.default_rng(seed)
    trainer = learner(
        "points",
        v=[20, 6][seed % 2],
        monotone=seed % 3 == 0,
        least_share=rng.choice([0.02, 0.05, 0.12]),
        ordered={"grade": GRADES},
        codes={"months": [-8]},
        cuts={"age": [33.3, 65, 40, 41]} if seed % 4 else {},
        increasing=["grade", "months"][: seed % 3],
        decreasing=["debt"] * (seed % 5 == 1),
        include=["debt"] * (seed % 2),
    )
    columns, y = loans(seed)
    half, settings = sample_of(columns, y), trainer.settings
    for table in (ranking_table(half, settings), trainer.search()(half)[0].classifier):
        assert 0 < table.size <= settings.v
        assert_obeys(table.tally, settings, half.raw)
    sample = problem(trainer, columns, y).sample()
    trained = trainer.train(sample, trainer.grid(sample.shape))
    texts = trained.columns["classifier"]
    assert (trained.size <= np.arange(1, settings.v + 1)).all()
    for text, nats in set(zip(np.array(texts.words)[texts.codes], trained.nats, strict=True)):
        table = trainer.classifier_type.model_validate_json(text)
        assert_obeys(table.tally, settings, sample.raw)
        assert trainer.rebuild(table, sample)[1] == nats < math.inf


@pytest.mark.parametrize("code", [-8, 999, 30.5, 0.25])
def test_a_code_has_its_own_points_outside_the_direction(code):
    rng = np.random.default_rng(0)
    months = np.where(rng.random(2000) < 0.2, code, rng.integers(0, 600, 2000) / 10 + 0.01)
    own = 3 if code < 10 else -3  # against the direction, wherever the code lies
    y = np.where(months == code, own, (months - 30) / 15) + rng.logistic(size=2000) > 0
    tally = searched({"months": months}, y, increasing=["months"], codes={"months": [code]})
    measured = points_along(tally, "months", np.unique(months[months != code]))
    (coded,) = points_along(tally, "months", [code])
    assert (np.diff(measured) >= 0).all()
    assert measured[0] < measured[-1]
    assert coded > measured[-1] if own > 0 else coded < measured[0]


def test_a_code_above_many_steps_can_still_score_like_the_lowest_values():
    rng = np.random.default_rng(0)
    age = np.where(rng.random(3000) < 0.1, 999, rng.integers(0, 80, 3000))
    y = np.where(age == 999, -3, (age - 40) / 12) + rng.logistic(size=3000) > 0
    tally = searched({"age": age}, y, monotone=True, codes={"age": [999]})
    young, middling, old, coded = points_along(tally, "age", [0, 25, 79, 999])
    assert coded < middling < old
    assert old - young > 20


def test_a_category_in_the_order_that_training_lacks_scores_between_its_neighbours():
    grade = np.repeat([0, 1, 3, 4], 200)
    y = grade - 2 + np.random.default_rng(0).logistic(size=800) > 0
    tally = searched({"grade": Words(grade, GRADES)}, y, ordered={"grade": GRADES})
    a, b, c, d, e = points_along(tally, "grade", GRADES)
    assert a < b <= c <= d < e


def test_settings_that_allow_no_condition_give_a_table_without_items():
    columns, y = {"x": np.arange(40.0)}, np.arange(40) > 30
    trainer = learner("points", cuts={"x": [500]}, include=["x"])
    assert not ranking_table(sample_of(columns, y), trainer.settings).tally.items
    sample = problem(trainer, columns, y).sample()
    assert not trainer.train(sample, trainer.grid(sample.shape)).size.any()


def test_the_prior_on_conditions_sums_to_at_most_one():
    rng = np.random.default_rng(0)
    columns = {
        "x": rng.integers(0, 8, 200).astype(float),
        "grade": Words(np.arange(200) % 3, GRADES),
    }
    known = {"cuts": {"x": [2, 3.14]}, "codes": {"x": [-8]}, "ordered": {"grade": GRADES}}
    prior = ConditionPrior.on(sample_of(columns, rng.random(200) < 0.5))
    nats = informed_nats(prior, learner("points", **known).settings)
    cuts = {*np.arange(-20, 30, 0.25).tolist(), 3.14, math.nextafter(-8, -9)}
    sets = [each for size in range(1, 6) for each in combinations(GRADES, size)]
    conditions = [
        Condition(column="x", test="missing"),
        *(
            Condition(column="x", test=">", cut=c, if_missing=s)
            for c in cuts
            for s in (False, True)
        ),
        *(Condition(column="grade", test="in", categories=each) for each in sets),
    ]
    mass = Counter()
    for condition in conditions:
        assert nats(condition) == nats(condition.negated())
        mass[condition.column] += math.exp(-nats(condition))
    assert all(0.3 < each <= 0.5 for each in mass.values())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cuts": {"agee": [1]}}, 'points.cuts names "agee", which is not a feature'),
        ({"codes": {"grade": [1]}}, 'points.codes names "grade", which holds categories'),
        ({"ordered": {"age": ["1", "2"]}}, 'data.ordered names "age", which holds numbers'),
        ({"increasing": ["grade"]}, "no order. Give them one in data.ordered"),
        ({"cuts": {"age": [40, 40]}}, "it lists a value twice"),
        ({"cuts": {"age": [math.nan]}}, "finite number"),
        ({"cuts": {"age": list(range(101))}}, "it lists 101 values, and may list 100"),
        ({"least_share": 2}, "less than or equal to 0.5"),
    ],
)
def test_knowledge_that_does_not_fit_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        problem(learner("points", **settings), *loans(0, 40))
