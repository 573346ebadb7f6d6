import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.data.draws import Draw, Role, default_reference_rows, one_per_group, shuffled
from scmlearn.data.preprocessing import Declarations, flat_in_reference
from scmlearn.data.rows import RawRows
from tests.core.problems import gridded, learner, problem

ROWS = RawRows.from_columns(
    {
        "age": np.array([20, 60, np.nan, 30]),
        "flat": np.full(4, 7.0),
        "empty": np.full(4, np.nan),
        "town": Words(np.array([1, 0, -1, 1]), ("b", "a")),
    }
)


def scaled_numbers(declarations, row):
    return declarations.fit(ROWS).scale(np.array([[*row, 0]]))[0, :3].tolist()


def test_reference_scaling_maps_the_range_fills_the_median_and_does_not_clip():
    assert scaled_numbers(Declarations(), [100, 9, 5]) == [2, 2, 5]
    assert scaled_numbers(Declarations(), [np.nan] * 3) == [0.25, 0, 0]


def test_declared_scaling_fills_the_mid_range():
    declared = Declarations("declared", dict.fromkeys(["age", "flat", "empty"], (0, 200)))
    assert scaled_numbers(declared, [50, np.nan, 400]) == [0.25, 0.5, 2]


def test_no_scaling_only_fills():
    assert scaled_numbers(Declarations("none"), [np.nan, 9, np.nan]) == [30, 9, 0]


def test_missing_is_a_category_and_unseen_ones_have_no_indicator():
    fitted = Declarations().fit(ROWS)
    assert fitted.features[3].categories == ("", "a", "b")
    new = RawRows.from_columns({"town": Words(np.array([0, 1, 2]), ("a", "", "z"))})
    vectors = fitted.vectors(np.column_stack([np.zeros((3, 3)), new.values]))
    assert vectors[3:].T.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


def test_columns_that_only_the_reference_sees_as_flat_are_found():
    assert flat_in_reference(ROWS, np.array([0, 3]), np.arange(len(ROWS))) == ["town"]
    assert flat_in_reference(ROWS, np.array([2]), np.arange(len(ROWS))) == ["age", "town"]


@pytest.mark.parametrize(
    ("rows", "expected"), [(3, 0), (40, 10), (200, 20), (768, 38), (10**6, 1000)]
)
def test_number_of_reference_rows(rows, expected):
    assert default_reference_rows(rows) == expected


@pytest.mark.parametrize(
    ("name", "scaling", "text", "m"),
    [
        ("scm1", "reference", False, 80),
        ("scm1", "none", True, 100),
        ("stumps", "none", False, 100),
        ("stumps", "none", True, 80),
        ("ivm", "train", True, 100),
    ],
)
def test_reference_rows_are_drawn_only_when_needed(name, scaling, text, m):
    prepared = problem(learner(name), *gridded(0, rows=100, text=text), scaling=scaling)
    assert prepared.shape.m == m
    assert prepared.terms.certified == (scaling != "train")


def test_training_and_test_rows_have_no_say_in_the_preprocessing():
    columns, y = gridded(0, rows=120, levels=100, text=False)
    first = problem(learner("scm2"), columns, y, test=20, scaling="reference")
    others = first.roles.role != Role.REFERENCE
    changed = {name: np.where(others, 1e6, values) for name, values in columns.items()}
    second = problem(learner("scm2"), changed, ~y, test=20, scaling="reference")
    assert second.preprocessing == first.preprocessing
    assert second.roles.role.tolist() == first.roles.role.tolist()


def test_folds_part_the_training_rows_evenly():
    prepared = problem(
        learner("scm2"), *gridded(0, rows=103), test=10, scaling="reference", folds=5
    )
    assert np.bincount(prepared.roles.fold + 1).tolist() == [30, 15, 15, 15, 14, 14]
    assert (prepared.roles.fold >= 0).tolist() == (prepared.roles.role == Role.TRAIN).tolist()
    sample = prepared.sample(3)
    assert sample.count().sum(axis=1).tolist() == [59, 14, 10]
    assert sample.ids[:59].tolist() == sorted(sample.ids[:59])


def test_each_row_of_a_group_can_be_the_one_kept():
    groups = np.array([5, 5, 2, 5, 2, 9])
    kept = [one_per_group(groups, seed).tolist() for seed in range(40)]
    assert all(sorted(groups[rows]) == [2, 5, 9] for rows in kept)
    assert {row for rows in kept for row in rows} == set(range(6))


def test_draws_differ_by_seed_and_by_purpose():
    draws = {tuple(shuffled(20, seed, draw)) for seed in (0, 1) for draw in Draw}
    assert len(draws) == 2 * len(Draw)
