import math

import numpy as np
import pytest
import scipy.sparse

from scmlearn.certificates.goals import Goal
from scmlearn.checking.rebuilding import audit
from scmlearn.data.draws import ALL_ROWS, Role
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.estimators import SetCoveringMachine, SmallTree
from scmlearn.learners import LEARNERS
from scmlearn.learners.protocol import Mismatch
from scmlearn.learners.wide import PACKED_LEARNERS
from scmlearn.learners.wide.equivalents import MOST_LISTED, Alike
from scmlearn.learners.wide.growing import grow_tree
from scmlearn.learners.wide.patterns import Patterns
from scmlearn.packing import pack
from scmlearn.search.halves import train_half
from scmlearn.search.problem import Examples, Protocol, prepare
from tests.core.learners.wide import literal
from tests.core.problems import learner, paths, winner


def packed_learner(name, **settings):
    return PACKED_LEARNERS[name](LEARNERS[name].settings_type(**settings))


def problem_of(trainer, raw, labels, test=0, **protocol):
    rows, labels = np.arange(len(labels)), np.asarray(labels, int)
    examples = Examples(raw, labels, rows >= len(rows) - test, rows, classes=labels.max() + 1)
    return prepare(examples, [trainer], Protocol(**protocol))


@pytest.mark.parametrize(("seed", "rows", "fold"), [(0, 130, 1), (1, 64, ALL_ROWS), (3, 9, 0)])
def test_covers_have_the_rules_and_errors_of_the_literal_twin(seed, rows, fold):
    x, y = literal.tangled(seed, rows, 900)
    trainer = packed_learner("stumps", p=[0.3, 1, 2.5, math.inf], v=5)
    problem = problem_of(trainer, pack(x), y, test=rows // 5, folds=3)
    sample = problem.sample(fold)
    parts = [set(sample.ids[sample.part == part].tolist()) for part in range(3)]
    for path in paths(trainer, problem, fold):
        kind = path[0]["kind"]
        expected = list(literal.cover(x, y, parts[0], kind, path[0]["p"], 5))
        assert path[-1]["size"] == len(expected)
        for row, (column, test, covered) in zip(path, expected, strict=False):
            wrong = {i for i in range(rows) if (i in covered) != (y[i] == (kind == "disjunction"))}
            assert (row["column"], row["comparison"]) == (column, test)
            errors = [row[f"{part}_errors"] or 0 for part in ("train", "valid", "test")]
            assert errors == [len(wrong & part) for part in parts]


def test_packed_and_ordinary_stumps_agree_where_ties_cannot_part_them():
    x, y = literal.tangled(2, 150, 300)
    x = x[:, x.any(axis=0) & ~x.all(axis=0)]
    # In the order of their names' hashes, the ordinary learner's ties go the same way.
    raw = RawRows.from_columns({f"x{j}": column for j, column in enumerate(x.T)}).by_name_hash()
    ordinary, packed = learner("stumps", l_star=0, v=4), packed_learner("stumps", v=4)
    declared = Declarations("none")
    tables = [
        [
            [(row["column"], row["comparison"], row["train_errors"]) for row in path]
            for path in paths(trainer, problem_of(trainer, rows, y, declarations=declared))
        ]
        for trainer, rows in ((ordinary, raw), (packed, pack(x)))
    ]
    assert tables[0] == tables[1]


@pytest.mark.parametrize("classes", [2, 3])
def test_tree_asks_the_questions_of_the_literal_twin(classes):
    x, y = literal.tangled(classes, 80, 300)
    labels = (1 * y + (classes == 3) * x[:, 0] * y).tolist()
    sample = problem_of(packed_learner("tree"), pack(x), labels, test=10).sample()
    growth = grow_tree(Patterns.of(sample), sample.labels[:70], classes, 4, least=8000)
    found = [
        (set(np.flatnonzero(growth.members[step.node].any(axis=0)).tolist()), f"x{step.column}")
        for step in growth.steps
    ]
    assert len(found) == 4
    assert found == list(literal.tree_steps(x, labels, set(range(70)), 4, 8000))


def unpacked(x, names):
    return RawRows.from_columns(dict(zip(names, x.T, strict=True)))


@pytest.mark.parametrize(
    ("trainer", "as_rows"),
    [
        (packed_learner("stumps", v=4), pack),
        (packed_learner("tree"), pack),
        (packed_learner("points"), pack),
        *((learner(name, v=3), unpacked) for name in ("stumps", "tree", "points")),
    ],
    ids=["packed stumps", "packed tree", "packed points", "stumps", "tree", "points"],
)
def test_held_out_rows_and_the_order_of_columns_reach_no_candidate(trainer, as_rows):
    def candidates(x, y, names):
        problem = problem_of(trainer, as_rows(x, names), y, halves=2, columns_from_rows=True)
        rows = train_half(trainer, problem, 0)
        return problem, [(row["classifier"], row["weight"], row["v"]) for row in rows]

    x, y = literal.tangled(0, 120, 200)
    rng, names = np.random.default_rng(0), np.array([f"k{j}" for j in range(400)])
    problem, expected = candidates(x, y, names[:200].tolist())
    held_out = problem.half(0).held_out
    x = np.hstack([x, np.zeros((120, 200), bool)])
    x[held_out], y[held_out] = rng.random((60, 400)) < 0.5, rng.random(60) < 0.5
    order = rng.permutation(400)
    assert "k" in expected[0][0]
    assert candidates(x[:, order], y, names[order].tolist())[1] == expected


@pytest.mark.parametrize(
    "goal", [Goal(min_sensitivity=0.7), Goal(false_negative_cost=3), Goal(risk=True)]
)
def test_nor_do_held_out_rows_own_columns_reach_a_goals_candidates(goal):
    def candidates(x, names):
        problem = problem_of(trainer, pack(x, names), y, goal=goal, columns_from_rows=True)
        rows = train_half(trainer, problem, 0)
        return problem, [(row["classifier"], row["weight"]) for row in rows]

    trainer, (x, y) = packed_learner("points"), literal.tangled(0, 160, 200)
    rng, names = np.random.default_rng(0), np.array([f"k{j}" for j in range(400)])
    problem, expected = candidates(x, names[:200].tolist())
    held_out, x = problem.half(0).held_out, np.hstack([x, np.zeros((160, 200), bool)])
    x[held_out, 200:] = y[held_out, None] ^ (rng.random((len(held_out), 200)) < 0.1)
    order = rng.permutation(400)
    assert '"k' in expected[0][0]
    assert candidates(x[:, order], names[order].tolist())[1] == expected


@pytest.mark.parametrize("name", PACKED_LEARNERS)
def test_on_all_rows_each_column_is_paid_for_and_the_audit_agrees(name):
    x, y = literal.tangled(0, 300, 200)
    trainer = packed_learner(name)
    problem = problem_of(trainer, pack(x), y)
    best = winner(trainer, problem)
    found = audit(trainer, best.classifier, problem.sample(), problem.terms)
    # Two rules: ζ(2), 2! orders, the kind, and a column and value each. Two questions: the size,
    # one of two shapes, a column each, and the classes of three leaves, of which two must differ.
    ways = {"stumps": 9 * math.pi**2 / 6 / 2 * 2 * 400**2, "tree": 12 * 2 * 200**2 * 4}
    # An item of two conditions: its count and length, 2! orders, a column and a side each, the
    # largest points, its own, and the cut-off.
    ways["points"] = 1 / (0.2 * 0.8) / 0.15 / 2 * 400**2 * 2 * 2 * 3
    assert (found["size"], len(problem.roles.rows(Role.REFERENCE))) == (2, 0)
    assert found["nats"] == pytest.approx(math.log(ways[name])) == best.row["nats"]
    assert found["certificate"] == pytest.approx(best.row["certificate"])
    finer = type(best.classifier).model_validate_json(
        best.classifier.model_dump_json().replace(":0.0", ":0.5")
    )
    with pytest.raises(Mismatch):
        audit(trainer, finer, problem.sample(), problem.terms)


def test_equivalents_are_all_the_columns_equal_or_opposite_in_these_rows():
    x, _ = literal.tangled(0, 70, 400)
    x[:50, 200:330] = x[:50, [0]]
    alike = Alike.of(pack(x).take(np.arange(50)), "x0")
    agreements = (x[:50] == x[:50, [0]]).sum(axis=0)
    expected = {(f"x{j}", not n) for j, n in enumerate(agreements) if j and n in (0, 50)}
    listed = alike.listed()
    assert set(alike.named(alike.others)) == expected
    assert listed.count == len(expected) > MOST_LISTED == len(listed.same + listed.opposite)
    assert {(name, True) for name in listed.opposite} <= expected
    assert {(name, False) for name in listed.same} <= expected


@pytest.mark.parametrize(
    "form",
    [
        np.ascontiguousarray,
        lambda x: np.asfortranarray(x, np.float32),
        lambda x: x.astype(np.int64),
        scipy.sparse.csr_array,
        lambda x: scipy.sparse.csc_matrix(x * 1.0),
        scipy.sparse.coo_array,
    ],
)
def test_every_kind_of_matrix_packs_to_its_values(form, monkeypatch):
    monkeypatch.setattr("scmlearn.packing._CELLS", 500)
    x, _ = literal.tangled(0, 131, 120)
    rows = pack(form(x))
    assert np.array_equal(rows.only([f"x{j}" for j in range(120)]).values, x)


@pytest.mark.parametrize("value", [2, -1, 0.5, np.nan])
def test_a_matrix_with_any_other_value_is_not_packed(value):
    x = np.array([[0, 1], [1, value]])
    assert pack(x) is None
    assert pack(scipy.sparse.csr_array(x)) is None
    assert pack(scipy.sparse.csr_array(([1, 1], [0, 0], [0, 2]))) is None  # 1 + 1


@pytest.mark.parametrize("estimator", [SetCoveringMachine("stumps"), SmallTree()])
def test_estimators_pack_a_sparse_matrix_and_name_its_equivalents(estimator):
    x = np.random.default_rng(0).random((200, 300)) < 0.2
    x[:, 7], y = x[:, 150], x[:, 150] | x[:, 20]
    fitted = estimator.fit(scipy.sparse.csr_array(x), y)
    named = {name for rule in fitted.equivalent_ for name in (rule["column"], *rule["same"])}
    assert named == {"x7", "x20", "x150"}
    assert fitted.certificate_ < 0.2
    assert np.array_equal(fitted.predict(x), y)
    assert np.array_equal(fitted.predict(scipy.sparse.csc_array(x)), y)
    fitted.set_params(columns_from_rows=True, select="bound").fit(scipy.sparse.csr_array(x), y)
    assert fitted.certificate_ is None
    assert "columns_from_rows" in str(fitted)
