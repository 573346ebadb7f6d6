"""Each column as a few bins, and the terms on them from which a table is chosen."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition, exactly


class Term(NamedTuple):
    """What may become an item: conditions that all hold in some of a column's bins."""

    conditions: tuple[Condition, ...]
    inside: BoolArray  # [bin]
    slopes: tuple[int, ...]  # [condition]: 1 if it holds above a cut, −1 if below, and else 0
    edge: int | None = None  # if it holds above a cut, the rows that lie below that


@dataclass(frozen=True)
class Column(ABC):
    name: str
    bins: IntArray  # [row]
    count: int  # of bins
    ranked: int  # how many of the bins, from the first, are in a rising order

    @cached_property
    def sizes(self) -> IntArray:
        return np.bincount(self.bins, minlength=self.count)

    @cached_property
    def median(self) -> int:
        """The ranked bin with which a missing value goes, unless it has points of its own."""
        return _middle(self.sizes[: self.ranked])

    @abstractmethod
    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        """`effects[bin]` are the teacher's. Only a code's term sets apart under `least` rows."""


def _middle(sizes: IntArray) -> int:
    return int(np.argmax(2 * np.cumsum(sizes) >= sizes.sum()))


def _edges(sizes: IntArray, least: int) -> list[tuple[int, int]]:
    """Each bin above which a cut leaves enough rows on both sides, and the rows up to it."""
    below = np.cumsum(sizes).tolist()
    return [(place, rows) for place, rows in enumerate(below) if least <= rows <= below[-1] - least]


@dataclass(frozen=True)
class Numbers(Column):
    """A bin up to each cut, one above them all, one for missing values, and one for each code."""

    cuts: FloatArray
    codes: FloatArray

    @classmethod
    def of(cls, name: str, values: FloatArray, cuts: FloatArray, declared: Sequence[float]) -> Self:
        codes = np.intersect1d(declared, values)
        bins = np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))
        for place, code in enumerate(codes, len(cuts) + 2):
            bins[values == code] = place
        count = len(cuts) + 2 + len(codes)
        return cls(name, bins.astype(np.uint16), count, len(cuts) + 1, cuts, codes)

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        missing, tops = self.sizes[self.ranked], np.concatenate([self.cuts, [np.inf, np.nan]])
        tops = np.append(tops, self.codes)
        for place, below in _edges(self.sizes[: self.ranked], least):
            cut, usual = float(self.cuts[place]), self.median > place
            for side in (usual, not usual)[: 1 + int(missing >= least)]:
                inside = tops > cut
                inside[self.ranked] = side
                above = Condition(column=self.name, test=">", cut=cut, if_missing=side)
                yield Term((above,), inside, (1,), below)
        if min(missing, self.sizes[: self.ranked].sum()) >= least:
            yield Term((Condition(column=self.name, test="missing"),), np.isnan(tops), (0,))
        for place, code in enumerate(self.codes.tolist(), self.ranked + 1):
            if self.sizes[place] < len(self.bins):
                yield Term(exactly(self.name, code), np.arange(self.count) == place, (0, 0))


@dataclass(frozen=True)
class Categories(Column):
    """A bin for each category in a declared order, for the commonest others, and for the rest."""

    names: tuple[str, ...]

    @classmethod
    def of(
        cls, name: str, rows: RawRows, order: Sequence[str], listed: Collection[str], most: int
    ) -> Self:
        seen, places, counts = np.unique(rows.column(name), return_inverse=True, return_counts=True)
        texts, allowed = [rows.texts[code] for code in seen.tolist()], set(listed) - set(order)
        others = [texts[i] for i in np.argsort(-counts, kind="stable") if texts[i] in allowed]
        bin_of = {text: place for place, text in enumerate([*order, *others[:most]])}
        bins = np.array([bin_of.get(text, len(bin_of)) for text in texts], np.uint16)[places]
        return cls(name, bins, len(bin_of) + 1, len(order), tuple(bin_of))

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        """Without a declared order, the categories are cut in the order of their effects."""
        order = np.arange(self.ranked)
        if not self.ranked:
            order = np.argsort(effects, kind="stable")
            order = order[self.sizes[order] > 0]
        ranks = np.full(self.count, _middle(self.sizes[order]))
        ranks[order] = range(len(order))
        for place, below in _edges(self.sizes[order], least):
            yield Term((self._among(ranks > place),), ranks > place, (1,), below)
        for other in range(self.ranked, self.count - 1) if self.ranked else ():
            if min(self.sizes[other], self.sizes[order].sum()) >= least:
                inside = np.arange(self.count) == other
                yield Term((self._among(inside),), inside, (0,))

    def _among(self, inside: BoolArray) -> Condition:
        """It names the side that the last bin is not on."""
        named = np.flatnonzero(inside != inside[-1]).tolist()
        names = tuple(sorted(self.names[i] for i in named))
        return Condition(column=self.name, test="not in" if inside[-1] else "in", categories=names)


@dataclass(frozen=True)
class Join(Column):
    """Four bins: a row's is 2 if the stem holds, plus 1 if the branch does."""

    stem: Term
    branch: Term

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        for a, stem in _sides(self.stem).items():
            for b, branch in _sides(self.branch).items():
                if self.sizes[2 * a + b] >= least:
                    inside = np.arange(self.count) == 2 * a + b
                    yield Term(
                        stem.conditions + branch.conditions, inside, stem.slopes + branch.slopes
                    )


def _sides(term: Term) -> dict[int, Term]:
    """By whether the term holds. Only a lone condition can be negated."""
    if len(term.conditions) > 1:
        return {1: term}
    return {1: term, 0: Term((term.conditions[0].negated(),), ~term.inside, (-term.slopes[0],))}
