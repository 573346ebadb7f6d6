"""What the tree learner finds, and what its table and its estimator say of it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.utils.estimator_checks import check_estimator

from scmlearn import SmallTree
from scmlearn.basics.arrays import Words
from scmlearn.checking.rebuilding import audit
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tree import Question
from scmlearn.learners.tree.classifier import DecisionTree, leaf_of
from scmlearn.learners.tree.learner import MOST_QUESTIONS
from scmlearn.search.problem import Examples, Protocol, prepare
from tests.core.problems import gridded, learner, problem, table, winner

ROWS = 3000


def heavy_tail(rng, place):
    x = np.exp(4 * rng.normal(size=2 * ROWS))
    return x, x > np.quantile(x, place)


def sentinel(rng, place):
    x = np.where(rng.random(2 * ROWS) < 0.05, -1e9, rng.uniform(0, 100, 2 * ROWS))
    return x, x > 100 * place


def missing(rng, place):
    x = np.where(rng.random(2 * ROWS) < place, np.nan, rng.random(2 * ROWS))
    return x, np.isnan(x)


def categories(rng, place):
    x = rng.integers(0, 40, 2 * ROWS)
    return [f"c{each}" for each in x], np.isin(x, rng.permutation(40)[:16])


def band(rng, place):
    x = rng.random(2 * ROWS)
    return x, (x > place * 0.6) & (x < place + 0.025)


@pytest.mark.parametrize("select", ["certificate", "bound"])
@pytest.mark.parametrize("column", [heavy_tail, sentinel, missing, categories, band])
def test_an_awkward_column_is_learnt_wherever_its_cut_falls(column, select):
    rng = np.random.default_rng(0)
    for place in (0.047, 0.515, 0.891):
        x, y = column(rng, place)
        X = pd.DataFrame({"noise": rng.normal(size=len(y)), "x": x})
        # On all m rows, a question can name only the categories that the reference rows have.
        model = SmallTree(select=select, halves=int(select != "bound"), reference_rows=400)
        model.fit(X[:ROWS], y[:ROWS])
        assert model.score(X[ROWS:], y[ROWS:]) > 0.99
        assert model.winner_["size"] <= 3


def test_looking_ahead_finds_two_columns_that_matter_only_together():
    bits = np.random.default_rng(0).integers(0, 2, (8, 600))
    columns, y = {f"b{i}": bit for i, bit in enumerate(bits)}, bits[2] != bits[5]
    greedy, looking = (learner("tree", v=3, lookahead=tries) for tries in (1, 8))
    assert winner(greedy, problem(greedy, columns, y)).row["k"] > 100
    assert winner(looking, problem(looking, columns, y)).row["k"] == 0


@pytest.mark.parametrize("classes", [2, 4])
def test_every_row_of_the_table_is_what_the_plain_path_gives(classes):
    rng, trees = np.random.default_rng(classes), learner("tree", v=10)
    x, colour = rng.normal(size=500), rng.integers(-1, 3, 500)
    labels = np.where(rng.random(500) < 0.2, rng.integers(0, 4, 500), colour + 1 + (x > 0.3))
    columns = {
        "x": np.where(rng.random(500) < 0.1, np.nan, x),
        "colour": Words(colour, ("red", "blue", "green")),
        "empty": np.full(500, np.nan),
    }
    ids = np.arange(500)
    examples = Examples(
        RawRows.from_columns(columns), labels % classes, ids >= 400, ids, classes=classes
    )
    prepared = prepare(examples, [trees], Protocol())
    sample, rows = prepared.sample(), table(trees, prepared).to_dict("records")
    assert rows[-1]["size"] >= 3
    for row in rows:
        tree = DecisionTree.model_validate_json(row["classifier"])
        found = audit(trees, tree, sample, prepared.terms)
        assert found == pytest.approx({name: row[name] for name in found})
        assert tree.size <= row["v"]
        scores = tree.form(sample.preprocessing).score(sample.raw)
        said = scores > tree.form(None).score_cutoff if classes == 2 else scores.argmax(axis=1)
        assert (said == tree.form(sample.preprocessing).predict(sample.raw)).all()


def test_another_cutoff_is_obeyed_and_joins_the_leaves_that_then_agree():
    trees = learner("tree", v=6)
    prepared = problem(trees, *gridded(1, rows=600))
    tree, rows = winner(trees, prepared).classifier, prepared.raw
    scores = tree.form(None).score(rows)
    for cutoff in [0.0, *np.unique(scores)]:
        moved = tree.with_cutoff(cutoff)
        assert (moved.form(None).score(rows) > cutoff).tolist() == (scores > cutoff).tolist()
        assert (moved.form(None).predict(rows) == (scores > moved.form(None).score_cutoff)).all()
        assert moved.form(None).score_cutoff == cutoff
    assert moved.size == 0


def test_where_no_question_helps_the_tree_says_so():
    X, y = np.tile([[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]], (20, 1)), ["a", "b", "b"] * 40
    assert str(SmallTree().fit(X, y)).startswith("always b: no tree does enough better")


def test_the_deepest_tree_can_be_saved_and_loaded():
    node = leaf_of(np.array([1, 0]))
    for cut in range(MOST_QUESTIONS):
        asked = Condition(column="x", test=">", cut=cut)
        node = Question(condition=asked, yes=leaf_of(np.array([0, 1])), no=node)
    tree = DecisionTree(root=node)
    assert DecisionTree.model_validate_json(tree.model_dump_json(exclude_defaults=True)) == tree


def test_three_classes_get_a_good_certified_tree_and_the_same_one_again():
    X, y = load_wine(return_X_y=True, as_frame=True)
    model = SmallTree().fit(X[::2], y[::2])
    assert 1 - model.score(X[1::2], y[1::2]) < min(0.2, model.certificate_)
    assert str(SmallTree().fit(X[::2], y[::2])) == str(model)


def test_passes_scikit_learns_checks():
    results = check_estimator(SmallTree(v=4, halves=1), on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    # That one runs only where SciPy was started in its array API mode.
    assert not_passed <= {"check_array_api_input"}
