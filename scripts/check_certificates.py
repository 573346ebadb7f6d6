"""Test the promise itself: how often does a chosen classifier's true risk exceed its certificate?

    python scripts/check_certificates.py [--draws 500]

Each draw is a run of all the learners on a reduced grid, with the default preprocessing. The true
risk is the mean of the known P(error | x) over 20,000 other rows, so it is off by under 0.004 (one
standard error). The exit status is 1 if any count passes δ, or if a wrong bound goes unnoticed.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import click
import numpy as np
import pandas as pd
from scipy.special import expit
from tabulate import tabulate

from scmlearn import bounds
from scmlearn.basics.arrays import Column, FloatArray, Words
from scmlearn.certificates.budget import Budget
from scmlearn.data.rows import RawRows
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.per_class import two_class_certificates
from scmlearn.search.problem import Examples, prepare
from scmlearn.search.selection import Columns, Leader, Results, Selector, lowest
from scmlearn.search.selectors import named_selector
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


@dataclass(frozen=True)
class Scoring(Selector):
    """A selector of our own, as a user might write one."""

    score: Callable[[Columns], FloatArray]

    def leaders(self, results: Results, learners: Sequence[AnyLearner]) -> dict[str, Leader | None]:
        return {each.name: lowest(results, each.name, (), self.score) for each in learners}


def trials(name: str, draws: int) -> Iterator[dict[str, object]]:
    source, rng = SOURCES[name], np.random.default_rng(list(SOURCES).index(name))
    columns, chance = source.features(rng, POPULATION)
    population = RawRows.from_columns(columns)
    for draw in range(draws):
        columns, drawn = source.features(rng, source.rows)
        y, rows = rng.random(source.rows) < drawn, np.arange(source.rows)
        examples = Examples(RawRows.from_columns(columns), y * 1, rows < 0, rows)
        sweep = MemorySweep(prepare(examples, CONFIG.learners, CONFIG.protocol), CONFIG.learners)
        for selector, winner, claim, risk in claims(sweep, population, chance):
            place = {"source": name, "draw": draw, "learner": winner["learner"]}
            yield place | {"selector": selector, "claim": claim, "risk": risk}


def claims(
    sweep: MemorySweep, population: RawRows, chance: FloatArray
) -> Iterator[tuple[str, Row, float, float]]:
    """For each selector and learner: the winner, each bound that it comes with, and the truth."""

    def rates(winner: Row) -> tuple[float, ...]:
        says = sweep.fitted(winner).predict(population)
        errors = np.abs(says - chance).mean()
        return errors, np.average(says, weights=1 - chance), np.average(1 - says, weights=chance)

    def winners(selector: Selector | None) -> list[Row]:
        choice = selector and sweep.select(selector)
        return list(choice.winners.values()) if choice else []

    selectors = {name: named_selector(name) for name in (*BY_BOUND, "cv", "cv-1se")}
    selectors["fewest training errors"] = Scoring(lambda column: column("train_errors") * 1.0)
    for name, selector in selectors.items():
        for winner in winners(selector):
            yield name, winner, winner["certificate"], rates(winner)[0]
    for winner in winners(named_selector("balanced")):
        for bound, rate in zip(
            two_class_certificates(winner, sweep.terms).values(), rates(winner), strict=True
        ):
            yield "balanced", winner, bound, rate
    uncharged = Budget(sweep.terms).on_all_rows.nats
    for winner in winners(Scoring(lambda c: bounds.binomial(c("m") - c("d"), c("k"), uncharged))):
        yield WRONG, winner, winner["score"], rates(winner)[0]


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
