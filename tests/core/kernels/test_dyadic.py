"""The kernel of `scm2` and `stumps`, on more rows and penalties than the literal machines reach."""

import math

import numpy as np
import pytest

from scmlearn.kernels.cover import workspace
from scmlearn.kernels.cover.segments import SEGMENTS
from scmlearn.kernels.cover.tallies import PIECE
from scmlearn.learners.cover import dyadic
from tests.core.problems import learner, problem, table

PENALTIES = [1e-9, 1 / 3, 0.5, 1, 1.25, math.pi, 8, 9.5, 1e6, 1e100, math.inf]
LEVELS, RULES = [7, 2, 5, 0], 6


def plain_path(bins, inside, negative, level, p, reuse):
    """Rate every rule on every row, at every turn."""
    offered = [
        (bits, numerator << (max(LEVELS) - bits), probe)
        for bits in range(level + 1)
        for numerator in range(1, 2 << bits, 2)
        for probe in range(len(bins))
    ]
    bits, step, probe = np.array(offered).T
    covers = (bins[probe] < step[:, None]) == inside[probe, None]
    alive, path = np.ones(len(negative), bool), []
    while len(path) < RULES:
        q, r = (np.count_nonzero(covers & (alive & side), axis=1) for side in (negative, ~negative))
        utility = q - np.where(r > 0, p, 0.0) * r
        allowed = (q > 0) & (utility > -math.inf)
        if not reuse:
            allowed &= ~np.isin(probe, [rule[0] for rule in path])
        if not allowed.any():
            break
        best = np.lexsort((step, probe, r, bits, -utility, ~allowed))[0]
        path.append([probe[best], step[best], bits[best]])
        alive &= ~covers[best]
    return path + [[-1] * 3] * (RULES - len(path))


def search_by(way, monkeypatch):
    """Make every level with more bins than segments take this way, whatever the table's size."""
    monkeypatch.setattr(workspace, "FEWEST_TILES_TO_SIFT", math.inf if way == "scanning" else 0)
    monkeypatch.setattr(workspace, "FEWEST_BINS_TO_SIFT", SEGMENTS + 1)
    monkeypatch.setattr(workspace, "MOST_ROWS_IN_A_BIN", 10**9)
    monkeypatch.setattr(workspace, "MOST_HOPEFUL", -1 if way == "giving up" else 32)


@pytest.mark.parametrize("reuse", [False, True])
@pytest.mark.parametrize(
    ("rows", "probes", "share", "occupied"),
    [
        (33, 32, 0.5, 256),
        (300, 70, 0.3, 256),
        (120, 90, 0.5, 22),
        (450, 33, 0.03, 9),
        (5 * PIECE, 2, 0.5, 256),  # two tiles, which take turns with each piece of the rows
        (8191, 2, 0.98, 256),
    ],
)
def test_agrees_with_rating_every_rule(rows, probes, share, occupied, reuse, monkeypatch):
    rng = np.random.default_rng(rows + reuse)
    y = rng.random(rows) < share
    values = rng.normal(0.5 + np.outer(rng.normal(0, 0.1, probes), y), 0.25)
    bins = np.clip(values * occupied, 0, occupied - 1).astype(np.uint8) * (256 // occupied)
    trainer = learner("stumps", p=PENALTIES, l_star=LEVELS, v=RULES, kind="conjunction")
    prepared = problem(trainer, {"x": rng.random(rows)}, y)
    inside, order = rng.permutation(probes) % 2 == 0, np.arange(probes)
    in_words = np.pad(bins, [(0, 0), (0, -rows % 32)])
    offered = dyadic.Probes(in_words[None], inside[None], order, order[:0] if reuse else order)
    grid, settings = trainer.grid(prepared.shape), trainer.settings
    expected = [
        [plain_path(bins, inside, ~y, level, p, reuse) for p in grid["p"]]
        for level in grid["l_star"]
    ]
    for way in ("scanning", "sifting", "giving up"):
        search_by(way, monkeypatch)
        (rules,) = dyadic.grow_paths(offered, prepared.sample(), grid, settings).rules[0]
        assert rules.tolist() == expected, way


@pytest.mark.parametrize("noise", [0.05, 5])
@pytest.mark.parametrize(("rows", "l_star"), [(900, [7, 6, 4]), (9000, [6, 5]), (400, [10, 6])])
def test_sifting_balls_gives_the_table_that_scanning_does(rows, l_star, noise, monkeypatch):
    rng = np.random.default_rng(rows)
    x = rng.random((3, rows))
    trainer = learner("scm2", l_star=l_star, radius_steps=2, radius_max=2, max_centers=200, v=8)
    prepared = problem(trainer, dict(zip("abc", x, strict=True)), rng.normal(x[0], noise) > 0.6)
    search_by("scanning", monkeypatch)
    scanned = table(trainer, prepared)
    for way in ("sifting", "giving up"):
        search_by(way, monkeypatch)
        assert table(trainer, prepared).equals(scanned), way
