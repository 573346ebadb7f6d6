"""The scan against a literal one, on channels in eighths, whose sums are exact in any order."""

import numpy as np
import pytest

from scmlearn.kernels.points import scanning

RIDGE = 0.25


def literal_gain(inside, everywhere, free):
    inside, total = inside.sum(axis=0), everywhere.sum(axis=0)
    curvature, whole = (sum(sums[free : 2 * free], 1e-12) for sums in (inside, total))
    share, whitened = curvature / whole, inside[2 * free :]
    explained = sum(whitened * whitened, 1e-12) / curvature if len(whitened) else share
    residuals = inside[:free] - share * total[:free]
    left = max(1 - explained, 0) * inside[free : 2 * free] + RIDGE
    return sum(residuals * residuals / left) / 2


def literal_conditions(codes, spare, categorical, channels, free):
    """Each as the bins where it holds, and the place of its charge."""
    present = sorted(set(codes) - {spare})
    if not categorical:
        for missing in [[], [spare]][: 1 + (spare in codes)]:
            for low in range(1, len(present) + len(missing)):
                yield present[low:] + missing, 0
        return
    sums = {code: channels[codes == code].sum(axis=0) for code in present}
    order = present[::-1]
    for k in range(free):
        for sign in (-1, 1):
            order = sorted(order, key=lambda c: sign * sums[c][k] / (sums[c][free + k] + RIDGE))
            for size in range(1, (len(present) + 1) // 2 + 1):
                if set(order[:size]) != set(codes):
                    yield order[:size], size


@pytest.mark.parametrize("seed", range(24))
def test_best_conditions_are_those_of_a_literal_search(seed):
    rng, free, terms = np.random.default_rng(seed), [1, 3][seed % 2], seed % 3
    spare, categorical = rng.integers(1, 8, 8), np.arange(8) % 2 == 0
    codes = rng.integers(0, spare + (np.arange(8) < 4), (40, 8)).T.astype(np.uint8, order="C")
    parts = [(-8, 9, free), (1, 3, free), (-1, 2, terms)]
    channels = np.hstack([rng.integers(low, high, (40, n)) for low, high, n in parts]) / 8
    charges, rows = rng.integers(0, 8, (8, 9)) / 8, np.flatnonzero(rng.random(40) < 0.6)
    columns = scanning.Columns(codes, spare, categorical, np.zeros(8, np.int64), charges)
    test = scanning.Test(free, RIDGE)
    gains, holds = scanning.best_conditions(columns, np.arange(8), rows, channels, test)
    for column, (own, seen) in enumerate((each[rows], channels[rows]) for each in codes):
        literal = [
            (literal_gain(seen[np.isin(own, bins)], seen, free) - charges[column, size], bins)
            for bins, size in literal_conditions(own, spare[column], column % 2 == 0, seen, free)
        ]
        assert gains[column] == max((gain for gain, _ in literal), default=-np.inf)
        best = [np.isin(own, bins).tolist() for gain, bins in literal if gain == gains[column]]
        assert not literal or holds[column, own].tolist() in best


def test_patterns_merge_equal_rows():
    rng = np.random.default_rng(0)
    holds, labels = rng.random((4, 50)) < 0.4, rng.integers(0, 3, 50)
    design, counts, pattern = scanning.patterns(holds, labels, 3)
    assert design.tolist() == list(map(list, dict.fromkeys(map(tuple, holds.T.tolist()))))
    assert np.array_equal(design[pattern], holds.T)
    assert counts.tolist() == [
        np.bincount(labels[pattern == each], minlength=3).tolist() for each in range(len(design))
    ]
