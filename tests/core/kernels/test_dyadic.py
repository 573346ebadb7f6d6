"""The kernel of `scm2` and `stumps`, on more rows and penalties than the literal machines reach."""

import itertools
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import scmlearn
from scmlearn.learners.cover import dyadic
from tests.core.problems import learner, problem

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


@pytest.mark.parametrize("reuse", [False, True])
@pytest.mark.parametrize(
    ("rows", "probes", "share", "occupied"),
    [(33, 32, 0.5, 256), (300, 70, 0.3, 256), (450, 33, 0.03, 9), (8191, 2, 0.98, 256)],
)
def test_agrees_with_rating_every_rule(rows, probes, share, occupied, reuse):
    rng = np.random.default_rng(rows + reuse)
    y = rng.random(rows) < share
    values = rng.normal(0.5 + np.outer(rng.normal(0, 0.1, probes), y), 0.25)
    bins = np.clip(values * occupied, 0, occupied - 1).astype(np.uint8) * (256 // occupied)
    trainer = learner("stumps", p=PENALTIES, l_star=LEVELS, v=RULES, kind="conjunction")
    prepared = problem(trainer, {"x": rng.random(rows)}, y)
    inside, order = rng.random(probes) < 0.5, np.arange(probes)
    offered = dyadic.Probes(bins[None], inside[None], order, order[:0] if reuse else order)
    grid, settings = trainer.grid(prepared.shape), trainer.settings
    (rules,) = dyadic.grow_paths(offered, prepared.sample(), grid, settings).rules[0]
    for (i, level), (j, p) in itertools.product(enumerate(grid["l_star"]), enumerate(grid["p"])):
        assert rules[i, j].tolist() == plain_path(bins, inside, ~y, level, p, reuse), (level, p)


def test_a_kernel_is_compiled_again_when_a_file_that_it_calls_changes(tmp_path):
    shutil.copytree(
        Path(scmlearn.__file__).parent,
        tmp_path / "scmlearn",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    kernels = tmp_path / "scmlearn" / "kernels"
    (kernels / "caller.py").write_text(
        "from scmlearn.kernels import compiled\n"
        "from scmlearn.kernels.callee import value\n"
        "answer = compiled(lambda: value())\n"
    )
    command = [sys.executable, "-B", "-c", "from scmlearn.kernels.caller import *; print(answer())"]
    for value in (1, 2):
        (kernels / "callee.py").write_text(
            f"from scmlearn.kernels import helper\nvalue = helper(lambda: {value})\n"
        )
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        assert int(subprocess.check_output(command, env=environment)) == value
        assert list(kernels.rglob("caller*.nbi"))
