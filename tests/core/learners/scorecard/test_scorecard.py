"""Scorecards as a user meets them: what is learnt, how it reads, and what an audit accepts."""

import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.utils.estimator_checks import check_estimator

from scmlearn import Scorecard
from scmlearn.basics.arrays import Words
from scmlearn.basics.wording import ClassNames
from scmlearn.checking.rebuilding import audit
from scmlearn.learners.protocol import Mismatch
from scmlearn.learners.scorecard.card import Card, Term
from tests.core.problems import gridded, learner, paths, problem, table
from tests.core.problems import winner as fit

SCORECARD = learner("scorecard", v=4)


def clinic(seed, rows=300):
    """Few distinct values, so that many totals fall exactly on a threshold."""
    rng = np.random.default_rng(seed)
    age, dose = rng.integers(2, 9, rows) * 10.0, rng.integers(1, 8, rows) / 10
    ward = rng.integers(-1, 3, rows)
    signal = [(age - 50) / 20, (0.4 - dose) * 5, 2.0 * (ward == 1) - 0.5]
    y = np.dot(rng.permutation([1, -1, seed % 2]), signal) + rng.normal(0, 0.3, rows) > 0
    dose[rng.random(rows) < 0.05] = np.nan
    return {"age": age, "dose": dose, "ward": Words(ward, ("east", "north", "west"))}, y


def by_hand(lines, row):
    """Apply the printed lines to one row, in exact arithmetic."""
    fills = dict(re.findall(r"(\w+) as (-?[\d.]*\d)", lines[-1]))

    def value(name):
        return Fraction(fills[name] if row[name] is None else repr(row[name]))

    def holds(name, category):
        return (row[name] or "(missing)") == category

    if lines[0].startswith("always"):
        return lines[0].startswith("always ill")
    if lone := re.fullmatch(r"ill if (\w+) (>|<=) (\S+), else well", lines[0]):
        return (value(lone[1]) > Fraction(lone[3])) == (lone[2] == ">")
    if lone := re.fullmatch(r"ill if (\w+) is (not )?(\S+), else well", lines[0]):
        return holds(lone[1], lone[3]) != bool(lone[2])
    total = 0
    for points, word, name, *rest in (line.split() for line in lines if line.startswith(" ")):
        total += Fraction(points) * (value(name) if word == "×" else holds(name, rest[1]))
    test, threshold = re.search(r"total (over|of at least) (\S+) means ill", lines[1]).groups()
    return total > Fraction(threshold) if test == "over" else total >= Fraction(threshold)


def assert_reads_as_it_predicts(card, sample):
    lines = card.form(sample.preprocessing).describe(ClassNames(("well", "ill")))
    read = [by_hand(lines, sample.raw.record(row)) for row in range(len(sample.raw))]
    assert read == card.form(sample.preprocessing).predict(sample.raw).tolist()


@pytest.mark.parametrize("scaling", ["reference", "none", "train"])
@pytest.mark.parametrize("seed", range(4))
def test_printed_cards_applied_by_hand_give_the_predictions(seed, scaling):
    prepared = problem(SCORECARD, *clinic(seed), scaling=scaling, test=50)
    sample = prepared.sample()
    path = next(paths(SCORECARD, prepared))
    for card in {SCORECARD.decode(path[:v], sample) for v in range(1, 5)}:
        assert_reads_as_it_predicts(card, sample)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_tie_on_paper_is_a_tie_despite_rounding(sign):
    sample = problem(SCORECARD, *clinic(0), scaling="reference").sample()
    terms = [
        Term(column="age", weight=sign, points=sign * 0.011),
        Term(column="dose", weight=1, points=1.1),
    ]
    for steps in range(-8, 16):
        assert_reads_as_it_predicts(Card(terms=terms, threshold=round(steps * 0.11, 2)), sample)


@pytest.mark.parametrize("fold", [-1, 1])
@pytest.mark.parametrize("seed", range(3))
def test_every_cell_has_the_errors_and_nats_that_an_audit_finds(seed, fold):
    prepared = problem(SCORECARD, *gridded(seed, rows=150), test=30, folds=3)
    sample = prepared.sample(fold)
    for path in paths(SCORECARD, prepared, fold):
        for v, row in enumerate(path, 1):
            found = audit(SCORECARD, SCORECARD.decode(path[:v], sample), sample, prepared.terms)
            assert row["size"] == found["size"] <= v
            assert row["nats"] == found["nats"]
            assert all(row[name] == count for name, count in found.items() if "_false_" in name)


def first_term(**changes):
    return lambda card: {"terms": (card.terms[0].model_copy(update=changes), *card.terms[1:])}


def doubled(card):
    terms = [
        t.model_copy(update={"weight": 2 * t.weight, "points": 2 * t.points}) for t in card.terms
    ]
    return {"terms": tuple(terms), "threshold": 2 * card.threshold}


EDITS = {
    "points": first_term(points=0.123),
    "weight": first_term(weight=7),
    "zero weight": first_term(weight=0),
    "huge weight": first_term(weight=10**30),
    "column": first_term(column="height"),
    "category": first_term(category="south"),
    "threshold": lambda card: {"threshold": card.threshold + 1e-3},
    "order": lambda card: {"terms": card.terms[::-1]},
    "repeated term": lambda card: {"terms": (*card.terms, card.terms[0])},
    "common factor": doubled,
}


@pytest.mark.parametrize("edit", EDITS)
def test_audit_accepts_the_winner_and_rejects_an_edited_one(edit):
    prepared = problem(SCORECARD, *clinic(1), scaling="reference")
    winner, sample = fit(SCORECARD, prepared), prepared.sample()
    certificate = audit(SCORECARD, winner.classifier, sample, prepared.terms)["certificate"]
    assert certificate == pytest.approx(winner.row["certificate"], abs=1e-9)
    with pytest.raises(Mismatch):
        audit(
            SCORECARD,
            winner.classifier.model_copy(update=EDITS[edit](winner.classifier)),
            sample,
            prepared.terms,
        )


def test_audit_rejects_more_terms_than_the_prior_pays_for():
    prepared = problem(SCORECARD, *clinic(1), scaling="reference")
    with pytest.raises(Mismatch, match="too many"):
        audit(
            learner("scorecard", v=1),
            fit(SCORECARD, prepared).classifier,
            prepared.sample(),
            prepared.terms,
        )


@pytest.mark.parametrize("columns", [8, 300])
def test_finds_a_planted_card_among_useless_columns(columns):
    z = np.random.default_rng(0).normal(size=(1000, columns))
    X = z * np.geomspace(1e-3, 1e4, columns) + 5
    fitted = Scorecard().fit(X, 2 * z[:, -1] - z[:, 2] + z[:, 5] > 0.5)
    signs = [(term["column"], np.sign(term["points"])) for term in fitted.terms_]
    assert signs == [("x2", -1), ("x5", 1), (f"x{columns - 1}", 1)]
    assert fitted.certificate_ < 0.1


@pytest.mark.parametrize("answer", [True, False])
@pytest.mark.parametrize("exceptions", [0, 1, 20])
def test_with_no_useful_column_the_winner_is_constant(answer, exceptions):
    y = (np.arange(100) >= exceptions) == answer
    columns = {"same": np.full(100, 3.0), "empty": np.full(100, np.nan)}
    prepared = problem(SCORECARD, columns, y, scaling="reference")
    card = fit(SCORECARD, prepared).classifier
    assert card.form(prepared.preprocessing).describe(ClassNames(("well", "ill"))) == [
        f"always {'ill' if answer else 'well'}: no card does enough better"
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reference_rows", [0, 1, 5])
@pytest.mark.parametrize("scaling", ["reference", "none"])
@pytest.mark.parametrize(
    "column",
    [
        np.geomspace(1e-300, 1e100, 12),
        np.arange(12) * 1e-310,
        1e15 + np.arange(12),
        np.repeat([-1e100, 1e100], 6),
        Words(np.arange(12), tuple("abcdefghijkl")),
    ],
    ids=["wide", "tiny", "offset", "huge", "unique text"],
)
def test_trains_on_awkward_columns_with_few_reference_rows(column, scaling, reference_rows):
    y = np.arange(12) > 5
    prepared = problem(SCORECARD, {"x": column}, y, scaling=scaling, reference_rows=reference_rows)
    winner = fit(SCORECARD, prepared)
    assert (
        audit(SCORECARD, winner.classifier, prepared.sample(), prepared.terms)["k"]
        == winner.row["k"]
    )


def test_a_flag_that_the_reference_rows_never_show_can_still_be_used():
    flag = np.zeros((400, 1))
    unseen = np.setdiff1d(np.arange(400), Scorecard().fit(flag, np.arange(400) % 2).reference_rows_)
    flag[unseen[:40]] = 1
    assert Scorecard().fit(flag, flag[:, 0]).score(flag, flag[:, 0]) == 1


def test_validation_labels_do_not_shape_a_fold_under_train_scaling():
    columns, y = clinic(1)
    prepared = problem(SCORECARD, columns, y, scaling="train", folds=2)
    flipped = problem(SCORECARD, columns, y ^ (prepared.roles.fold == 0), scaling="train", folds=2)
    cards = [table(SCORECARD, p, 0)[["weights", "threshold", "nats"]] for p in (prepared, flipped)]
    pd.testing.assert_frame_equal(*cards)


def test_balanced_selection_certifies_both_rates_when_positives_are_rare():
    rng = np.random.default_rng(0)
    y = rng.random(4000) < 0.04
    X = rng.normal(size=(4000, 3)) + np.outer(y, [1, 1, 0])
    # The best half-space errs on Φ(−√2 / 2) = 24% of each class.
    rates = Scorecard(select="balanced").fit(X, y).class_certificates()
    assert rates["false_positive_rate"] + rates["false_negative_rate"] < 0.7


def test_estimator_passes_scikit_learns_checks():
    results = check_estimator(Scorecard(), on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}


@pytest.mark.parametrize("scaling", ["reference", "declared", "none"])
def test_defaults_give_a_good_certified_model_from_raw_features(scaling):
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    ranges = dict.fromkeys(X.columns, (0, 5000)) if scaling == "declared" else None
    fitted = Scorecard(scaling=scaling, ranges=ranges).fit(X[::2], y[::2])
    assert 1 - fitted.score(X[1::2], y[1::2]) < fitted.certificate_ < 0.15
    total = sum(term["points"] * X[term["column"]] for term in fitted.terms_)
    assert np.array_equal(total > fitted.threshold_, fitted.predict(X))


def test_predicting_does_not_import_numba():
    script = """
import sys, numpy
from scmlearn.data.rows import RawRows
from scmlearn.learners.scorecard.card import Card
from scmlearn.data.preprocessing import NumericFeature, Preprocessing
features = Preprocessing(features=[NumericFeature(name="x", low=10, span=2, fill=0)])
card = Card(terms=[{"column": "x", "weight": 1, "points": 1}], threshold=11)
rows = RawRows.from_columns({"x": numpy.array([11, 11.2])})
assert card.form(features).predict(rows).tolist() == [False, True]
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
