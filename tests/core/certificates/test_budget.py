import itertools
from fractions import Fraction

import numpy as np
import pytest

from scmlearn.certificates.budget import Budget
from scmlearn.certificates.goals import Goal
from scmlearn.data.rows import RawRows
from scmlearn.learners import LEARNERS
from scmlearn.search.problem import Examples, Protocol, prepare
from tests.core.problems import learner

GOALS = [Goal(), Goal(min_sensitivity=0.8), Goal(false_negative_cost=5)]
RUNS = [
    (names, inferred, halves, goal)
    for names, inferred, halves, goal in itertools.product(
        [["ivm"], ["scorecard"], list(LEARNERS)], [False, True], [0, 3, 8], GOALS
    )
    if not (goal and inferred)
]


def terms_of(learners, inferred, halves, goal):
    rows = np.arange(400)
    examples = Examples(RawRows.from_columns({"x": rows}), rows % 2, rows < 0, rows, inferred)
    return prepare(examples, learners, Protocol(halves=halves, goal=goal)).terms


@pytest.mark.parametrize("per_class", [False, True])
def test_the_shares_of_every_kind_of_run_sum_to_all_of_delta(per_class):
    for names, inferred, halves, goal in RUNS:
        learners = list(map(learner, names))
        terms, uses = terms_of(learners, inferred, halves, goal), []
        for place, share in Budget(terms).shares(names).items():
            name, _, *where = place.split()
            if where[0] == "half" and int(where[1]) >= halves:
                uses += share.walk_and_test()
            elif per_class:
                overall, each = share.by_class(2)
                uses += [overall, each, each]
            elif where[0] == "all":
                uses += learner(name).theorem(inferred).shares(share)
            else:
                uses.append(share)
        assert sum(use.fraction for use in uses) == 1, (names, inferred, halves, goal)
        assert sum(use.level for use in uses) == pytest.approx(0.05)


def test_the_ivm_pays_for_each_kernel_each_size_and_an_inferred_class():
    ivm = learner("ivm", kernels=["linear", "affine(a=1)"], v=10)
    share = Budget(terms_of([ivm, learner("stumps")], True, 0, Goal())).on_all_rows
    assert {use.fraction for use in ivm.theorem(True).shares(share)} == {
        Fraction(1, 2 * 2 * 10 * 2)
    }


def test_weights_are_rounded_down_and_add_exactly_in_any_order():
    names = list(LEARNERS)
    budget = Budget(terms_of(list(map(learner, names)), False, 7, Goal()))
    weights = [w for n in names for h in range(7) for w in budget.track_of(h).weights(n, [4, 2, 1])]
    assert sum(weights) == sum(weights[::-1]) == sum(map(Fraction, weights))
    assert 0.8 - 1e-9 < sum(weights) <= Fraction(4, 5)


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_the_overall_error_takes_a_third_and_the_classes_the_rest(classes):
    overall, each = Budget(terms_of([learner("stumps")], False, 0, Goal())).whole.by_class(classes)
    assert (overall.fraction, classes * each.fraction) == (Fraction(1, 3), Fraction(2, 3))
