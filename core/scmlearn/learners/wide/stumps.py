"""The Set Covering Machine on packed columns: each rule asks whether one column is 0 or 1.

Ties go to the fewest positives covered, then the lowest hash, then `<=`. On all m rows, s rules on
c columns cost s ln 2c − ln s! − ln ζ(s) nats, and ln 2 for the kind. A half proposes the cell with
the lowest bound on its training rows, where c counts the distinct columns there.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray, Words
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.cover.family import cover_errors, decided_rows, require_in_grid
from scmlearn.learners.cover.stumps import TESTS, Stump, StumpCover, Stumps
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.proposing import CHARGED_NATS_SHARE, BestOfGrid
from scmlearn.learners.protocol import Mismatch, Row, Trained
from scmlearn.learners.wide.greedy import BitRules, grow_covers
from scmlearn.learners.wide.patterns import BYTES_PER_COLUMN, Patterns, packed, pass_seconds


class _BestAtFullCharge(BestOfGrid["BitStumps"]):
    def __init__(self, learner: "BitStumps") -> None:
        super().__init__(_BitStumpsOnHalf(learner.settings))


class BitStumps(Stumps):
    """A rule is `x <= 0` or `x > 0`, so no threshold has to be named, and `l_star` is 0."""

    traits = replace(Stumps.traits, uses_categories=False, memory_grows_with="v")
    searches = (_BestAtFullCharge,)

    def grid(self, shape: Shape) -> Grid:
        return Grid({**super().grid(shape).axes, "l_star": (0,)})

    def blocks(self, shape: Shape) -> list[Block]:
        grid, steps = self.grid(shape), min(self.settings.v, 8)  # later ones read few columns
        return [
            Block(
                cuts,
                pass_seconds(shape) * (3 + steps * grid.within(cuts).size / self.settings.v / 16),
                BYTES_PER_COLUMN * shape.packed_columns + 128 * self.settings.v * shape.rows,
            )
            for cuts in grid.cut(p=32)
        ]

    def train(self, sample: Sample, block: Grid) -> Trained:
        patterns, rows = Patterns.of(sample), packed(sample.raw)
        y, kinds = sample.y[: sample.m], block["kind"]
        rules = grow_covers(patterns, y, kinds, block["p"], self.settings.v)
        size = np.cumsum(rules.column >= 0, axis=-1, dtype=np.int64).ravel()
        used, codes = np.unique(np.append(-1, rules.column), return_inverse=True)
        return Trained(
            size=size,
            nats=self._searched_nats(sample, size, patterns),
            errors=cover_errors(_newly_covered(rules, sample), sample, kinds),
            columns={
                "column": Words(codes[1:] - 1, tuple(rows.columns[i] for i in used[1:])),
                "comparison": Words(np.where(rules.column < 0, -1, rules.value).ravel(), TESTS),
            },
        )

    def decode(self, path: Sequence[Row], sample: Sample) -> StumpCover:
        tests = [(row["column"], row["comparison"]) for row in path[: path[-1]["size"]]]
        return _cover(path[-1]["kind"], tests, sample)

    def rebuild(self, claimed: StumpCover, sample: Sample) -> tuple[StumpCover, float]:
        require_in_grid("kind", claimed.kind, self.settings.kind)
        for rule in claimed.rules:
            require_in_grid(f"the test of {rule.column}", rule.test, TESTS[:2])
        rebuilt = _cover(claimed.kind, [(rule.column, rule.test) for rule in claimed.rules], sample)
        if len(set(rebuilt.rules)) < rebuilt.size:
            raise Mismatch("a rule is listed twice")
        return rebuilt, float(
            self._nats(sample, np.array(rebuilt.size), sample.shape.packed_columns)
        )

    def preprocessing_of(self, classifier: StumpCover, fitted: Preprocessing) -> Preprocessing:
        return Preprocessing.of_bits(rule.column for rule in classifier.rules)

    def _searched_nats(self, sample: Sample, size: IntArray, patterns: Patterns) -> FloatArray:
        return self._nats(sample, size, sample.shape.packed_columns)

    def _nats(self, sample: Sample, size: IntArray, columns: int) -> FloatArray:
        """Each rule names a column and a value."""
        return size * math.log(2 * max(columns, 1)) + self._set_nats(sample, size)


class _BitStumpsOnHalf(BitStumps):
    def _searched_nats(self, sample: Sample, size: IntArray, patterns: Patterns) -> FloatArray:
        """These only steer the choice of a candidate, and count no column that held-out rows add.

        Among so many columns chance fits as well as the nats allow, so all of them are charged.
        """
        return self._nats(sample, size, len(patterns.columns)) / CHARGED_NATS_SHARE


def _cover(kind: str, tests: Sequence[tuple[str, str]], sample: Sample) -> StumpCover:
    rules = tuple(Stump(column=c, test=test, threshold=0, printed_threshold=0) for c, test in tests)
    covers = [sample.raw.column(c)[: sample.m] == (test == ">") for c, test in tests]
    return StumpCover(kind=kind, rules=rules, decides=decided_rows(covers, sample, kind))


def _newly_covered(rules: BitRules, sample: Sample) -> IntArray:
    """counts[path, step, group] of the rows that each rule is the first to cover."""
    covers: BoolArray = packed(sample.raw).unpacked(rules.column) == rules.value[..., None]
    covers &= (rules.column >= 0)[..., None]
    first = np.diff(np.logical_or.accumulate(covers, axis=1), axis=1, prepend=False)
    groups = range(2 * len(Part))
    return np.stack([first[..., sample.groups == g].sum(axis=-1) for g in groups], axis=-1)
