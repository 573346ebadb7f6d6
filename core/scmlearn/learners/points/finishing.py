"""From the search's fits to tables: small ones for all m rows, and a finer one for a half."""

from functools import cache
from typing import NamedTuple

import numpy as np

from scmlearn import bounds
from scmlearn.data.sample import Sample
from scmlearn.forms.tally import ClassTallies, Tally
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.points.fitting import WEAKEST_RIDGE, Fit
from scmlearn.learners.points.placing import Placer
from scmlearn.learners.points.prior import table_nats, turned
from scmlearn.learners.points.rounding import Rounder
from scmlearn.learners.points.search import best_fits, leader
from scmlearn.learners.points.settings import PointsSettings
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.points.training import Training
from scmlearn.learners.proposing import CHARGED_NATS_SHARE

# The sizes to which the largest weight is scaled before rounding. Coarse points cost fewer nats.
COARSE_TOPS = (1.0, 2.0, 3.0, 5.0, 10.0)
FINE_TOPS = (1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.5, 9.0, 9.3, 9.6, 10.0, 10.4)
POINT_CHARGE = 0.03  # the log loss that each further point at the top of the scale must save
TRUST = 0.8  # in the fitted chances, against the labels, when a half chooses its cut-off
RIVALS = 6  # the largest size that competes with the best fit once cuts have moved


class Priced(NamedTuple):
    rating: float  # its bound, with a share of its nats
    nats: float
    table: TableOfPoints


def searched(sample: Sample, settings: PointsSettings) -> tuple[list[Fit], Training]:
    training = Training.of(sample, settings.directions, settings.include)
    return best_fits(training, settings.v, settings.joined), training


def priced_tables(fits: list[Fit], training: Training, sample: Sample) -> list[Priced]:
    """Each fit with cuts that the prior likes, at the rounding that rates best."""
    prior = ConditionPrior.on(sample)
    placer, condition_nats = (
        Placer(training, prior.cheapest_cut, prior.usual_side),
        cache(prior.nats),
    )
    priced = []
    for fit in fits:
        rounder = Rounder.of(placer.placed(fit, fit.suited_ridge()), training)
        roundings = [rounder.rounded(top) for top in COARSE_TOPS]
        tallies = [rounder.tally(rounded, trust=0.0) for rounded in roundings]
        tables = list(map(_table, tallies))
        nats = np.array([table_nats(t.tally, training.classes, condition_nats) for t in tables])
        errors = np.round(sample.m * np.array(list(map(rounder.error_rate, roundings, tallies))))
        ratings = bounds.binomial(
            sample.m, errors, CHARGED_NATS_SHARE * nats + sample.confidence_nats
        )
        best = np.lexsort((nats, ratings))[0]
        priced.append(Priced(ratings[best], nats[best], tables[best]))
    return priced


def direct_table(sample: Sample, settings: PointsSettings) -> TableOfPoints:
    """The best fit to the labels, with the roundest cuts, at the rounding with the least loss."""
    fits, training = searched(sample, settings)
    placer = Placer(training, lambda _, gap: gap.roundest(), ConditionPrior.on(sample).usual_side)
    # A cut in its best place can make needless the items that patched it, so smaller fits compete.
    # They do so with hardly any ridge, which would reward sharing a weight between two near cuts.
    found = leader(fits)
    rivals = [*(fit for fit in fits if fit.size <= min(found.size - 1, RIVALS)), found]
    best = leader([placer.placed(fit, WEAKEST_RIDGE) for fit in rivals])
    rounder = Rounder.of(Fit.of(training, best.items, best.weights, best.suited_ridge()), training)
    roundings = [rounder.rounded(top) for top in FINE_TOPS]
    losses = np.array(list(map(rounder.loss, roundings))) + POINT_CHARGE * np.array(FINE_TOPS)
    return _table(rounder.tally(roundings[losses.argmin()], TRUST))


def _table(tally: Tally | ClassTallies) -> TableOfPoints:
    """Points above 0 are easier to add up."""
    if isinstance(tally, Tally):
        tally = turned(tally, lambda item: item.points[0] < 0)
    return TableOfPoints(tally=tally)
