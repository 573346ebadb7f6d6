"""Each column as a few bins, and the terms on them from which a table is chosen."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import Condition
from scmlearn.learners.conditions import Gap

TAIL = 0.02  # the share of the values beyond the outermost cuts
LEEWAY = 0.3  # how far a cut may move to be rounder, as a share of the way to the next quantile
MOST_CATEGORIES = 64


class Term(NamedTuple):
    """What may become an item: conditions that all hold in some of a column's bins."""

    conditions: tuple[Condition, ...]
    inside: BoolArray  # [bin]
    rises: bool = False  # whether it holds above a cut, so that a direction binds it
    edge: int | None = None  # if it parts two bands, the rows that lie on the lower side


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
        below = np.cumsum(self.sizes[: self.ranked])
        return int(np.searchsorted(below, below[-1] // 2, "right").clip(max=self.ranked - 1))

    @abstractmethod
    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        """`effects[bin]` are the teacher's. No term sets apart fewer than `least` rows."""


@dataclass(frozen=True)
class Numbers(Column):
    """A bin up to each cut, one above them all, and one for missing values."""

    cuts: FloatArray

    @classmethod
    def of(cls, name: str, values: FloatArray, quantiles: int) -> Self:
        missing = np.isnan(values)
        cuts = round_cuts(np.sort(values[~missing]), quantiles)
        bins = np.where(missing, len(cuts) + 1, np.searchsorted(cuts, values))
        return cls(name, bins, len(cuts) + 2, len(cuts) + 1, cuts)

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        places, below = np.arange(self.count), np.cumsum(self.sizes[: self.ranked]).tolist()
        missing = int(self.sizes[self.ranked])
        for place, cut in enumerate(self.cuts.tolist()):
            if least <= below[place] <= below[-1] - least:
                usual = self.median > place
                for side in (usual, not usual)[: 1 + (missing >= least)]:
                    inside = places > place
                    inside[self.ranked] = side
                    above = Condition(column=self.name, test=">", cut=cut, if_missing=side)
                    yield Term((above,), inside, rises=True, edge=below[place])
        if min(missing, below[-1]) >= least:
            yield Term((Condition(column=self.name, test="missing"),), places == self.ranked)


def round_cuts(ordered: FloatArray, quantiles: int) -> FloatArray:
    """A round cut near each quantile of the rising values, and in each tail."""
    steps = np.flatnonzero(ordered[1:] > ordered[:-1])  # the places after which the value rises
    if len(steps) <= quantiles:
        first = last = steps
    else:
        shares = np.array([0, TAIL, *np.arange(1, quantiles) / quantiles, 1 - TAIL, 1])
        room = LEEWAY * np.minimum(np.diff(shares)[1:], np.diff(shares)[:-1]) * len(ordered)
        aims = shares[1:-1] * len(ordered) - 1
        # Where one value fills a quantile's whole leeway, it is cut off on both sides.
        low = np.searchsorted(steps, aims - room)
        high = np.searchsorted(steps, aims + room, "right") - 1
        filled = low > high
        ends = np.concatenate([low[filled], high[filled]]).clip(0, len(steps) - 1)
        first = steps[np.concatenate([low[~filled], ends])]
        last = steps[np.concatenate([high[~filled], ends])]
    gaps = set(zip(ordered[first].tolist(), ordered[last + 1].tolist(), strict=True))
    cuts = np.unique([Gap(*gap).roundest() for gap in gaps])
    return np.asarray(
        cuts[np.unique(np.searchsorted(ordered, cuts, "right"), return_index=True)[1]]
    )


@dataclass(frozen=True)
class Categories(Column):
    """A bin for each of the commonest categories, and a last one for anything else."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, name: str, rows: RawRows, listed: Sequence[str]) -> Self:
        seen, places, counts = np.unique(rows.column(name), return_inverse=True, return_counts=True)
        texts, allowed = [rows.texts[code] for code in seen.tolist()], set(listed)
        kept = [i for i in np.argsort(-counts, kind="stable") if texts[i] in allowed]
        kept = kept[:MOST_CATEGORIES]
        bin_of = np.full(len(seen), len(kept))
        bin_of[kept] = range(len(kept))
        return cls(name, bin_of[places], len(kept) + 1, 0, tuple(texts[i] for i in kept))

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        """The categories are cut in the order of their effects."""
        order = np.argsort(effects, kind="stable")
        ranks, below = np.argsort(order), np.cumsum(self.sizes[order]).tolist()
        for place in range(self.count - 1):
            if least <= below[place] <= below[-1] - least and self.sizes[order[place]]:
                inside = ranks > place
                yield Term((self._among(inside),), inside, edge=below[place])

    def _among(self, inside: BoolArray) -> Condition:
        named = np.flatnonzero(inside != inside[-1]).tolist()
        names = tuple(sorted(self.names[i] for i in named))
        return Condition(column=self.name, test="not in" if inside[-1] else "in", categories=names)


@dataclass(frozen=True)
class Join(Column):
    """Four bins: a row's is 2 if the stem holds, plus 1 if the branch does."""

    stem: tuple[Condition, ...]
    branch: Condition

    def terms(self, effects: FloatArray, least: int) -> Iterator[Term]:
        stems = {1: self.stem} | ({0: (self.stem[0].negated(),)} if len(self.stem) == 1 else {})
        for a, stem in stems.items():
            for b, branch in enumerate((self.branch.negated(), self.branch)):
                if self.sizes[2 * a + b] >= least:
                    yield Term((*stem, branch), np.arange(self.count) == 2 * a + b)
