"""polars and Arrow tables are read as pandas' are."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from scmlearn import PointsTable, SetCoveringMachine

RNG = np.random.default_rng(0)
AGE, WARD, STAY = RNG.integers(20, 90, 400), RNG.integers(0, 3, 400), RNG.integers(1, 99, 400)
SMOKES = RNG.random(400) < 0.4
Y = (AGE > 60).astype(int) + (WARD == 2) + SMOKES + (STAY > 50) >= 2
COLUMNS = {
    "age": [None if i % 31 == 0 else age for i, age in enumerate(AGE.tolist())],
    "ward": [("east", "west", None)[ward] for ward in WARD],
    "smokes": [None if i % 43 == 0 else flag for i, flag in enumerate(SMOKES.tolist())],
    "stay": [None if hours == 7 else datetime.timedelta(hours=hours) for hours in STAY.tolist()],
}
pytestmark = pytest.mark.parametrize("table", [pl.DataFrame, pa.table], ids=["polars", "arrow"])


def points():
    return PointsTable(v=6, halves=1)


def test_a_table_gives_the_model_and_predictions_of_pandas(table):
    expected, found = (points().fit(make(COLUMNS), Y) for make in (pd.DataFrame, table))
    assert str(found) == str(expected)
    assert all(name in str(found) for name in COLUMNS)
    assert found.feature_names_in_.tolist() == list(COLUMNS)
    scores = expected.decision_function(pd.DataFrame(COLUMNS)).tolist()
    assert found.decision_function(table(COLUMNS)).tolist() == scores
    assert expected.decision_function(table(COLUMNS)).tolist() == scores


def test_reordered_columns_are_refused(table):
    fitted = points().fit(table({"age": AGE, "stay": STAY}), Y)
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(table({"stay": STAY, "age": AGE}))


def test_dates_are_left_out_and_never_read_as_numbers(table):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in range(400)]
    with pytest.warns(UserWarning, match='"seen" holds dates'):
        fitted = points().fit(table({"seen": days, "age": AGE}), Y)
    with pytest.raises(ValueError, match='"age" held numbers in training'):
        fitted.predict(table({"seen": days, "age": days}))


def test_a_nan_among_categories_is_missing(table):
    ward = pd.Categorical([(1, 2, None)[ward] for ward in WARD])
    fitted = points().fit(pd.DataFrame({"ward": ward}), WARD == 2)
    new = table({"ward": [1.0, 2.0, np.nan, None]})
    assert fitted.predict(new).tolist() == [False, False, True, True]


def test_a_packed_table_keeps_its_names(table, monkeypatch):
    monkeypatch.setattr("scmlearn.estimators.inputs.MOST_UNPACKED_COLUMNS", 1)
    X = table({"old": (AGE > 60) * 1, "smokes": SMOKES * 1, "same": SMOKES * 1})
    fitted = SetCoveringMachine("stumps", v=2).fit(X, SMOKES)
    (rule,) = fitted.equivalent_
    assert {rule["column"], *rule["same"]} == {"smokes", "same"}
    assert fitted.predict(X).tolist() == SMOKES.tolist()
