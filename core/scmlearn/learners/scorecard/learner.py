"""The scorecards' grid, and the way from a message to a classifier and its nats."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from scmlearn import bounds
from scmlearn.basics.arrays import FloatArray, IntArray, Words
from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.data.sample import Part, Sample, Shape
from scmlearn.learners.grid import Block, Grid
from scmlearn.learners.proposing import HalfSearch, Proposal
from scmlearn.learners.protocol import Learner, Mismatch, Row, Trained
from scmlearn.learners.scorecard.card import Card
from scmlearn.learners.scorecard.linear import LinearCard, linear_card, linear_cost
from scmlearn.learners.scorecard.offer import Offer, Weights
from scmlearn.learners.scorecard.prior import MOST_EXCESS, WeightPrior
from scmlearn.learners.scorecard.search import CARD_NATS_SHARE, SHORTLIST, Search, Shortlist
from scmlearn.learners.scorecard.thresholds import offered_thresholds
from scmlearn.learners.traits import Needs, Traits

ONE_TASK_UP_TO = 5000  # rows; with more, each class weighting is a task of its own


class ScorecardSettings(Record):
    balance: Axis[Annotated[Number, Field(ge=0, le=1)]] = Field(
        (0.0, 1.0), description="0 counts every row alike, and 1 counts both classes alike"
    )
    v: Count = Field(15, ge=1, le=SHORTLIST, description="every size from 1 to v terms")
    beam: Count = Field(8, ge=1, le=1000, description="scorecards kept at each step of the search")


@dataclass(frozen=True)
class _Candidate:
    weights: Weights
    threshold: float
    nats: float
    errors: IntArray  # [part, class]
    rating: float


class _LinearSearch(HalfSearch["Scorecards"]):
    """A half searches for one linear card, whatever `balance` and `beam` are."""

    classifier_type = LinearCard

    def __call__(self, sample: Sample) -> list[Proposal]:
        card = linear_card(sample, self.learner.settings.v)
        return [Proposal(card, {"v": max(card.size, 1)})]

    def blocks(self, shape: Shape) -> list[Block]:
        return [linear_cost(shape, self.learner.settings.v)]


class Scorecards(Learner[ScorecardSettings, Card]):
    """Exchanging the classes mirrors the prior, so inferring the positive class costs nothing."""

    name = "scorecard"
    section = "scorecard"
    settings_type = ScorecardSettings
    classifier_type = Card
    traits = Traits(term="term", scores_finely=True, stake=8)
    searches = (_LinearSearch,)
    columns: ClassVar[Mapping[str, type]] = {"balance": float, "weights": str, "threshold": float}

    def needs(self) -> Needs:
        return Needs(reference_rows=True)

    def grid(self, shape: Shape) -> Grid:
        return Grid({"balance": self.settings.balance, "v": tuple(range(1, self.settings.v + 1))})

    def blocks(self, shape: Shape) -> list[Block]:
        grid, searched = self.grid(shape), min(shape.coordinates, SHORTLIST)
        steps = min(16 + math.sqrt(shape.m) / 8, 34)
        cards = steps * self.settings.beam * 2 * searched
        per_path = 0.01 + cards * (4e-6 + 2e-9 * shape.m)
        shared = shape.coordinates * (5e-5 + 5e-8 * shape.m)
        memory = 8 * shape.rows * (searched + self.settings.beam + 12) + 40_000 * shape.coordinates
        together = len(grid["balance"]) if shape.m <= ONE_TASK_UP_TO else 1
        return [
            Block(cuts, shared + together * per_path, memory) for cuts in grid.cut(balance=together)
        ]

    def train(self, sample: Sample, block: Grid) -> Trained:
        offer = _offer(sample)
        search = Search(
            offer,
            WeightPrior.on(offer, self.settings.v),
            Shortlist.of(offer, sample),
            self.settings.beam,
            confidence_nats=sample.confidence_nats,
        )
        cells = [
            cell
            for balance in block["balance"]
            for cell in _path(search, sample, _class_stakes(sample, balance), block["v"])
        ]
        texts, codes = np.unique([_packed(cell.weights) for cell in cells], return_inverse=True)
        return Trained(
            size=np.array([len(cell.weights) for cell in cells]),
            nats=np.array([cell.nats for cell in cells]),
            errors=np.array([cell.errors for cell in cells]),
            columns={
                "weights": Words(codes, tuple(texts.tolist())),
                "threshold": np.array([cell.threshold for cell in cells]),
            },
        )

    def decode(self, path: Sequence[Row], sample: Sample) -> Card:
        terms = _offer(sample).terms(_unpacked(path[-1]["weights"]))
        return Card(terms=terms, threshold=path[-1]["threshold"])

    def rebuild(self, claimed: Card, sample: Sample) -> tuple[Card, float]:
        offer = _offer(sample)
        weights = _claimed_weights(claimed, offer)
        nats = _weight_nats(WeightPrior.on(offer, self.settings.v), weights)
        if math.isinf(nats):
            raise Mismatch("the weights are too many, too large, or have a common factor")
        thresholds, threshold_nats = offered_thresholds(offer, weights)
        if claimed.threshold not in thresholds:
            raise Mismatch(f"the threshold {claimed.threshold} is not one that the prior pays for")
        nats += float(threshold_nats[np.searchsorted(thresholds, claimed.threshold)])
        return Card(terms=offer.terms(weights), threshold=claimed.threshold), nats


def _offer(sample: Sample) -> Offer:
    labels = sample.reference_labels
    signs = np.zeros(len(sample.reference)) if labels is None else np.where(labels == 1, 1.0, -1.0)
    return Offer.from_reference(sample.reference_x, signs, sample.preprocessing)


def _class_stakes(sample: Sample, balance: float) -> FloatArray:
    """The cost of a false positive and of a false negative."""
    return np.asarray(np.maximum(sample.count()[Part.TRAIN], 1.0) ** -balance)


def _path(
    search: Search, sample: Sample, stakes: FloatArray, sizes: Sequence[int]
) -> list[_Candidate]:
    """For each v, the best card of at most v terms. Ties go to the smaller."""
    found = search.best_of_each_size(np.where(sample.y[: sample.m], stakes[1], -stakes[0]))
    candidates = [_finished(weights, search, sample, stakes) for weights in [(), *found]]
    return [
        min((c for c in candidates if len(c.weights) <= v), key=lambda c: c.rating) for v in sizes
    ]


def _finished(weights: Weights, search: Search, sample: Sample, stakes: FloatArray) -> _Candidate:
    """Give the weights their best threshold, by the card's own arithmetic. Ties go to the lower."""
    thresholds, nats = offered_thresholds(search.offer, weights)
    nats = nats + _weight_nats(search.prior, weights)
    card = Card(terms=search.offer.terms(weights), threshold=0.0)
    errors = _errors(card.nudged_totals(sample.x, sample.preprocessing), thresholds, sample)
    counts = sample.count()[Part.TRAIN]
    stake = (counts * stakes).sum()
    rows = stake**2 / (counts * stakes**2).sum()  # unequal stakes make the rows worth fewer
    lost = (errors[:, Part.TRAIN] * stakes).sum(axis=1) / stake
    charged = CARD_NATS_SHARE * nats + search.confidence_nats
    ratings = bounds.binomial(round(rows), np.minimum(np.round(lost * rows), round(rows)), charged)
    best = np.argmin(ratings)
    return _Candidate(weights, thresholds[best], nats[best], errors[best], ratings[best])


def _errors(totals: FloatArray, thresholds: FloatArray, sample: Sample) -> IntArray:
    """errors[threshold, part, class]."""
    passed, groups = np.searchsorted(thresholds, totals), 2 * len(Part)
    counts = np.bincount(passed * groups + sample.groups, minlength=(len(thresholds) + 1) * groups)
    refused = counts.reshape(-1, len(Part), 2).cumsum(axis=0)
    return np.stack([refused[-1, :, 0] - refused[:-1, :, 0], refused[:-1, :, 1]], axis=-1)


def _weight_nats(prior: WeightPrior, weights: Weights) -> float:
    coordinates, values = np.array(weights, np.int64).reshape(-1, 2).T
    return float(prior.nats(coordinates, values[None])[0])


def _claimed_weights(claimed: Card, offer: Offer) -> Weights:
    names = offer.preprocessing.names
    offered = {(names[place.column], place.category): i for i, place in enumerate(offer.places)}
    weights: dict[int, int] = {}
    for term in claimed.terms:
        if (term.column, term.category) not in offered:
            raise Mismatch(f'the term "{term}" is not one that the prior pays for')
        if not 1 <= abs(term.weight) <= MOST_EXCESS + 1:
            raise Mismatch(f"a weight of {term.weight} is not one that the prior pays for")
        weights[offered[term.column, term.category]] = term.weight
    if len(weights) < claimed.size:
        raise Mismatch("a term is listed twice")
    return tuple(sorted(weights.items()))


def _packed(weights: Weights) -> str:
    return " ".join(f"{coordinate}:{weight:+}" for coordinate, weight in weights)


def _unpacked(text: str) -> Weights:
    pairs = (pair.split(":") for pair in text.split())
    return tuple((int(coordinate), int(weight)) for coordinate, weight in pairs)
