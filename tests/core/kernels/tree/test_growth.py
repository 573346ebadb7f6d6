"""The compiled growth of a tree, against a literal one that lists every question."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from scmlearn.kernels.tree.growth import grow, reach
from scmlearn.kernels.tree.splits import MOST_LINES, NO_QUESTION, Table


def random_table(rng, classes, rows=60):
    """Few bins and coarse prices, so that many questions tie."""
    widths = rng.integers(1, 8, 4)
    used = np.maximum(widths - rng.integers(0, 2, 4), 1)  # some leave the last bin empty
    bins = rng.integers(0, used[:, None], (4, rows)).astype(np.uint8)
    noise = rng.integers(0, classes, rows)
    labels = np.where(rng.random(rows) < 0.4, noise, (bins[0] + bins[1] // 2) % classes)
    n = np.arange(rows + 1)
    return Table(
        bins=bins,
        labels=labels.astype(np.uint32),
        classes=classes,
        widest=int(widths.max()),
        widths=widths,
        categorical=rng.random(4) < 0.5,
        question_costs=rng.integers(0, 4, 4),
        category_costs=rng.integers(0, 3, 4),
        n_log_n=np.rint(2 * n * np.log(np.maximum(n, 1))).astype(np.int64),
        error_cost=int(rng.integers(0, 3)),
    )


def leaf_cost(table, rows):
    counts = Counter(table.labels[rows].tolist()).values()
    loss = table.n_log_n[len(rows)] - sum(table.n_log_n[count] for count in counts)
    return loss + table.error_cost * (len(rows) - max(counts))


def cuts(bins, missing):
    """Each question about a number, as the bins that answer yes, and how many it lists."""
    held = sorted(set(bins) - {missing})
    middles = [(low + high - 1) // 2 for low, high in pairwise(held)]
    above = [set(range(middle + 1, missing)) for middle in middles]
    if missing in bins:
        return [(yes, 0) for yes in [yes | {missing} for yes in [*above, set()] if held] + above]
    common = [2 * sum(each in yes for each in bins) > len(bins) for yes in above]
    return [(yes | {missing} if most else yes, 0) for yes, most in zip(above, common, strict=True)]


def sets(bins, labels, other):
    totals = Counter(labels)
    commonest = sorted(totals, key=lambda label: (-totals[label], label))
    for label in commonest[: 1 if len(totals) == 2 else MOST_LINES]:
        own = Counter(each for each, y in zip(bins, labels, strict=True) if y == label)
        one_row = totals[label] * 2**30 // len(bins)
        share = {b: (own[b] * 2**30 + one_row) // (bins.count(b) + 1) for b in sorted(set(bins))}
        line = sorted(share, key=share.get)
        for parting in range(1, len(line)):
            sides = [side for side in (line[:parting], line[parting:]) if other not in side]
            listed = min(sides, key=lambda side: (len(side), sum(map(bins.count, side))))
            yield set(listed), len(listed)


def questions(table, rows, columns):
    """(cost, column, bins that answer yes, rows that do, rows that do not)."""
    labels = table.labels[rows].tolist()
    for column in columns if len(set(labels)) > 1 else []:
        bins, last = table.bins[column, rows].tolist(), table.widths[column] - 1
        for yes, listed in (
            sets(bins, labels, last) if table.categorical[column] else cuts(bins, last)
        ):
            said = np.isin(bins, list(yes))
            cost = table.question_costs[column] + listed * table.category_costs[column]
            cost += leaf_cost(table, rows[said]) + leaf_cost(table, rows[~said])
            yield cost, column, yes, rows[said], rows[~said]


def literal_growth(table, rows, most, allowed, slack):
    leaves, costs, steps = {0: rows}, [leaf_cost(table, rows)], []
    while len(steps) < most:
        options = [
            (cost - leaf_cost(table, own), node, *question)
            for node, own in leaves.items()
            for cost, *question in questions(table, own, np.flatnonzero(allowed[node]))
        ]
        if not options:
            break
        change, node, column, yes, *parts = min(options, key=lambda option: option[0])
        if steps and change >= slack:
            break
        del leaves[node]
        leaves[2 * len(steps) + 1], leaves[2 * len(steps) + 2] = parts
        steps.append((node, column, yes))
        costs.append(costs[-1] + change)
    return costs, steps, leaves


@pytest.mark.parametrize("classes", [2, 3, 11])
def test_growth_equals_its_literal_twin(classes):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        table, most, slack = random_table(rng, classes), seed % 7, seed % 4
        rows = np.sort(rng.integers(0, 60, 50)).astype(np.uint32)  # some are drawn twice
        allowed = rng.random((2 * most + 1, 4)) < 0.8
        costs, steps, leaves = literal_growth(table, rows, most, allowed, slack)

        growth = grow(table, rows, most, allowed, slack)
        assert growth.costs.tolist() == costs
        asked = [(n, growth.columns[n], set(np.flatnonzero(growth.yes[n]))) for n in growth.parted]
        assert asked == steps
        reached = reach(growth, table.bins)
        for node, own in leaves.items():
            assert set(reached[own]) == {node}
            assert (growth.counts[node] == np.bincount(table.labels[own], minlength=classes)).all()
        for column in np.flatnonzero(allowed[0]) if most else []:
            prices = (question[0] for question in questions(table, rows, [column]))
            assert growth.openings[column] == min(prices, default=NO_QUESTION)
