"""The Set Covering Machine on one column at a time, with thresholds coded by bits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Array, Column, FloatArray, IntArray, Words
from scmlearn.basics.counting import log_factorial
from scmlearn.certificates.priors import dyadic_nats, log_zeta
from scmlearn.data.preprocessing import Feature, Preprocessing
from scmlearn.data.rows import category_code
from scmlearn.data.sample import Sample, Shape
from scmlearn.forms.conditions import Condition
from scmlearn.forms.round_cuts import rounded_between
from scmlearn.forms.rules import Rules, fills_of
from scmlearn.forms.true_cut import last_float
from scmlearn.learners.cover import dyadic
from scmlearn.learners.cover.family import (
    Cover,
    CoverSettings,
    Rule,
    cover_errors,
    decided_rows,
    require_in_grid,
)
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained
from scmlearn.learners.traits import Traits

Test = Literal["<=", ">", "is", "is not"]
TESTS: tuple[Test, ...] = ("<=", ">", "is", "is not")


class Stump(Rule):
    """A stump covers the rows that pass its test."""

    column: str
    test: Test
    category: str | None = None
    # The scaled threshold is numerator / 2^(bits+1). The other two are in the user's units.
    # A half's stump has no bits, and cuts exactly at `threshold`.
    bits: int | None = None
    numerator: int | None = None
    threshold: float | None = None
    printed_threshold: float | None = None  # shorter, with the same training rows on each side

    def shortened(self) -> Self:
        update = {"bits": None, "numerator": None, "threshold": self.printed_threshold}
        return self.model_copy(update=update)

    def condition(self, feature: Feature) -> Condition:
        if feature.type == "categorical":
            test = "in" if self.test == "is" else "not in"
            return Condition(column=self.column, test=test, categories=(self.category,))
        cut = self.threshold
        if self.numerator is not None and self.bits is not None:
            scaled = math.ldexp(self.numerator, -self.bits - 1)
            cut = last_float(lambda x: (x - feature.low) / feature.span <= scaled)
        if cut is None:
            raise ValueError(f"the rule on {self.column} has no threshold")
        if_missing = (feature.fill <= cut) == (self.test == "<=")
        return Condition(column=self.column, test=self.test, cut=cut, if_missing=if_missing)


class StumpCover(Cover[Stump]):
    def form(self, preprocessing: Preprocessing) -> Rules:
        used = {stump.column for stump in self.rules}
        features = {f.name: f for f in preprocessing.features if f.name in used}
        conditions = tuple(stump.condition(features[stump.column]) for stump in self.rules)
        fills = fills_of(conditions, preprocessing)
        return Rules(conditions=conditions, label=self.label, decides=self.decides, fills=fills)


@dataclass(frozen=True)
class _Code:
    """A rule's part of the message."""

    column: str
    test: Test
    category: str | None
    bits: int | None
    numerator: int | None


class Stumps(Learner[CoverSettings, StumpCover]):
    name = "stumps"
    section = "grid"
    settings_type = CoverSettings
    classifier_type = StumpCover
    traits = Traits(memory_grows_with="l_star")
    columns: ClassVar[Mapping[str, type]] = {
        "column": str,
        "comparison": str,
        "category": str,
        "bits": int,
        "numerator": int,
    }

    def grid(self, shape: Shape) -> Grid:
        s = self.settings
        return Grid({"kind": s.kind, "l_star": s.l_star, "p": s.p, "v": s.sizes})

    def blocks(self, shape: Shape) -> list[Block]:
        s, grid, probes = self.settings, self.grid(shape), 2 * shape.coordinates
        per_path = dyadic.path_seconds(probes, shape, s)
        memory = 2 * dyadic.search_memory(probes, shape, s) * shape.rows // shape.m
        return [
            Block(cuts, per_path * grid.within(cuts).size / s.v, memory) for cuts in grid.cut(p=32)
        ]

    def train(self, sample: Sample, block: Grid) -> Trained:
        """Probes 2i and 2i + 1 are coordinate i's test and its opposite."""
        coordinates = sample.preprocessing.coordinates()
        inside = np.tile([True, False], (len(block["kind"]), len(coordinates)))
        rank = np.repeat(np.array([place.column for place in coordinates], np.int64), 2)
        probes = dyadic.Probes(self._bins(sample)[None], inside, rank)
        paths = dyadic.grow_paths(probes, sample, block, self.settings)
        probe, bits = paths.rules[..., dyadic.PROBE], paths.rules[..., dyadic.BITS]
        size = np.cumsum(probe >= 0, axis=-1, dtype=np.int64)
        # A stopped path's probe of −1 picks what is appended here.
        column = np.append(rank, -1)[probe]
        rule_nats = _rule_nats(sample.preprocessing, column, np.maximum(bits, 0)) * (probe >= 0)
        return Trained(
            size=size.ravel(),
            nats=(rule_nats.cumsum(axis=-1) + self._set_nats(sample, size)).ravel(),
            errors=cover_errors(paths.newly_covered[..., :-1], sample, block["kind"]),
            columns=self._rule_columns(paths.rules, column.ravel(), sample.preprocessing),
        )

    def _bins(self, sample: Sample) -> Array:
        from scmlearn.kernels.cover.binning import fill_bins

        coordinates, steps = sample.preprocessing.coordinates(), dyadic.finest_steps(self.settings)
        bins = dyadic.empty_bins((2 * len(coordinates),), len(sample.x), self.settings)
        for place, binned in zip(coordinates, bins[::2], strict=True):
            values = sample.x[:, place.column].copy()
            if place.category is not None:
                # Every cut then parts the category from the rest, and the one of 0 bits wins.
                values[:] = values != category_code(place.category)
            fill_bins(values, 1.0, steps, binned)
        bins[1::2] = bins[::2]
        return bins

    def _set_nats(self, sample: Sample, size: ArrayLike) -> FloatArray:
        """The rules are distinct and their order does not matter, which gives back ln s!."""
        return self.settings.kind_nats(sample) - log_zeta(size) - log_factorial(size)

    def _rule_columns(
        self, rules: IntArray, column: IntArray, preprocessing: Preprocessing
    ) -> dict[str, Column]:
        probe, step, bits = rules.reshape(-1, 3).T
        named = [place.category for place in preprocessing.coordinates()]
        words = {word: i for i, word in enumerate(sorted({w for w in named if w is not None}))}
        category = np.array([-1 if w is None else words[w] for w in [*named, None]])[probe // 2]
        no_threshold = (probe < 0) | (category >= 0)
        return {
            "column": Words(column, tuple(preprocessing.names)),
            "comparison": Words(np.where(probe < 0, -1, probe % 2 + 2 * (category >= 0)), TESTS),
            "category": Words(category, tuple(words)),
            "bits": np.ma.array(bits, mask=no_threshold),
            "numerator": np.ma.array(
                dyadic.numerator(step, bits, self.settings), mask=no_threshold
            ),
        }

    def decode(self, path: Sequence[Row], sample: Sample) -> StumpCover:
        codes = [_Code(*(row[name] for name in self.columns)) for row in path]
        return self._classifier(path[-1]["kind"], codes[: path[-1]["size"]], sample)

    def rebuild(self, claimed: StumpCover, sample: Sample) -> tuple[StumpCover, float]:
        require_in_grid("kind", claimed.kind, self.settings.kind)
        codes = [_Code(s.column, s.test, s.category, s.bits, s.numerator) for s in claimed.rules]
        rebuilt = self._classifier(claimed.kind, codes, sample)
        if len(set(rebuilt.rules)) < rebuilt.size:
            raise Mismatch("a rule is listed twice")
        nats = self._set_nats(sample, len(codes))
        for code in codes:
            column = sample.preprocessing.names.index(code.column)
            nats = nats + _rule_nats(sample.preprocessing, np.array(column), code.bits or 0)
        return rebuilt, float(nats)

    def _classifier(self, kind: str, codes: Sequence[_Code], sample: Sample) -> StumpCover:
        rules = tuple(self._stump(code, sample) for code in codes)
        form = StumpCover(kind=kind, rules=rules, decides=()).form(sample.preprocessing)
        covers = [condition.holds(sample.raw)[: sample.m] for condition in form.conditions]
        return StumpCover(kind=kind, rules=rules, decides=decided_rows(covers, sample, kind))

    def _stump(self, code: _Code, sample: Sample) -> Stump:
        require_in_grid("a rule's column", code.column, sample.preprocessing.names)
        column = sample.preprocessing.names.index(code.column)
        feature = sample.preprocessing.features[column]
        if feature.type == "categorical":
            require_in_grid(f"the test of {code.column}", code.test, TESTS[2:])
            require_in_grid(f"the category of {code.column}", code.category, feature.categories)
            return Stump(column=code.column, test=code.test, category=code.category)
        require_in_grid(f"the test of {code.column}", code.test, TESTS[:2])
        numerator, bits = code.numerator or 0, code.bits or 0
        dyadic.require_dyadic(numerator, bits, self.settings)
        cut = numerator / (2 << bits)
        raw = sample.raw.values[: sample.m, column]
        raw, below = np.where(np.isnan(raw), feature.fill, raw), sample.x[: sample.m, column] <= cut
        gap = (
            np.nextafter(raw[below].max(initial=-np.inf), -np.inf),
            raw[~below].min(initial=np.inf),
        )
        threshold = feature.low + cut * feature.span
        return Stump(
            column=code.column,
            test=code.test,
            bits=bits,
            numerator=numerator,
            threshold=threshold,
            printed_threshold=rounded_between(threshold, *gap),
        )


def _rule_nats(preprocessing: Preprocessing, column: IntArray, bits: ArrayLike) -> FloatArray:
    """Name the column and the direction, and then a category or a threshold."""
    choices = [len(f.categories) if f.type == "categorical" else 1 for f in preprocessing.features]
    category_nats = np.log(np.maximum(choices, 1))[column]
    value_nats = np.where(preprocessing.categorical[column], category_nats, dyadic_nats(bits))
    return value_nats + math.log(2 * len(choices))
