"""Sources of rows whose true class probabilities are known."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit, softmax

from scmlearn.basics.arrays import Column, FloatArray, IntArray, Words
from scmlearn.certificates.goals import Goal
from scmlearn.data.draws import one_per_group
from scmlearn.data.rows import RawRows
from scmlearn.search.problem import Examples
from scmsweep.configuration.config import Config
from scmsweep.sweeping.drawing_rows import draw_rows

LOW = 0.2
SEEDS_OWN_STREAM, ALL_ROWS_COVERED = "test rows by default_rng(seed)", "unlabelled rows covered"
Features = tuple[dict[str, Column], FloatArray]  # the columns, and P(positive | x) or P[row, class]


@dataclass(frozen=True)
class Population:
    """What the promise is about: new rows, or one random row from each new group."""

    raw: RawRows
    chance: FloatArray  # [row, class]

    def rates(self, said: IntArray) -> FloatArray:
        """The true error rate of these predictions, and then each class's."""
        wrong = self.chance * (said[:, None] != np.arange(self.chance.shape[1]))
        return np.append(wrong.sum(axis=1).mean(), wrong.sum(axis=0) / self.chance.sum(axis=0))


@dataclass(frozen=True)
class Source:
    features: Callable[[np.random.Generator, int], Features]
    rows: int
    goal: Goal = field(default_factory=Goal)

    def run(self, rng: np.random.Generator) -> tuple[Examples, int]:
        """A table, and the seed that it is swept with."""
        return self.table(rng), 0

    def wrongly(self) -> "dict[str, Source]":
        """Versions of itself in which the promise is drawn or worded wrongly, by name."""
        return {}

    def population(self, rng: np.random.Generator, rows: int) -> Population:
        columns, chance = self.features(rng, rows)
        chance = np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance
        return Population(RawRows.from_columns(columns), chance)

    def table(self, rng: np.random.Generator) -> Examples:
        drawn, rows = self.population(rng, self.rows), np.arange(self.rows)
        labels = (rng.random((self.rows, 1)) > drawn.chance.cumsum(axis=1)[:, :-1]).sum(axis=1)
        return Examples(drawn.raw, labels, rows < 0, rows, classes=drawn.chance.shape[1])


class UnequalGroups(Source):
    """One group in 20 has 60 rows and follows the opposite rule, so most rows follow that."""

    def population(self, rng: np.random.Generator, rows: int) -> Population:
        x, large = rng.random(rows), rng.random(rows) < 1 / 20
        return Population(RawRows.from_columns({"x": x}), np.eye(2)[((x > 0.5) != large) * 1])

    def table(self, rng: np.random.Generator) -> Examples:
        large = rng.random(self.rows) < 1 / 20
        group = np.repeat(np.arange(self.rows), np.where(large, 60, 1))
        x, used = rng.random(len(group)), one_per_group(group, seed=0)
        labels = ((x > 0.5) != large[group]) * 1
        return Examples(RawRows.from_columns({"x": x[used]}), labels[used], used < 0, used)


@dataclass(frozen=True)
class OwnSeed(Source):
    """Its first column is `default_rng(seed).uniform`, and the run has that seed and test rows."""

    stream: int = 2

    def run(self, rng: np.random.Generator) -> tuple[Examples, int]:
        seed = int(rng.integers(2**31))
        table = self.table(np.random.default_rng(seed))
        settings = {"data": {"test_fraction": 0.25}, "sweep": {"seed": seed}}
        config = Config.from_settings(settings | {"versions": {"test_rows": self.stream}})
        return replace(table, test=draw_rows(table.ids, config)[1]), seed

    def wrongly(self) -> dict[str, Source]:
        return {SEEDS_OWN_STREAM: replace(self, stream=1)}


@dataclass(frozen=True)
class LostToFollowUp(Source):
    """Rows with a low first column have no label. The promise is worded for the others."""

    covers_all: bool = False

    def population(self, rng: np.random.Generator, rows: int) -> Population:
        drawn = super().population(rng, rows)
        kept = np.flatnonzero((drawn.raw.values[:, 0] > LOW) | self.covers_all)
        return Population(drawn.raw.take(kept), drawn.chance[kept])

    def table(self, rng: np.random.Generator) -> Examples:
        whole = Source(self.features, self.rows).table(rng)
        kept = np.flatnonzero(whole.raw.values[:, 0] > LOW)
        return Examples(whole.raw.take(kept), whole.labels[kept], kept < 0, kept)

    def wrongly(self) -> dict[str, Source]:
        return {ALL_ROWS_COVERED: replace(self, covers_all=True)}


class Drafted(Source):
    """No learner sweeps it. An editor writes a card for it, which a draft certifies."""


def two_ends(rng: np.random.Generator, rows: int) -> Features:
    """The lowest values are positive as well as the highest."""
    x = rng.uniform(size=rows)
    return {"x": x}, np.where((x <= LOW) | (x > 0.6), 0.98, 0.02)


def noise(rng: np.random.Generator, rows: int) -> Features:
    return {f"x{j}": rng.random(rows) for j in range(8)}, np.full(rows, 0.5)


def separable(rng: np.random.Generator, rows: int) -> Features:
    a, b = rng.random((2, rows))
    return {"a": a, "b": b}, (a + 0.3 * b > 0.7) * 1.0


def overlapping(rng: np.random.Generator, rows: int) -> Features:
    a, b, c = rng.normal(size=(3, rows))
    return {"a": a, "b": b, "c": c}, expit(1.5 * a + b - 0.3)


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


def four_classes(rng: np.random.Generator, rows: int) -> Features:
    a, b, c = rng.normal(size=(3, rows))
    return {"a": a, "b": b, "c": c}, softmax(np.column_stack([2 * a, 2 * b, -a - b, c - 2]), axis=1)


def few_values(rng: np.random.Generator, rows: int) -> Features:
    """Most pairs of rows tie."""
    a, b = rng.random((2, rows)) < [[0.3], [0.1]]
    return {"a": a * 1.0, "b": b * 1.0}, expit(1.5 * a + 2 * b - 2.5)


def rare_noise(rng: np.random.Generator, rows: int) -> Features:
    return noise(rng, rows)[0], np.full(rows, 0.1)


RISK = Goal(risk=True)
SOURCES = {
    "pure noise, 53 rows": Source(noise, 53),
    "pure noise, 320 rows": Source(noise, 320),
    "separable, 120 rows": Source(separable, 120),
    "heavy tails, 220 rows": Source(heavy_tails, 220),
    "categories, 170 rows": Source(categories, 170),
    "rare positives, 1,052 rows": Source(rare_positives, 1052),
    "four classes, 300 rows": Source(four_classes, 300),
    "200 very unequal groups": UnequalGroups(separable, 200),
    "90% sensitivity, 400 rows": Source(overlapping, 400, Goal(min_sensitivity=0.9)),
    "90% sensitivity on noise, 400 rows": Source(noise, 400, Goal(min_sensitivity=0.9)),
    "80% specificity, 170 rows": Source(categories, 170, Goal(min_specificity=0.8)),
    "a cost of 5, 300 rows": Source(overlapping, 300, Goal(false_negative_cost=5)),
    "a cost of 2 on noise, 300 rows": Source(noise, 300, Goal(false_negative_cost=2)),
    "a risk score, 2,000 rows": Source(overlapping, 2000, RISK),
    "a risk score with ties, 500 rows": Source(few_values, 500, RISK),
    "a risk score with 35 positives": Source(rare_positives, 700, RISK),
    "a risk score on noise, 400 rows": Source(rare_noise, 400, RISK),
    "a risk score on 300 very unequal groups": UnequalGroups(separable, 300, RISK),
    "simulated from the run's seed, 400 rows": OwnSeed(two_ends, 400),
    "labels missing by a feature, 400 rows": LostToFollowUp(two_ends, 400),
    "an editor, 600 rows": Drafted(overlapping, 600),
    "an editor on noise, 300 rows": Drafted(noise, 300),
}
