"""The scorecards' priors sum to 1, read only the reference rows, and treat the classes alike."""

import dataclasses
import itertools
import math

import numpy as np
import pytest

from scmlearn.basics.arrays import Words
from scmlearn.data.draws import Role
from scmlearn.learners.scorecard.card import Card
from scmlearn.learners.scorecard.offer import Offer
from scmlearn.learners.scorecard.prior import WeightPrior
from scmlearn.learners.scorecard.thresholds import offered_thresholds
from tests.core.problems import gridded, learner, problem

SCORECARD = learner("scorecard")


def offer_of(sample):
    signs = np.where(sample.reference_labels == 1, 1.0, -1.0)
    return Offer.from_reference(sample.reference_x, signs, sample.preprocessing)


def mixed_sample(seed, reference_rows):
    """A number, a flag, a constant, and three categories with gaps."""
    rng = np.random.default_rng(seed)
    columns = {
        "dose": rng.lognormal(0, 2, 80),
        "flag": rng.integers(0, 2, 80),
        "constant": np.full(80, 7.0),
        "colour": Words(rng.integers(-1, 3, 80), ("red", "blue", "green")),
    }
    y = np.log(columns["dose"]) + rng.normal(size=80) > 0
    return problem(SCORECARD, columns, y, reference_rows=reference_rows).sample()


def total_mass(prior, coordinates, largest):
    values = np.arange(-largest, largest + 1, dtype=np.int8)
    weights = np.stack(np.meshgrid(*[values] * coordinates), axis=-1).reshape(-1, coordinates)
    return np.exp(-prior.nats(np.arange(coordinates), weights)).sum()


@pytest.mark.parametrize(("coordinates", "most_terms"), [(1, 15), (2, 1), (2, 15), (3, 2), (3, 3)])
def test_prior_on_all_weights_sums_to_one(coordinates, most_terms):
    rng = np.random.default_rng(coordinates)
    columns = {f"x{j}": rng.normal(size=60) for j in range(coordinates)}
    offer = offer_of(problem(SCORECARD, columns, columns["x0"] > 0.3).sample())
    # No weight beyond 61 has mass, which going to 63 shows.
    assert total_mass(WeightPrior.on(offer, most_terms), coordinates, 63) == pytest.approx(1)


@pytest.mark.parametrize("reference_rows", [0, 1, 20, 60])
def test_prior_on_weights_sums_to_at_most_one_with_every_kind_of_column(reference_rows):
    offer = offer_of(mixed_sample(0, reference_rows))
    assert 0.85 < total_mass(WeightPrior.on(offer, 15), len(offer.places), 2) <= 1


def test_with_no_evidence_a_lone_term_costs_its_size_column_and_sign():
    rng = np.random.default_rng(0)
    columns = {"a": rng.normal(size=40), "b": rng.normal(size=40)}
    offer = offer_of(problem(SCORECARD, columns, np.ones(40, bool)).sample())
    nats = WeightPrior.on(offer, 15).nats(np.arange(2), np.array([[0, -1], [2, -1], [2, 2]]))
    one, two = 0.9 / 1.75, 0.9 * 0.75 / 1.75
    excess_of_one = 2**-2.5 / sum(n**-2.5 for n in range(1, 62))
    assert np.exp(-nats) == pytest.approx([one / 4, two / 4 * excess_of_one / 2, 0])


@pytest.mark.parametrize("reference_rows", [0, 1, 2, 20, 60])
def test_prior_on_thresholds_sums_to_one_for_any_weights(reference_rows):
    offer = offer_of(mixed_sample(1, reference_rows))
    for values in itertools.product([-2, 0, 1], repeat=min(len(offer.places), 4)):
        weights = tuple((i, weight) for i, weight in enumerate(values) if weight)
        thresholds, nats = offered_thresholds(offer, weights)
        assert np.all(np.diff(thresholds) > 0)
        assert np.exp(-nats).sum() == pytest.approx(1)


def test_a_flag_has_one_threshold_between_its_values():
    thresholds, _ = offered_thresholds(offer_of(mixed_sample(0, 20)), ((1, 1),))
    assert thresholds[(thresholds > 0) & (thresholds < 1)].tolist() == [0.5]


def test_only_one_of_two_categories_is_on_offer():
    sex = Words(np.arange(80) % 2, ("female", "male"))
    offer = offer_of(problem(SCORECARD, {"sex": sex}, sex.codes == 1).sample())
    assert [place.category for place in offer.places] == ["male"]


def some_cards(sample):
    offer = offer_of(sample)
    for weights in [(), ((0, 1),), ((1, -1),), ((0, 1), (1, -1)), ((0, -2), (1, 1), (3, 1))]:
        for threshold in offered_thresholds(offer, weights)[0][::9].tolist():
            yield Card(terms=offer.terms(weights), threshold=threshold)


def test_nats_and_points_do_not_depend_on_the_training_rows():
    prepared = problem(SCORECARD, *gridded(0, rows=80), scaling="reference")
    train, values = prepared.roles.rows(Role.TRAIN), prepared.raw.values.copy()
    values[train, :2] = np.random.default_rng(0).normal(size=(len(train), 2))
    other = dataclasses.replace(
        prepared,
        raw=dataclasses.replace(prepared.raw, values=values),
        labels=prepared.labels ^ (prepared.roles.role == Role.TRAIN),
    )
    for card in some_cards(prepared.sample()):
        assert SCORECARD.rebuild(card, other.sample()) == SCORECARD.rebuild(card, prepared.sample())


@pytest.mark.parametrize("seed", [0, 2])
def test_exchanging_the_classes_gives_the_opposite_card_the_same_nats(seed):
    """So the prior is one and the same, whichever class the labels' counts make positive."""
    columns, y = gridded(seed, rows=80)
    sample, exchanged = (problem(SCORECARD, columns, labels).sample() for labels in (y, ~y))
    for card in some_cards(sample):
        terms = [t.model_copy(update={"weight": -t.weight}) for t in card.terms]
        mirror, nats = SCORECARD.rebuild(Card(terms=terms, threshold=-card.threshold), exchanged)
        assert math.isclose(nats, SCORECARD.rebuild(card, sample)[1], rel_tol=1e-12)
        answers = [each.form(sample.preprocessing).predict(sample.raw) for each in (card, mirror)]
        assert np.all(answers[0] != answers[1])
