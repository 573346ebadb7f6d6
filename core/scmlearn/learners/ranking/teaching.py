"""From a sample, and what the user knows beforehand, to a teacher that is ready to be imitated."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from scmlearn.basics.arrays import measured_values
from scmlearn.data.preprocessing import Feature
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample, Shape
from scmlearn.learners.conditions import Gap
from scmlearn.learners.conditions.subsample import Subsample
from scmlearn.learners.points.settings import PointsSettings
from scmlearn.learners.points.training import searched_rows
from scmlearn.learners.ranking.algebra import total
from scmlearn.learners.ranking.columns import Categories, Column, Numbers
from scmlearn.learners.ranking.cuts import quantile_cuts
from scmlearn.learners.ranking.imitation import Imitation
from scmlearn.learners.ranking.joins import find_joins
from scmlearn.learners.ranking.screening import screened
from scmlearn.learners.ranking.teacher import Teacher

# A Newton step takes the cube of the number of bins, so many columns get fewer each.
MOST_QUANTILES, FEWEST_QUANTILES, QUANTILES_IN_ALL = 16, 6, 500
MOST_CATEGORIES, CATEGORIES_IN_ALL = 255, 600
STEPS, JOINING_STEPS = 7, 3  # of Newton's method: at first, and after each round of joins
JOINING_ROUNDS = 3

ChooseCut = Callable[[str, Gap], float]  # from a column's name and where its cut may lie


def taught_rows(shape: Shape, settings: PointsSettings) -> int:
    """A least share is one of all the training rows, which a part of them could not promise."""
    return shape.m if settings.least_share else searched_rows(shape)


def taught(sample: Sample, settings: PointsSettings, choose_cut: ChooseCut) -> Imitation:
    drawn = Subsample.of(sample, taught_rows(sample.shape, settings))
    least = max(math.ceil(round(settings.least_share * sample.m, 6)), 1)
    kept = screened(drawn.rows, drawn.labels, sample.preprocessing, settings.include)
    features = [sample.preprocessing.features[place] for place in kept]
    teacher = Teacher.of(
        list(_columns(drawn.rows, features, settings, least, choose_cut)), drawn.labels
    )
    teacher.learn(STEPS, range(1, STEPS - 1))
    directions = (_trends(teacher) if settings.monotone else {}) | settings.directions
    unjoined = {*settings.directions, *settings.codes}
    for _ in range(JOINING_ROUNDS):
        if not (joins := find_joins(teacher, settings.joined, unjoined, least)):
            break
        teacher.add(joins)
        teacher.learn(JOINING_STEPS, range(JOINING_STEPS - 1))
    return Imitation.of(teacher, directions, settings.include, least)


def _columns(
    rows: RawRows,
    features: list[Feature],
    settings: PointsSettings,
    least: int,
    choose_cut: ChooseCut,
) -> Iterator[Column]:
    quantiles = min(max(QUANTILES_IN_ALL // len(features), FEWEST_QUANTILES), MOST_QUANTILES)
    listed = [len(each.categories) for each in features if each.type == "categorical"]
    caps = np.arange(1, MOST_CATEGORIES + 1)
    most = caps[np.minimum(caps[:, None], listed).sum(axis=1) <= CATEGORIES_IN_ALL].max(initial=1)
    for feature in features:
        name = feature.name
        if feature.type == "categorical":
            yield Categories.of(
                name, rows, settings.ordered.get(name, ()), feature.categories, most
            )
            continue
        values, codes = rows.column(name), tuple(settings.codes.get(name, ()))
        if name in settings.cuts:
            cuts = np.sort(settings.cuts[name])
        else:
            measured = np.sort(measured_values(values, codes))
            cuts = quantile_cuts(measured, quantiles, least, partial(choose_cut, name))
        yield Numbers.of(name, values, cuts, codes)


def _trends(teacher: Teacher) -> dict[str, int]:
    """For each column with an order, whether its effect on the whole rises (1) or falls (−1)."""
    trends = {}
    for column, effects in zip(teacher.columns, teacher.effects(), strict=True):
        if column.ranked:
            sizes = column.sizes[: column.ranked]
            centred_ranks = 2 * np.cumsum(sizes) - sizes - sizes.sum()
            covariance = total(effects[: column.ranked] * sizes * centred_ranks)
            trends[column.name] = -1 if covariance < 0 else 1
    return trends
