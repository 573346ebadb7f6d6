import itertools
import math

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Bins, ConditionPrior, Gap, best_gap

RNG = np.random.default_rng(0)
COLUMNS = {
    "heavy": np.exp(4 * RNG.normal(size=60)),
    "whole": RNG.integers(0, 90, 60).astype(float),
    "coded": np.where(RNG.random(60) < 0.2, -1e9, RNG.normal(size=60)),
    "holed": np.where(RNG.random(60) < 0.3, np.nan, RNG.normal(size=60).round(1)),
    "flat": np.zeros(60),
    "huge": np.full(60, 1e100),
    "empty": np.full(60, np.nan),
    "colour": Words(RNG.integers(-1, 4, 60), ("red", "blue", "green", "grey")),
}
ROWS = RawRows.from_columns(COLUMNS)
NUMERIC = ROWS.names[:-1]


@pytest.fixture
def prior():
    return ConditionPrior(ROWS, Declarations().fit(ROWS), {n: i for i, n in enumerate(COLUMNS)})


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(3, 4, 3), (3, 5, 4), (2.4, 2.5, 2.4), (1.9, 3, 2.5), (59.93, 60.04, 60), (-7, 9, 0)],
)
def test_roundest_cut(low, high, cut):
    assert Gap(low, high).roundest() == cut


def test_roundest_cut_separates_any_two_numbers():
    ends = np.sort(RNG.normal(size=(300, 2)) * 10.0 ** RNG.integers(-300, 100, (300, 2)))
    for low, high in [*ends, *((low, np.nextafter(low, np.inf)) for low in ends[:, 0])]:
        assert low <= Gap(low, high).roundest() < high
    for low, high in itertools.combinations(range(-12, 40), 2):
        assert Gap(low, high).roundest().is_integer()


def test_best_gap_spans_the_cuts_that_are_nearly_as_good():
    values, gains = np.arange(6.0), np.array([8.5, 1, 8.5, 9, 2])
    assert best_gap(values, gains) == (3, 4)
    assert best_gap(values, gains, slack=1) == (2, 4)


def test_a_cut_between_bins_splits_the_rows_as_the_codes_do():
    bins = Bins.of(ROWS, Declarations().fit(ROWS), quantiles=8)
    assert bins.spare[0] == 8
    for column, name in enumerate(NUMERIC):
        codes = bins.codes[column]
        assert np.array_equal(codes == bins.spare[column], np.isnan(COLUMNS[name]))
        for code in range(bins.spare[column] - 1):
            cut = bins.gap_above(column, code).roundest()
            above = Condition(column=name, test=">", cut=cut, if_missing=True)
            assert np.array_equal(above.holds(ROWS), codes > code)
    assert np.array_equal(bins.among(7, [0, 2]).holds(ROWS), np.isin(bins.codes[7], [0, 2]))


@pytest.mark.parametrize("quantiles", [1, 32, 100, 127])
def test_a_number_lies_in_the_first_bin_whose_top_reaches_it(quantiles):
    values = np.random.default_rng(0).normal(size=20_000).round(2)
    values[::7] = np.nan
    rows = RawRows.from_columns({"x": values})
    bins = Bins.of(rows, Declarations().fit(rows), quantiles)
    assert np.array_equal(bins.codes[0], np.searchsorted(bins.tops[0], values))


def test_unlisted_categories_share_the_spare_bin():
    bins = Bins.of(ROWS, Declarations(categories={"colour": ["red", "pink"]}).fit(ROWS))
    assert np.array_equal(bins.codes[7], COLUMNS["colour"].codes != 0)


def test_the_prior_sums_to_at_most_one(prior):
    def cuts(name, low, high, depth):
        cut = prior.cheapest_cut(name, Gap(math.nextafter(low, math.inf), high))
        if depth == 0 or not low < cut < high:
            return []
        return [*cuts(name, low, cut, depth - 1), cut, *cuts(name, cut, high, depth - 1)]

    known = prior.preprocessing.features[-1].categories
    sets = [chosen for size in range(6) for chosen in itertools.combinations(known, size)]
    conditions = [Condition(column="colour", test="in", categories=chosen) for chosen in sets]
    for name in NUMERIC:
        conditions.append(Condition(column=name, test="missing"))
        for cut, side in itertools.product(cuts(name, -1e300, 1e300, 8), [False, True]):
            conditions.append(Condition(column=name, test=">", cut=cut, if_missing=side))
    assert 0.85 < sum(math.exp(-prior.nats(each)) for each in conditions) <= 1
    assert all(prior.nats(each) == prior.nats(each.negated()) for each in conditions[::40])


@pytest.mark.parametrize("name", ["heavy", "whole", "coded", "holed", "flat", "empty"])
def test_the_prior_has_a_cut_in_any_gap(prior, name):
    for gap in [Gap(-500, -499), Gap(0, 1), Gap(0.123, 0.124), Gap(41, 42), Gap(1e6, 2e6)]:
        cut = prior.cheapest_cut(name, gap)
        assert gap.low <= cut < gap.high
        assert prior.nats(Condition(column=name, test=">", cut=cut)) < math.inf


@pytest.mark.parametrize(
    "fields",
    [
        {"column": "other", "test": "missing"},
        {"column": "whole", "test": "missing", "cut": 3},
        {"column": "whole", "test": ">", "cut": math.pi},
        {"column": "whole", "test": "in", "categories": ("red",)},
        {"column": "colour", "test": "missing"},
        {"column": "colour", "test": "in", "categories": ("pink",)},
        {"column": "colour", "test": "in", "categories": ("red", "blue")},
    ],
)
def test_other_conditions_have_no_mass(prior, fields):
    assert prior.nats(Condition(**fields)) == math.inf
