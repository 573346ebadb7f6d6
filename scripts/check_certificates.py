"""Test the promise itself: how often does a chosen classifier's true risk exceed its certificate?

    python scripts/check_certificates.py [--draws 500]

Each draw is a run of all the learners on a reduced grid, with the default preprocessing. The true
risk is the mean of the known P(error | x) over 20,000 other rows, so it is off by under 0.004 (one
standard error). The exit status is 1 if any count passes δ, or if a wrong bound goes unnoticed.
"""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import click
import numpy as np
import pandas as pd
from scipy.special import expit
from tabulate import tabulate

from scmlearn import bounds
from scmlearn.basics.arrays import Column, FloatArray, Words
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Problem
from scmlearn.data.splits import ALL_ROWS
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.in_memory import Table, numbers, path_to
from scmlearn.search.problem import Examples, prepare
from scmlearn.search.selection import (
    BoundSelector,
    class_certificates,
    lowest,
    within_one_standard_error,
)
from scmlearn.search.table import train_block
from scmsweep.configuration.config import Config

CONFIG = Config.from_settings(
    {
        "sweep": {"folds": 2},
        "grid": {"p": [1, 4], "v": 4, "l_star": [1, 4], "radius_steps": 2, "max_centers": 200},
        "ivm": {"kernels": "affine(a=10)", "v": 12},
        "scorecard": {"v": 4},
    }
)
BY_BOUND = ("bound", "bound:binomial", "bound:hoeffding", "first-rise", "first-rise:hoeffding")
WRONG = "nats = 0"
POPULATION = 20_000

Features = tuple[dict[str, Column], FloatArray]  # the columns, and P(positive | x)


def noise(rng: np.random.Generator, rows: int) -> Features:
    return {f"x{j}": rng.random(rows) for j in range(8)}, np.full(rows, 0.5)


def separable(rng: np.random.Generator, rows: int) -> Features:
    a, b = rng.random((2, rows))
    return {"a": a, "b": b}, (a + 0.3 * b > 0.7) * 1.0


def rare_positives(rng: np.random.Generator, rows: int) -> Features:
    a, b, c = rng.normal(size=(3, rows))
    return {"a": a, "b": b, "c": c}, expit(2.5 * a + b - 5.5)


def heavy_tails(rng: np.random.Generator, rows: int) -> Features:
    a, b, c = rng.standard_cauchy((3, rows))
    return {"a": a, "b": b, "c": np.abs(c) ** 2}, np.where(a + b > 0, 0.9, 0.1)


def categories(rng: np.random.Generator, rows: int) -> Features:
    town, kind, age = rng.zipf(1.5, rows) % 30, rng.integers(-1, 3, rows), rng.normal(size=rows)
    chance = expit(3 * (town % 2) - 3 * (kind == 0) + age - 1)
    columns: dict[str, Column] = {
        "town": Words(town, tuple(f"town {i}" for i in range(30))),
        "kind": Words(kind, ("a", "b", "c")),
        "age": np.where(rng.random(rows) < 0.1, np.nan, age),
    }
    return columns, chance


@dataclass(frozen=True)
class Source:
    features: Callable[[np.random.Generator, int], Features]
    rows: int  # m, and the reference rows


SOURCES = {
    "pure noise, m = 40": Source(noise, 53),
    "pure noise, m = 300": Source(noise, 320),
    "separable, m = 100": Source(separable, 120),
    "heavy tails, m = 200": Source(heavy_tails, 220),
    "categories, m = 150": Source(categories, 170),
    "rare positives, m = 1,000": Source(rare_positives, 1052),
}


def trials(name: str, draws: int) -> Iterator[dict[str, object]]:
    source, rng = SOURCES[name], np.random.default_rng(list(SOURCES).index(name))
    columns, chance = source.features(rng, POPULATION)
    population = RawRows.from_columns(columns).values
    for draw in range(draws):
        columns, drawn = source.features(rng, source.rows)
        y, rows = rng.random(source.rows) < drawn, np.arange(source.rows)
        examples = Examples(RawRows.from_columns(columns), y, rows < 0, rows)
        problem = prepare(examples, CONFIG.learners, CONFIG.protocol)
        x = problem.preprocessing.scale(population)
        for learner in CONFIG.learners:
            for selector, claim, risk in claims(learner, problem, x, chance):
                place = {"source": name, "draw": draw, "learner": learner.name}
                yield place | {"selector": selector, "claim": claim, "risk": risk}


def claims(
    learner: AnyLearner, problem: Problem, x: FloatArray, chance: FloatArray
) -> Iterator[tuple[str, float, float]]:
    """For each selector, each bound that its winner comes with, and the truth."""
    table, *folds = (whole_grid(learner, problem, fold) for fold in (ALL_ROWS, 0, 1))
    column, terms, sample = partial(numbers, table), problem.terms, problem.sample()

    @cache
    def rates(position: int) -> tuple[float, float, float]:
        classifier = learner.decode(path_to(learner, table, position), sample)
        says = classifier.predict(x, problem.preprocessing)
        return (
            float(np.abs(says - chance).mean()),
            float(np.average(says, weights=1 - chance)),
            float(np.average(~says, weights=chance)),
        )

    def winner(scores: FloatArray) -> int:
        return lowest(scores, column("size"), column("cell"))

    def scores_by(name: str) -> FloatArray:
        selector = BoundSelector.parse(name)
        assert selector is not None
        return selector.scores(column, learner, terms)

    cv_errors = np.sum([numbers(fold, "valid_errors") for fold in folds], axis=0, dtype=float)
    scores = {name: scores_by(name) for name in BY_BOUND}
    scores |= {"cv": cv_errors, "cv-1se": within_one_standard_error(cv_errors, sample.m)}
    scores["fewest training errors"] = column("train_errors") * 1.0
    for name, score in scores.items():
        if not np.isnan(score).all():
            yield name, column("certificate")[winner(score)], rates(winner(score))[0]
    best = winner(scores_by("balanced"))
    by_class = class_certificates(lambda name: column(name)[best], terms).as_numbers()
    for bound, rate in zip(by_class.values(), rates(best), strict=True):
        yield "balanced", bound, rate
    uncharged = math.log(terms.learners / terms.delta)
    wrong = bounds.binomial(column("m") - column("d"), column("k"), uncharged)
    yield WRONG, wrong[winner(wrong)], rates(winner(wrong))[0]


def whole_grid(learner: AnyLearner, problem: Problem, fold: int) -> Table:
    """The reduced grid has one metric and one kernel, so it can be trained as one block."""
    return train_block(learner, problem, fold, {})


def summary(results: pd.DataFrame, by: str) -> pd.DataFrame:
    """The most draws, in any one source, in which some claim of the group failed."""
    results = results.assign(failed=results["risk"] > results["claim"])

    def failures(rows: pd.DataFrame) -> pd.Series:
        keys = list(dict.fromkeys([by, "source"]))
        per_source = rows.groupby([*keys, "draw"])["failed"].any().groupby(keys).sum()
        return per_source.groupby(by).max()

    honest, wrong = results[results["selector"] != WRONG], results[results["selector"] == WRONG]
    shown = honest if by == "selector" else honest[honest["selector"] == "bound"]
    ratio = (shown["claim"] / shown["risk"]).groupby(shown[by], sort=False).median()
    table = pd.DataFrame({"certificate / risk": ratio.round(2), "exceeded": failures(honest)})
    table = table.loc[ratio.index]
    return table if by == "selector" else table.assign(**{f"exceeded if {WRONG}": failures(wrong)})


@click.command(help=__doc__)
@click.option("--draws", default=500, show_default=True, help="Training sets from each source.")
@click.option("--source", "sources", multiple=True, type=click.Choice(SOURCES), help="Only these.")
def main(draws: int, sources: tuple[str, ...]) -> None:
    results = pd.DataFrame(trial for name in sources or SOURCES for trial in trials(name, draws))
    tables = {by: summary(results, by) for by in ("source", "learner", "selector")}
    for table in tables.values():
        print(tabulate(table, headers="keys", tablefmt="github"), end="\n\n")
    allowed = CONFIG.sweep.delta * draws
    holds = tables["source"]["exceeded"].max() <= allowed
    caught = tables["source"][f"exceeded if {WRONG}"].max() > allowed
    print(f"Of {draws} draws from each source, δ allows {allowed:g} to exceed a certificate.")
    print(f"The certificates {'hold' if holds else 'FAIL'}.")
    print(f"The bound with {WRONG} is {'caught' if caught else 'NOT caught'}.")
    sys.exit(0 if holds and caught else 1)


if __name__ == "__main__":
    main()
