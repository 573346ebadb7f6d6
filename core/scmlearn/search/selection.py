"""The one selection: find each learner's lowest score, and then the best of those winners."""

import typing
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.certificates.budget import Terms
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.search.winners import CellWinner, HalfWinner, Winner

# Gives a column of some whole paths of one learner, in grid order, with NaN for null.
Columns = Callable[[str], Array]


class Results(typing.Protocol):
    """A sweep's tables, whether they are in memory or in a run folder."""

    @property
    def terms(self) -> Terms: ...

    def blocks(self, learner: str, names: Sequence[str]) -> Iterator[Columns]:
        """The named columns of the classifiers on all m rows, a block at a time."""

    def cv_errors(self, learner: str) -> FloatArray:
        """Each cell's validation errors over all folds. NaN if one is absent, or there are none."""

    def path(self, learner: str, cell: int) -> Sequence[Row]:
        """The table's rows from the start of this cell's path to the cell itself."""

    def candidates(self, learner: str) -> Sequence[Row]:
        """The rows of the halves' table."""


@dataclass(frozen=True, order=True)
class Leader:
    """The best so far. Ties go to the smaller, then to all m rows, then to the earlier."""

    score: float
    size: int
    half: int  # −1 for a classifier of all m rows
    cell: int  # or a candidate's rank in its half


class Selector(ABC):
    """Scores classifiers. The lowest score wins, and one of NaN or ∞ does not qualify."""

    needs_folds: ClassVar[bool] = False
    needs_goal: ClassVar[bool] = False
    needs_risk_score: ClassVar[bool] = False
    needs_two_classes: ClassVar[bool] = False

    @abstractmethod
    def leaders(self, results: Results, learners: Sequence[AnyLearner]) -> dict[str, Leader | None]:
        """Each learner's winner, or None if nothing of it qualifies."""

    def rank(self, winner: Winner, learner: AnyLearner, terms: Terms) -> float:
        """What the learners' winners are compared by."""
        return float(winner.row["score"])


@dataclass(frozen=True)
class Choice:
    winners: dict[str, Winner]  # by learner
    best: Winner


def select(selector: Selector, results: Results, learners: Sequence[AnyLearner]) -> Choice | None:
    """None if nothing qualifies. A learner of which nothing qualifies has no winner.

    If the user has constrained some learners, the best is one of theirs.
    """
    leaders = selector.leaders(results, learners)
    winners = {name: _winner(results, name, found) for name, found in leaders.items() if found}

    def rank(learner: AnyLearner) -> tuple[float, int]:
        winner = winners[learner.name]
        return selector.rank(winner, learner, results.terms), winner.size

    qualified = [each for each in learners if each.name in winners]
    obedient = [each for each in qualified if each.needs().constraints]
    best = min(obedient or qualified, key=rank, default=None)
    return None if best is None else Choice(winners, winners[best.name])


def leader_of(scores: FloatArray, size: Array, cell: Array) -> Leader | None:
    qualified = np.flatnonzero(scores < np.inf)
    if not len(qualified):
        return None
    tied = np.flatnonzero(scores == scores[qualified].min())
    best = tied[np.lexsort((cell[tied], size[tied]))[0]]
    return Leader(float(scores[best]), int(size[best]), -1, int(cell[best]))


def lowest(
    results: Results, learner: str, inputs: Iterable[str], score: Callable[[Columns], FloatArray]
) -> Leader | None:
    """The leader among a learner's classifiers on all m rows."""
    blocks = results.blocks(learner, ["cell", "size", *inputs])
    leaders = (leader_of(score(block), block("size"), block("cell")) for block in blocks)
    return min(filter(None, leaders), default=None)


def best_candidate(
    results: Results, learner: str, score: Callable[[Row], float | None]
) -> Leader | None:
    """The leader among a learner's candidates on the halves."""
    scored = ((score(row), row) for row in results.candidates(learner))
    leaders = [
        Leader(s, row["size"], row["half"], row["rank"]) for s, row in scored if s is not None
    ]
    return min(leaders, default=None)


def _winner(results: Results, learner: str, leader: Leader) -> Winner:
    if leader.half >= 0:
        place = leader.half, leader.cell
        row = next(r for r in results.candidates(learner) if (r["half"], r["rank"]) == place)
        return HalfWinner({**row, "cv_errors": None, "score": leader.score})
    errors = results.cv_errors(learner)[leader.cell]
    row = {**results.path(learner, leader.cell)[-1], "half": None, "weight": None}
    cv_errors = None if np.isnan(errors) else int(errors)
    return CellWinner({**row, "cv_errors": cv_errors, "score": leader.score})
