"""Tables on all m rows that obey what the user knows, and the prior that pays for them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from scmlearn import bounds
from scmlearn.certificates.priors import LOG_2
from scmlearn.data.sample import Sample
from scmlearn.forms.conditions import Condition, exactly
from scmlearn.learners.conditions import ConditionPrior
from scmlearn.learners.points.finishing import COARSE_TOPS, Priced
from scmlearn.learners.points.prior import UNNEGATED, ConditionNats, table_nats
from scmlearn.learners.points.settings import PointsSettings
from scmlearn.learners.proposing import CHARGED_NATS_SHARE
from scmlearn.learners.ranking.rounding import whole_items
from scmlearn.learners.ranking.search import with_fewest_errors
from scmlearn.learners.ranking.teaching import taught


def priced_imitations(sample: Sample, settings: PointsSettings) -> list[Priced]:
    """Tables of each size, with cuts that the prior likes. The first is one of the smallest."""
    prior = ConditionPrior.on(sample)
    imitation, nats_of = (
        taught(sample, settings, prior.cheapest_cut),
        informed_nats(prior, settings),
    )
    fits = [imitation.best(most) for most in range(1, settings.v + 1)]
    # The prior pays for no larger points on a code than on any other item.
    tables = [
        whole_items(imitation, fit, (top,), code_reach=1) for fit in fits for top in COARSE_TOPS
    ]
    priced = []
    for items in dict.fromkeys(tables if imitation.required.any() else [(), *tables]):
        table, errors = with_fewest_errors(items, sample)
        nats = table_nats(table.tally, 2, nats_of)
        rating = bounds.binomial(
            sample.m, errors, CHARGED_NATS_SHARE * nats + sample.confidence_nats
        )
        priced.append(Priced(float(rating), nats, table))
    return priced


def informed_nats(prior: ConditionPrior, settings: PointsSettings) -> ConditionNats:
    """A column on which the settings name conditions shares half of its mass evenly among them."""
    named = defaultdict(set)
    for condition in _named_conditions(settings):
        named[condition.column].add(condition)

    @cache
    def nats(condition: Condition) -> float:
        if not (own := named.get(condition.column)):
            return prior.nats(condition)
        if (condition if condition.test in UNNEGATED else condition.negated()) in own:
            return LOG_2 + math.log(len(prior.positions) * len(own))
        return LOG_2 + prior.nats(condition)

    return nats


def _named_conditions(settings: PointsSettings) -> Iterator[Condition]:
    cuts = [(name, cut) for name, listed in settings.cuts.items() for cut in listed]
    for name, codes in settings.codes.items():
        cuts += [(name, end.cut) for code in codes for end in exactly(name, code)]
    for name, cut in cuts:
        for side in (False, True):
            yield Condition(column=name, test=">", cut=cut, if_missing=side)
    for name, order in settings.ordered.items():
        for place in range(1, len(order)):
            for part in (order[:place], order[place:]):
                yield Condition(column=name, test="in", categories=tuple(sorted(part)))
