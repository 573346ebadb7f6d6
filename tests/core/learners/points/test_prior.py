"""The prior on tables, summed over two conditions that between them have all the mass."""

import itertools
import math

import pytest

from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.learners.points.prior import greatest_start, items_nats, points_nats, table_nats

A, B = Condition(column="a", test=">", cut=1), Condition(column="b", test="missing")
LITERALS = [A, B, A.negated(), B.negated()]


def halves(condition):
    return math.log(2)


def items(*points):
    return tuple(Item(conditions=(c,), points=p) for c, p in zip((A, B), points, strict=False))


def mass(nats):
    return math.fsum(math.exp(-each) for each in nats)


def test_sets_of_items_sum_to_at_most_one():
    joined = [item for n in range(1, 5) for item in itertools.combinations(LITERALS, n)]
    sets = [chosen for n in range(6) for chosen in itertools.combinations(joined, n)]
    assert 0.4 < mass(items_nats(chosen, halves) for chosen in sets) <= 1


@pytest.mark.parametrize("count", [0, 1, 2])
def test_points_and_cutoffs_sum_to_at_most_one(count):
    lists = itertools.product([(p,) for p in range(-11, 12)], repeat=count)
    chosen = [items(*points) for points in lists]
    tallies = (Tally(items=each, cutoff=cutoff) for each in chosen for cutoff in range(-23, 23))
    assert 0.6 < mass(map(points_nats, tallies)) <= 1 + 1e-12


@pytest.mark.parametrize("count", [0, 1])
def test_points_and_starts_of_three_classes_sum_to_at_most_one(count):
    """Allowed starts all cost alike, so they are only counted."""

    def with_all_starts(chosen):
        def nats(start):
            return points_nats(ClassTallies(items=chosen, start=start))

        reach = greatest_start(chosen)
        assert nats((0, 0, -reach - 1)) == math.inf
        return nats((-reach, reach, 0)) - 3 * math.log(2 * reach + 1)

    lists = itertools.product(itertools.product(range(-10, 11), repeat=3), repeat=count)
    chosen = [items(*points) for points in lists if all(map(any, points))]
    assert 0.6 < mass(map(with_all_starts, chosen)) <= 1 + 1e-12


def test_whole_tables_of_lone_conditions_sum_to_at_most_their_share():
    lone = [Item(conditions=(c,), points=(p,)) for c in LITERALS for p in range(-11, 12)]
    tallies = (Tally(items=(item,), cutoff=cutoff) for item in lone for cutoff in range(-13, 13))
    assert 0.08 < mass(table_nats(each, 2, halves) for each in tallies) <= 0.2 * 0.8 * 0.8


def test_the_opposite_table_costs_the_same():
    opposed = tuple(Item(conditions=(c.negated(),), points=(p,)) for c, p in [(A, 3), (B, 2)])
    for cutoff in range(-1, 6):
        table, opposite = (
            Tally(items=items((3,), (2,)), cutoff=cutoff),
            Tally(items=opposed, cutoff=4 - cutoff),
        )
        assert table_nats(table, 2, halves) == table_nats(opposite, 2, halves) < math.inf


@pytest.mark.parametrize(
    ("tally", "classes"),
    [
        (Tally(items=items((1,)) * 2, cutoff=0), 2),
        (Tally(items=items((1,)), cutoff=0), 3),
        (ClassTallies(items=items((1, 0)), start=(0, 0)), 2),
        (ClassTallies(items=items((1, 0, 0)), start=(0, 0, 0)), 4),
        (ClassTallies(items=items((11, 0, 0)), start=(0, 0, 0)), 3),
        (ClassTallies(items=items((0, 0, 0)), start=(0, 0, 0)), 3),
    ],
)
def test_other_tables_have_no_mass(tally, classes):
    assert table_nats(tally, classes, halves) == math.inf
