import numpy as np
import pytest

from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.bands import factors
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import ClassTallies, Item

NUMBERS = [np.nan, -1e300, 1, np.nextafter(1, 2), 2.5, 3, 7, 8]
WORDS = ["", "a", "b", "c", "never seen"]


def random_condition(rng):
    test = str(rng.choice([">", "<=", ">", "<=", "missing", "present", "in", "not in"]))
    if test in ("in", "not in"):
        return Condition(column="w", test=test, categories=rng.choice(WORDS[:4], 2).tolist())
    cut, if_missing = rng.choice([1, 2.5, 7]), rng.random() < 0.5
    return Condition(column="x", test=test, cut=cut, if_missing=if_missing)


@pytest.mark.parametrize("seed", range(20))
def test_a_row_is_in_one_band_of_each_column_and_the_bands_give_its_total(seed):
    rng = np.random.default_rng(seed)
    items = [
        Item(
            conditions=[random_condition(rng) for _ in range(rng.choice([1, 1, 2]))],
            points=rng.integers(-9, 10, 3).tolist(),
        )
        for _ in range(rng.integers(1, 7))
    ]
    values = np.array([(x, category_code(word)) for x in NUMBERS for word in WORDS])
    rows, totals = RawRows(("x", "w"), (False, True), values, {}), 0
    for factor in factors(items):
        inside = np.array(
            [Item(conditions=b.conditions, points=()).holds(rows) for b in factor.bands]
        )
        assert factor.title == "w and x" or (inside.sum(axis=0) == 1).all()
        points = inside.T @ np.array([band.points for band in factor.bands])
        if line := factor.line:
            assert (np.outer(line.holds(rows), line.points) == points).all()
        totals += points
    assert (totals == ClassTallies(items=items, start=(0, 0, 0)).totals(rows)).all()
