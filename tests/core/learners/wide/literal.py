"""The learners of packed rows written straight from their definitions, with sets and loops."""

import math

import numpy as np

from scmlearn.data.rows import name_hash


def tangled(seed, rows, columns):
    """Columns of every density, with copies, opposites and constants, and noisy labels."""
    rng = np.random.default_rng(seed)
    x = rng.random((rows, columns)) < rng.choice([0, 0.03, 0.1, 0.5, 0.9, 1], columns)
    x[:, :2] = rng.random((rows, 2)) < 0.3
    copies = rng.integers(2, columns, columns // 3)
    x[:, copies] = x[:, rng.integers(0, 12, len(copies))] ^ (rng.random(len(copies)) < 0.3)
    return x, (x[:, 0] | x[:, 1]) ^ (rng.random(rows) < [0.1, 0.5][seed % 2])


def ones_of(x, training):
    """The rows with a 1, of each column that varies in the training rows."""
    ones = {f"x{j}": set(np.flatnonzero(column).tolist()) for j, column in enumerate(x.T)}
    return {name: rows for name, rows in ones.items() if 0 < len(rows & training) < len(training)}


def cover(x, y, training, kind, p, v):
    """Each rule's column and test, and the rows that are covered once it is added."""
    ones, everything = ones_of(x, training), set(range(len(y)))
    hashes = {name: name_hash(name) for name in ones}
    negatives = {row for row in training if y[row] == (kind == "disjunction")}
    covered = set()
    for _ in range(v):
        ranked = []
        for name, rows in ones.items():
            for test, covers in (("<=", everything - rows), (">", rows)):
                new = (covers & training) - covered
                q, r = len(new & negatives), len(new - negatives)
                if q and not (r and p == math.inf):
                    ranked.append((-(q - p * r) if r else -q, r, hashes[name], test, name, covers))
        if not ranked:
            return
        *_, test, name, covers = min(ranked, key=lambda rule: rule[:4])
        covered = covered | covers
        yield name, test, covered


def tree_steps(x, labels, training, most, least):
    """The rows that each question parts, and its column."""

    def cost(rows):
        counts = [sum(labels[row] == label for row in rows) for label in set(labels)]
        entropy = [round(4096 * n * math.log(n or 1)) for n in (len(rows), *counts)]
        return entropy[0] - sum(entropy[1:]) + 4096 * (len(rows) - max(counts))

    ones, leaves = ones_of(x, training), [training]
    for _ in range(most):
        loss, age, _, name = min(
            (cost(leaf & rows) + cost(leaf - rows) - cost(leaf), age, name_hash(name), name)
            for age, leaf in enumerate(leaves)
            for name, rows in ones.items()
        )
        if -loss <= least:
            return
        leaf = leaves.pop(age)
        leaves += [leaf & ones[name], leaf - ones[name]]
        yield leaf, name


def stratified_gain(column, labels, strata):
    """Half the Mantel–Haenszel statistic, with 1 added to its variance, for the best class."""

    def of_class(label):
        excess, variance = 0.0, 1.0
        for rows in strata:
            n, ones, own = int(rows.sum()), int(column[rows].sum()), labels[rows] == label
            rate = int(own.sum()) / n
            excess += int((column[rows] & own).sum()) - rate * ones
            variance += rate * (1 - rate) / n * ones * (n - ones)
        return excess * excess / variance / 2

    return max(map(of_class, range(3))) if labels.max() == 2 else of_class(0)
