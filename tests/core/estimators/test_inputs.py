from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from scmlearn import InformativeVectorMachine, Scorecard, SetCoveringMachine

RNG = np.random.default_rng(0)
X = RNG.uniform(0, 100, 300).round(1)


def stumps(**parameters):
    return SetCoveringMachine("stumps", v=2, **parameters)


def test_whole_categories_still_match_when_a_gap_has_made_them_floats():
    ward = RNG.integers(1, 4, 300)
    fitted = stumps().fit(pd.DataFrame({"ward": pd.Categorical(ward)}), ward == 2)
    new = pd.DataFrame({"ward": [2, 1, np.nan, 2]})
    for rows in (new, new.astype("category")):
        assert fitted.predict(rows).tolist() == [True, False, False, True]


@pytest.mark.parametrize("number", [float, Decimal, int])
def test_numbers_in_an_object_column_are_numbers(number):
    column = pd.Series([*map(number, X[:-1]), None], dtype=object)
    fitted = stumps().fit(pd.DataFrame({"dose": column}), X > 50)
    assert fitted.predict(pd.DataFrame({"dose": [3.333, 97.777]})).tolist() == [False, True]
    with pytest.raises(ValueError, match='"dose" held numbers in training'):
        fitted.predict(pd.DataFrame({"dose": ["high"]}))


@pytest.mark.parametrize(
    "form",
    [lambda d: d, lambda d: d.date, lambda d: d.to_period("D"), lambda d: d.tz_localize("UTC")],
)
def test_a_column_of_dates_is_left_out_with_a_warning(form):
    frame = pd.DataFrame({"seen": form(pd.date_range("2020-01-01", periods=300)), "dose": X})
    with pytest.warns(UserWarning, match='"seen" holds dates'):
        fitted = stumps().fit(frame, X > 50)
    assert fitted.score(frame, X > 50) > 0.95


@pytest.mark.parametrize("state", [None, np.random.RandomState(1)])
def test_a_drawn_seed_is_recorded_and_gives_the_same_model(state):
    first, second = (stumps(random_state=state).fit(X[:, None], X > 50) for _ in range(2))
    assert first.seed_ != second.seed_
    assert str(stumps(random_state=first.seed_).fit(X[:, None], X > 50)) == str(first)


def test_printing_sets_the_certificate_beside_the_commonest_class():
    assert "; always saying" in str(stumps().fit(X[:, None], X > 50))
    assert "no better than the majority class" in str(
        stumps().fit(X[:, None], RNG.random(300) < 0.3)
    )


@pytest.mark.parametrize("estimator", [Scorecard(), InformativeVectorMachine("affine", v=5)])
def test_roc_auc_works_on_a_score(estimator):
    assert cross_val_score(estimator, X[:, None], X > 50, scoring="roc_auc", cv=2).min() > 0.99
    assert not hasattr(stumps(), "decision_function")


def test_halves_default_to_eight_only_under_certificate():
    y = X + RNG.normal(0, 20, 300) > 50
    assert stumps().fit(X[:, None], y).winner_["half"] is None
    assert stumps(select="certificate").fit(X[:, None], y).winner_["weight"] == pytest.approx(0.1)
    assert stumps(select="certificate", halves=0).fit(X[:, None], y).winner_["half"] is None
