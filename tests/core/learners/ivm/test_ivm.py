import math

import numpy as np
import pytest
from scipy.stats import norm

from scmlearn import bounds
from scmlearn.checking.rebuilding import audit
from scmlearn.data.draws import Role, Roles
from scmlearn.data.preprocessing import Declarations
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.forms.gaussian_process.posterior import Posterior
from scmlearn.learners.ivm.greedy import GreedyPosterior
from scmlearn.learners.protocol import Mismatch
from scmlearn.search.problem import Problem
from tests.core.problems import gridded, learner, paths, problem, table

KERNELS = ["linear", "affine(a=10)", "rbf(a=10, gamma=1)", "rbf(a=1, gamma=50)"]


def weight_space_ivm(x, y, steps):
    """Each candidate's Gaussian posterior over the weights, and its entropy, worked out in full."""
    mean, covariance, taken = np.zeros(x.shape[1]), np.eye(x.shape[1]), []
    for _ in range(steps):
        candidates = []
        for i in sorted(set(range(len(x))) - set(taken)):
            direction = covariance @ x[i]
            spread = math.sqrt(1 + x[i] @ direction)
            z = y[i] * (x[i] @ mean) / spread
            ratio = norm.pdf(z) / norm.cdf(z)
            new_mean = mean + y[i] * ratio * direction / spread
            new = covariance - ratio * (z + ratio) * np.outer(direction, direction) / spread**2
            entropy = 0.5 * np.linalg.slogdet(2 * math.pi * math.e * new)[1]
            candidates.append((entropy, i, new_mean, new))
        _, row, mean, covariance = min(candidates, key=lambda candidate: candidate[0])
        taken.append(row)
    return taken, mean, covariance


@pytest.mark.parametrize("seed", range(4))
def test_linear_machine_agrees_with_the_weight_space_one(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 3))
    y = x @ [1, -1, 0.5] + rng.normal(0, 0.7, 40) > 0
    trainer = learner("ivm", kernels="linear", v=12)
    prepared = problem(trainer, {f"x{j}": x[:, j] for j in range(3)}, y)
    (path,) = paths(trainer, prepared)
    taken, mean, covariance = weight_space_ivm(x, np.where(y, 1, -1), 12)
    assert [row["vector"] for row in path] == taken
    assert path[-1]["train_errors"] == ((x @ mean >= 0) != y).sum()
    expected = norm.cdf(x @ mean / np.sqrt(1 + np.einsum("ij,jk,ik->i", x, covariance, x)))
    classifier = trainer.decode(path, prepared.sample())
    assert classifier.form(prepared.preprocessing).probability(prepared.raw) == pytest.approx(
        expected, abs=1e-10
    )


@pytest.mark.parametrize("name", [*KERNELS, "affine(a=1e6)"])
@pytest.mark.parametrize("outlier", [1, 1e4, 1e50])
def test_compiled_steps_equal_rating_every_row_in_numpy_to_the_bit(name, outlier):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(5, 1100))
    y = (vectors[0] + rng.normal(0, 0.5, 1100) > 0)[:1050]
    vectors[1, ::97] *= outlier
    kernel = Kernel.parse(name).fitted(vectors[:, 1:40])
    fast, plain = (each(kernel, vectors, y, 30) for each in (GreedyPosterior, Posterior))
    free = list(range(len(y)))
    for _ in range(30):
        information = plain.information()
        tied = [
            row for row in np.flatnonzero(information == information[free].max()) if row in free
        ]
        row = min(tied, key=lambda row: (*vectors[:, row], y[row]))
        assert fast.most_informative() == row
        fast.take(row), plain.take(row), free.remove(row)
        assert np.array_equal([fast.mean, fast.variance], [plain.mean, plain.variance], True)


def with_training_rows(prepared, rows):
    """The same reference rows and preprocessing, and only these training rows, in this order."""
    rows = np.concatenate([prepared.roles.rows(Role.REFERENCE), rows])
    roles = Roles(prepared.roles.role[rows], prepared.roles.fold[rows])
    parts = prepared.raw.take(rows), prepared.labels[rows], np.arange(len(rows)), roles
    return Problem(*parts, prepared.preprocessing, prepared.terms, prepared.protocol)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("seed", range(6))
def test_any_shuffled_subset_with_the_chosen_rows_gives_the_same_classifier(kernel, seed):
    trainer, rng = learner("ivm", kernels=kernel, v=12), np.random.default_rng(seed)
    columns, y = gridded(seed, rows=[60, 600][seed % 2], levels=[3, 5, 1000][seed % 3])
    whole = problem(trainer, columns, y, scaling="reference")
    x = whole.sample().raw

    def trained(prepared):
        classifier = trainer.decode(next(paths(trainer, prepared)), prepared.sample())
        order = [(row.values, row.positive) for row in classifier.compression]
        return classifier, (order, classifier.form(whole.preprocessing).probability(x).tolist())

    classifier, expected = trained(whole)
    chosen = [row.row for row in classifier.compression]
    others = np.setdiff1d(whole.roles.rows(Role.TRAIN), chosen)
    for share in (0, 0.3, 1):
        rows = rng.permutation([*chosen, *others[rng.random(len(others)) < share]])
        assert trained(with_training_rows(whole, rows))[1] == expected


def test_kernels_are_the_stated_formulas():
    reference = np.array([[0.0, 3.0, 0.0], [0.0, 0.0, 4.0]])  # squared distances 9, 16 and 25
    a, b = np.array([[2.0], [1.0]]), np.array([[4.0], [3.0]])

    def value(name):
        return Kernel.parse(name).fitted(reference).between(a, b)[0]

    assert value("linear") == 11
    assert value("rbf(a=2, gamma=3)") == pytest.approx(2 * math.exp(-3 * 8 / 16))
    assert value("affine(a=2)") == pytest.approx(2 * ((1 * 3 + (-1 / 3) * (5 / 3)) / 16 + 1))


@pytest.mark.parametrize("inferred", [False, True])
def test_bounds_are_charged_for_the_kernels_and_for_v(inferred):
    trainer = learner("ivm", kernels=KERNELS, v=30)
    rows = table(trainer, problem(trainer, *gridded(0, rows=32), inferred=inferred))
    m, choices = 24, 4 * (1 + inferred)
    assert rows["size"].tolist() == [*range(1, 25), *[24] * 6] * 4
    nats = [math.log(math.comb(m, d) * (math.pi * (d + 1)) ** 2 / 6 * choices) for d in rows["d"]]
    assert rows["nats"].tolist() == pytest.approx(nats)
    stable = bounds.stable(m, rows["d"] + rows["k"], 0.05 / choices / 30)
    assert rows["bound_stable"].tolist() == rows["certificate"].tolist() == pytest.approx(stable)
    hoeffding = bounds.hoeffding(m, rows["d"], rows["train_errors"], 0.05 / choices)
    assert rows["bound_hoeffding"].tolist() == pytest.approx(hoeffding)


@pytest.mark.parametrize("kernel", KERNELS)
def test_audit_accepts_the_greedy_rows_and_no_others(kernel):
    trainer = learner("ivm", kernels=kernel, v=6)
    prepared = problem(trainer, *gridded(2, rows=90), test=20, scaling="reference")
    (path,), sample = paths(trainer, prepared), prepared.sample()
    classifier = trainer.decode(path, sample)
    found = audit(trainer, classifier, sample, prepared.terms)
    assert found == pytest.approx({n: path[-1][n] for n in found}, abs=1e-9)
    assert found["test_errors"] == path[-1]["test_errors"]
    first, second, *rest = classifier.compression
    with pytest.raises(Mismatch, match=r"at step 1 .* the greedy choice is row"):
        audit(
            trainer,
            classifier.model_copy(update={"compression": (second, first, *rest)}),
            sample,
            prepared.terms,
        )


def test_only_fitted_kernels_take_reference_rows():
    columns, y = gridded(0, rows=100, text=False)
    for kernel, m in (("linear", 100), ("rbf", 80)):
        assert problem(learner("ivm", kernels=kernel), columns, y).shape.m == m
    assert not Declarations("none").needs_reference(problem(learner("scm1"), columns, y).raw, True)


@pytest.mark.parametrize("text", ["poly", "rbf(c=1)", "rbf(a=-1)", "rbf(a)", "linear(a=2)", ""])
def test_a_wrong_kernel_name_is_explained(text):
    with pytest.raises(ValueError, match="is no kernel"):
        Kernel.parse(text)
