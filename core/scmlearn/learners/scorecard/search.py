"""A beam search over weights. It may look at the training rows freely: the prior pays for it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray, spans
from scmlearn.data.sample import Sample
from scmlearn.learners.scorecard import thresholds
from scmlearn.learners.scorecard.card import unscaled
from scmlearn.learners.scorecard.offer import Offer, Weights, correlations
from scmlearn.learners.scorecard.prior import WeightPrior

SHORTLIST = 64  # the most coordinates that are searched
PATIENCE = 8  # steps with no better card, after which the search stops
MOST_STEPS = 80
# The search counts this share of a card's nats. A bound overstates the harm of a further term, so
# the card with the very lowest certificate is a little too small to predict best.
CARD_NATS_SHARE = 0.7
FARTHEST = 1e9  # deviations; a value beyond it is searched as if it were there
SCREENED_AT_ONCE = 2**20  # values


@dataclass(frozen=True)
class Shortlist:
    coordinates: IntArray  # rising
    training: FloatArray  # [position, row], standardised
    reference: FloatArray

    @classmethod
    def of(cls, offer: Offer, sample: Sample) -> Self:
        """The coordinates most correlated with the training labels. Ties go to the earlier."""
        chosen = np.arange(len(offer.places))
        if len(chosen) > SHORTLIST:
            signs = np.where(sample.y[: sample.m], 1.0, -1.0)
            strength = [
                np.abs(correlations(_standard(offer, chosen[some], sample).clip(-4, 4), signs))
                for some in spans(len(chosen), SCREENED_AT_ONCE // sample.m)
            ]
            chosen = np.sort(np.argsort(-np.concatenate(strength), kind="stable")[:SHORTLIST])
        reference = np.empty((len(chosen), len(offer.signs)))
        for values, coordinate in zip(reference, chosen.tolist(), strict=True):
            values[:] = offer.standard(coordinate, offer.values[coordinate])
        return cls(chosen, _standard(offer, chosen, sample), reference)


def _standard(offer: Offer, coordinates: IntArray, sample: Sample) -> FloatArray:
    z, x = np.empty((len(coordinates), sample.m)), sample.x[: sample.m]
    for values, coordinate in zip(z, coordinates.tolist(), strict=True):
        place = offer.places[coordinate]
        values[:] = offer.standard(coordinate, unscaled(x, place, offer.preprocessing))
    return z.clip(-FARTHEST, FARTHEST, out=z)


@dataclass(frozen=True)
class Search:
    offer: Offer
    prior: WeightPrior
    shortlist: Shortlist
    width: int
    confidence_nats: float

    def best_of_each_size(self, stakes: FloatArray) -> list[Weights]:
        """The best weights met with one term, with two, and so on. Ties go to the first met."""
        best: dict[int, tuple[float, IntArray]] = {}
        lowest, idle = math.inf, 0
        for cards, ratings in self._steps(stakes):
            sizes = np.count_nonzero(cards, axis=1)
            for size, first in zip(*np.unique(sizes, return_index=True), strict=True):
                if size not in best or ratings[first] < best[size][0]:
                    best[size] = ratings[first], cards[first]
            lowest, idle = min(lowest, ratings[0]), 0 if ratings[0] < lowest else idle + 1
            if idle == PATIENCE:
                break
        coordinates = self.shortlist.coordinates.tolist()
        return [
            tuple((c, w) for c, w in zip(coordinates, best[size][1].tolist(), strict=True) if w)
            for size in sorted(best)
        ]

    def _steps(self, stakes: FloatArray) -> Iterator[tuple[IntArray, FloatArray]]:
        """Each step's new cards and their ratings, best first."""
        from scmlearn.kernels.scorecard.moves import Charges, Rows, rate_moves

        training = Rows(self.shortlist.training, stakes)
        reference = Rows(self.shortlist.reference, self.offer.signs)
        charges = Charges(
            rung_mass=thresholds.ladder()[1],
            reach=thresholds.REACH,
            uninformed_share=thresholds.UNINFORMED_SHARE,
            thrift=CARD_NATS_SHARE,
            confidence_nats=self.confidence_nats,
        )
        beam: IntArray = np.zeros((1, len(self.shortlist.coordinates)), np.int8)
        met = {beam.tobytes()}
        for _ in range(MOST_STEPS):
            moves, cards = _new_neighbours(beam, met)
            nats = self.prior.nats(self.shortlist.coordinates, cards)
            allowed = np.isfinite(nats)
            if not allowed.any():
                return
            ratings = rate_moves(beam, moves[allowed], nats[allowed], training, reference, charges)
            order = np.argsort(ratings, kind="stable")
            cards = cards[allowed][order]
            yield cards, ratings[order]
            beam = cards[: self.width]


def _new_neighbours(beam: IntArray, met: set[bytes]) -> tuple[IntArray, IntArray]:
    """Change one weight by 1: the better parent first, then the earlier coordinate, then down."""
    parent, position, up = np.indices((*beam.shape, 2)).reshape(3, -1)
    moves, cards = np.column_stack([parent, position, 2 * up - 1]), beam[parent]
    cards[np.arange(len(cards)), position] += moves[:, 2]
    new = []
    for card, key in enumerate(cards.view(f"V{beam.shape[1]}").ravel().tolist()):
        if key not in met:
            met.add(key)
            new.append(card)
    return moves[new], cards[new]
