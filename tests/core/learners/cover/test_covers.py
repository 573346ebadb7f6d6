import math

import numpy as np
import pytest

from scmlearn.basics.wording import ClassNames
from scmlearn.checking.rebuilding import audit
from scmlearn.learners.cover import dyadic, scm1
from scmlearn.learners.cover.balls import candidate_centers
from tests.core.learners.cover import literal
from tests.core.problems import gridded, learner, paths, problem, table

TWINS = {"scm2": literal.Scm2, "scm1": literal.Scm1, "stumps": literal.Stumps}
GRID = {"p": [0.1, 0.75, 1, 3, math.inf], "v": 5, "l_star": [3, 0, 1], "radius_steps": 2}
every_cover = pytest.mark.parametrize("name", TWINS)


def assert_agrees_with_twin(trainer, prepared, fold):
    sample, settings = prepared.sample(fold), trainer.settings
    choices = len(settings.kind)
    choices *= {
        "scm2": settings.radius_steps * len(settings.metric),
        "scm1": len(settings.metric),
    }.get(trainer.name, 1)
    for path in paths(trainer, prepared, fold):
        twin = TWINS[trainer.name](sample, path[0])
        twin.centers = candidate_centers(sample, settings).tolist()
        for row in path:
            rule = twin.step()
            expected = twin.counts() | (rule.columns if rule else dict.fromkeys(trainer.columns))
            assert {column: row[column] for column in expected} == expected
            assert row["nats"] == pytest.approx(-math.log(twin.prior() / choices), abs=1e-9)


@every_cover
@pytest.mark.parametrize("seed", range(9))
def test_agrees_with_the_literal_machine_rule_for_rule(name, seed):
    metric = ["l2", "l1", "linf"][seed % 3]
    trainer = learner(name, **GRID, metric=metric, radius_max=2, max_centers=[12, 99][seed % 4 > 0])
    prepared = problem(
        trainer,
        *gridded(seed, rows=40, text=seed % 2 == 0),
        test=6,
        folds=4,
        scaling=["none", "reference"][seed > 5],
    )
    assert_agrees_with_twin(trainer, prepared, fold=seed % 3 - 1)


@pytest.mark.parametrize("levels", [12, 1000])
def test_long_walks_agree_with_the_literal_machine(levels):
    trainer = learner("scm1", p=[0.4, 1, 3], v=4, max_centers=8)
    prepared = problem(trainer, *gridded(1, rows=200, levels=levels, text=False))
    assert_agrees_with_twin(trainer, prepared, fold=-1)


def test_scm1_gives_the_same_table_when_it_must_forget_its_sorted_rows(monkeypatch):
    trainer = learner("scm1", p=[0.5, 2], v=12, max_centers=70)
    prepared = problem(trainer, *gridded(1, rows=900, levels=4))
    roomy = table(trainer, prepared)
    monkeypatch.setattr(scm1, "_room_for_orders", lambda centers, m: m)
    assert table(trainer, prepared).equals(roomy)


@pytest.mark.parametrize("seed", range(4))
def test_scm1_keeps_its_ceilings_under_a_penalty_that_swamps_the_negatives(seed):
    trainer = learner("scm1", p=[1e17, 1e100], v=8)
    prepared = problem(trainer, *gridded(seed, rows=36, levels=3, text=False))
    assert_agrees_with_twin(trainer, prepared, fold=-1)


@pytest.mark.parametrize("name", ["scm2", "stumps"])
@pytest.mark.parametrize("l_star", [[7, 5], [9]])
def test_fine_cuts_agree_with_the_literal_machine(name, l_star):
    rng = np.random.default_rng(1)
    columns = {"a": rng.random(16) ** 4, "b": rng.normal(0.5, 0.5, 16)}
    grid = {"p": [1, 0.3], "v": 3, "l_star": l_star, "radius_steps": 1, "radius_max": 1.7}
    trainer = learner(name, **grid)
    assert_agrees_with_twin(trainer, problem(trainer, columns, rng.random(16) < 0.5), fold=-1)


@pytest.mark.parametrize("name", ["scm2", "stumps"])
def test_wide_counts_give_the_same_table_as_narrow_ones(name, monkeypatch):
    trainer = learner(name, **GRID, radius_max=2)
    prepared = problem(trainer, *gridded(0, rows=700, levels=20))
    narrow = table(trainer, prepared)
    monkeypatch.setattr(dyadic, "MOST_ROWS_IN_16_BITS", 0)
    assert table(trainer, prepared).equals(narrow)


@every_cover
@pytest.mark.parametrize("rows", [8191, 33_000, 140_000])
def test_counts_do_not_overflow(name, rows):
    x = np.linspace(0, 1, rows)
    y = (x > 0.5) ^ (np.arange(rows) % 100 == 99)
    grid = {
        "p": [1],
        "v": 1,
        "l_star": [0, 5],
        "radius_steps": 1,
        "radius_max": 1,
        "max_centers": 20,
    }
    trainer = learner(name, **grid)
    prepared = problem(trainer, {"x": x}, y)
    for path in paths(trainer, prepared):
        sample = prepared.sample()
        wrong = trainer.decode(path, sample).form(sample.preprocessing).predict(sample.raw) != y
        assert path[0]["train_errors"] == wrong.sum() < rows / 10


@every_cover
def test_disjunction_is_conjunction_on_exchanged_labels(name):
    columns, y = gridded(3, rows=60)
    both = [learner(name, **GRID, kind=k, radius_max=2) for k in ("disjunction", "conjunction")]
    one, other = (
        table(t, problem(t, columns, labels)) for t, labels in zip(both, (y, ~y), strict=True)
    )
    same = [*both[0].columns, "size", "k", "nats", "train_errors"]
    assert one[same].equals(other[same])
    assert one["train_false_positives"].equals(other["train_false_negatives"])


@every_cover
@pytest.mark.parametrize("seed", range(3))
def test_every_cell_decodes_to_the_classifier_that_was_counted(name, seed):
    trainer = learner(name, **GRID | {"l_star": [4], "p": [0.5, 2]}, metric=["l2", "l1"])
    prepared = problem(trainer, *gridded(seed, rows=70), test=15, scaling="reference")
    sample = prepared.sample()
    for path in paths(trainer, prepared):
        for v, row in enumerate(path, 1):
            found = audit(trainer, trainer.decode(path[:v], sample), sample, prepared.terms)
            assert found == pytest.approx({n: row[n] for n in found}, abs=1e-9)
            assert "test_false_negatives" in found


@pytest.mark.parametrize("seed", range(6))
def test_scm1_is_rebuilt_from_its_compression_set_and_message_alone(seed):
    trainer = learner("scm1", **GRID)
    prepared = problem(trainer, *gridded(seed, rows=50, text=False), test=10)
    sample = prepared.sample()
    for path in paths(trainer, prepared):
        classifier = trainer.decode(path, sample)
        kept = {r.row: (list(r.values.values()), r.positive) for r in classifier.compression}
        message = set(kept) - {ball.center for ball in classifier.rules}
        spared = classifier.kind == "conjunction"
        positives = [x for x, label in kept.values() if label == spared]
        covered = np.zeros(len(sample.x), bool)
        for center, label in (kept[row] for row in set(kept) - message):
            reach, away = (
                np.array([literal.distance(center, x, [False] * len(x), "l2") for x in rows])
                for rows in (positives, sample.x)
            )
            covered |= away > reach.max() if label == spared else away < reach.min()
        assert (covered != spared).tolist() == classifier.form(sample.preprocessing).predict(
            sample.raw
        ).tolist()
        assert all((covered[row] != spared) == label for row, (_, label) in kept.items())


@every_cover
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0.1, 0.5, 0.9], [True, True, True]),
        ([0.1, 0.5, 0.9, 0.7], [False, False, True, False]),
        ([0.5, 0.5, 0.5, 0.5], [True, False, True, False]),
        ([0.2], [False]),
    ],
    ids=["one class", "a class of one row", "duplicates with opposite labels", "one row"],
)
def test_degenerate_rows_train(name, x, y):
    trainer = learner(name, **GRID, radius_max=1)
    assert_agrees_with_twin(trainer, problem(trainer, {"x": np.array(x)}, y), fold=-1)


@every_cover
def test_where_no_rule_helps_the_classifier_is_constant_and_says_so(name):
    trainer = learner(
        name, p=math.inf, kind="conjunction", v=2, l_star=1, radius_steps=1, radius_max=1
    )
    prepared = problem(trainer, {"x": np.full(4, 0.5)}, [True, False, True, True])
    (path,) = paths(trainer, prepared)
    classifier = trainer.decode(path, prepared.sample())
    assert [row["size"] for row in path] == [0, 0]
    assert classifier.form(prepared.preprocessing).describe(ClassNames(("well", "ill"))) == [
        "always ill: no rule does enough better"
    ]


@every_cover
def test_an_inferred_positive_class_is_paid_for_once(name):
    def nats(kind, inferred):
        trainer = learner(name, kind=kind, p=1, v=1, l_star=1, radius_steps=1, radius_max=1)
        return table(trainer, problem(trainer, *gridded(1), inferred=inferred))["nats"][0]

    free, both = nats("conjunction", False), ["conjunction", "disjunction"]
    for paid in (nats("conjunction", True), nats(both, False), nats(both, True)):
        assert paid == pytest.approx(free + math.log(2))
