"""The linear card, which a scorecard proposes on a half."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from scmlearn import Scorecard
from scmlearn.basics.wording import ClassNames
from scmlearn.data.rows import RawRows
from scmlearn.forms.weighted_sum import Summand
from scmlearn.learners.scorecard.linear import LinearCard
from tests.core.problems import gridded, learner, problem


def fitted(X, y, **settings):
    estimator = Scorecard(select="certificate", halves=2, **settings).fit(X, y)
    assert estimator.winner_["half"] is not None
    return estimator


def test_a_bend_is_followed_despite_a_sentinel():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    y = np.abs(X[:, 0]) + X[:, 1] > 0.8
    X[::20, 1], y[::20] = -1e9, False
    assert fitted(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.96


@pytest.mark.parametrize("unit", [1, 1e-12, 1e16])
def test_the_printed_card_gives_the_prediction_in_exact_arithmetic(unit):
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.normal(size=(900, 4)).round(1), columns=list("abcd"))
    X["ward"] = rng.choice(["north", "south", "east"], 900)
    y = X.a.abs() + X.b - X.c / 2 + (X.ward == "east") + rng.normal(0, 0.2, 900) > 1
    X["a"] *= unit
    X.loc[::9, "b"] = np.nan
    estimator = fitted(X[:600], y[:600], v=5)
    text, new = str(estimator), X[600:].replace("south", "unseen").assign(c=3 * X.c)
    numbers = re.findall(r"(\S+) +× (\w) +from (\S+) to (\S+) +\((\S+) if missing\)", text)
    categories = re.findall(r"(\S+) +if ward is (\w+)", text)
    assert len(numbers) + len(categories) == len(estimator.terms_) == 5
    assert categories

    def total(row):
        points = sum(Fraction(p) for p, name in categories if row["ward"] == name)
        for each, column, low, high, fill in numbers:
            value = Fraction(fill if np.isnan(row[column]) else str(row[column]))
            points += Fraction(each) * min(max(value, Fraction(low)), Fraction(high))
        return points

    threshold = Fraction(re.search(r"A total over (\S+) means", text)[1])
    assert threshold == estimator.threshold_
    assert estimator.predict(new).tolist() == [total(r) > threshold for r in new.to_dict("records")]


def test_two_useful_columns_are_found_among_many():
    X = np.random.default_rng(0).normal(size=(400, 150))
    trainer, y = learner("scorecard", v=3), np.abs(X[:, 140]) + X[:, 7] > 0.8
    sample = problem(trainer, {f"x{j}": x for j, x in enumerate(X.T)}, y).sample()
    assert trainer.search()(sample)[0].classifier.form(None).columns == {"x7", "x140"}


def test_a_tie_on_paper_is_negative():
    term = Summand(column="x", points=0.1, lowest=0, highest=9)
    card, rows = LinearCard(terms=(term,), threshold=0), RawRows.from_columns({"x": [3.0, 3.001]})
    assert card.form(None).score(rows)[0] == 0.3 < 0.1 * 3
    assert card.with_cutoff(0.3).form(None).predict(rows).tolist() == [0, 1]


@pytest.mark.parametrize("positive", [False, True])
def test_useless_columns_give_the_commoner_class(positive):
    trainer, y = learner("scorecard"), (np.arange(80) % 8 > 1) == positive
    columns = {"x": np.arange(80.0) % 2, "empty": np.full(80, np.nan)}
    sample = problem(trainer, columns, y, reference_rows=0).sample()
    card = trainer.search()(sample)[0].classifier
    assert (
        card.form(None).describe(ClassNames(("False", "True")))[0].startswith(f"always {positive}")
    )


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_units_make_no_difference(scale):
    (columns, y), trainer, said = gridded(0, rows=200, text=False), learner("scorecard"), []
    for factor in (1, scale):
        sample = problem(trainer, {name: x * factor for name, x in columns.items()}, y).sample()
        said.append(trainer.search()(sample)[0].classifier.form(None).predict(sample.raw))
    assert np.array_equal(*said)
