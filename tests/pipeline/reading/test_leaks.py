"""Columns that give the label away."""

import numpy as np
import pandas as pd
import pytest

RANDOM = np.random.default_rng(1)
WEIGHTS = RANDOM.integers(70, 500, 2000) * 10.0
BIRTHS = pd.DataFrame({"age": RANDOM.normal(size=2000), "weight": WEIGHTS, "y": WEIGHTS < 2500})


@pytest.mark.parametrize("order", ["age", "y", "weight"])
def test_threshold_that_gives_the_label_away_is_named(order, read):
    (warning,) = read(BIRTHS.sort_values(order)).warnings
    assert '"weight" gives away the label in 2,000 of 2,000 rows, when it is cut at 2490' in warning


def test_a_few_slips_hide_no_leak_and_a_good_predictor_is_none(read):
    def slips(count):
        return BIRTHS.assign(y=BIRTHS["y"] ^ (np.arange(2000) < count))

    assert "in 1,990 of 2,000 rows" in read(slips(10)).warnings[0]
    assert read(slips(60)).warnings == ()


def test_column_that_only_one_class_has_is_a_leak(read):
    (warning,) = read(BIRTHS.assign(weight=BIRTHS["age"].where(BIRTHS["y"]))).warnings
    assert '"weight" gives away' in warning


def test_bands_or_a_copy_give_several_classes_away(read):
    bands = np.array(["low", "usual", "high"])[np.searchsorted([2495, 4005], WEIGHTS)]
    by_bands, by_copy = read(BIRTHS.assign(y=bands, code=pd.factorize(bands)[0])).warnings
    assert "cut at 2490, 4000" in by_bands
    assert '"code" gives away' in by_copy


def test_one_class_apart_is_a_leak_only_when_it_is_the_positive_one(read):
    frame = BIRTHS.assign(y=np.where(BIRTHS["y"], "low", RANDOM.choice(["a", "b"], 2000)))
    assert read(frame).warnings == ()
    assert '"weight" gives away' in read(frame, positive="low").warnings[0]


def test_noise_that_happens_to_set_two_rows_apart_is_no_leak(read):
    noise = RANDOM.normal(size=(20, 300))
    noise[:2, 0] = 9, 8
    assert read(pd.DataFrame(noise).assign(y=np.arange(20) < 2)).warnings == ()
