"""Every message that `rebuild` accepts is listed, on a small case, and its mass is added up."""

import contextlib
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.certificates.priors import dyadic_nats, subset_nats
from scmlearn.learners.cover.balls import Ball, Balls
from scmlearn.learners.cover.stumps import Stump, StumpCover
from scmlearn.learners.protocol import Mismatch
from tests.core.learners.cover.literal import dyadic_points, zeta
from tests.core.problems import learner, paths, problem

X, Y = {"x": np.array([0.1, 0.35, 0.6, 0.97])}, [True, False, True, True]
KINDS = ["conjunction", "disjunction"]


def subsets(items):
    items = list(items)
    return [s for size in range(len(items) + 1) for s in itertools.combinations(items, size)]


def ball(center, **code):
    return Ball(center=center, covers="inside", radius=0, closed=True, printed_radius=0, **code)


def test_the_parts_sum_to_what_zeta_gives_them():
    assert sum(math.exp(-subset_nats(5, len(s))) for s in subsets(range(5))) == pytest.approx(
        sum(map(zeta, range(6)))
    )
    total = sum(math.exp(-dyadic_nats(bits)) for bits, _ in dyadic_points(10))
    assert total == pytest.approx(sum(map(zeta, range(11))))
    assert 0.999 < sum(map(zeta, range(10_000))) < 1


def test_scm2_prior_sums_to_at_most_one():
    trainer = learner("scm2", l_star=1, radius_steps=2, radius_max=1)
    sample, total = problem(trainer, X, Y).sample(), 0
    for kind, scale, centers in itertools.product(KINDS, [0.5, 1], subsets(range(4))):
        for codes in itertools.product(dyadic_points(1), repeat=len(centers)):
            rules = [ball(c, bits=b, numerator=n) for c, (b, n) in zip(centers, codes, strict=True)]
            claimed = Balls(kind=kind, rules=rules, decides=(), metric="l2", R=scale)
            total += math.exp(-trainer.rebuild(claimed, sample)[1])
    assert total == pytest.approx(sum(zeta(d) * (zeta(0) + zeta(1)) ** d for d in range(5)))
    assert total < 1


def test_scm1_prior_sums_to_at_most_one_and_each_message_names_one_classifier():
    trainer = learner("scm1")
    sample, named = problem(trainer, X, Y).sample(), {}
    grid = np.linspace(-1, 2, 301)[:, None]
    for kind, centers in itertools.product(KINDS, subsets(range(4))):
        for borders in itertools.product(range(4), repeat=len(centers)):
            kept = tuple(sorted({*centers, *borders}))
            rules = [ball(c, border=b) for c, b in zip(centers, borders, strict=True)]
            stored = [sample.stored(row) for row in kept]
            claimed = Balls(compression=stored, kind=kind, rules=rules, decides=(), metric="l2")
            with contextlib.suppress(Mismatch):
                rebuilt, nats = trainer.rebuild(claimed, sample)
                meaning = (
                    nats,
                    rebuilt.form(sample.preprocessing)
                    .predict(replace(sample.raw, values=grid))
                    .tolist(),
                )
                assert named.setdefault((kind, kept, centers), meaning) == meaning
    assert len(named) > 30
    assert sum(math.exp(-nats) for nats, _ in named.values()) < 1


def test_stumps_prior_sums_to_at_most_one():
    trainer = learner("stumps", l_star=0)
    columns = {"x": np.linspace(0, 1, 40), "c": Words(np.arange(40) % 2, ("a", "b"))}
    sample = problem(trainer, columns, np.arange(40) > 20).sample()
    rules = [Stump(column="x", test=test, bits=0, numerator=1) for test in ("<=", ">")]
    rules += [Stump(column="c", test=t, category=c) for t in ("is", "is not") for c in "ab"]
    masses = [
        math.exp(-trainer.rebuild(StumpCover(kind=kind, rules=chosen, decides=()), sample)[1])
        for kind in KINDS
        for chosen in subsets(rules)
    ]
    assert zeta(0) + zeta(1) * (1 + zeta(0)) / 2 < sum(masses) < 1


def test_ivm_prior_sums_to_at_most_one():
    """A kernel and a set of rows name the classifier, since the greedy order follows from them."""
    trainer = learner("ivm", kernels=["linear", "rbf"], v=4)
    prepared = problem(trainer, X, Y, scaling="train")
    rows = [row for path in paths(trainer, prepared) for row in path]
    total = sum(math.comb(4, row["d"]) * math.exp(-row["nats"]) for row in rows)
    assert total == pytest.approx(sum(map(zeta, range(1, 5))))
