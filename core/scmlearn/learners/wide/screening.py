"""Of the packed columns, unpack the few that an ordinary search should see.

The columns that say most by themselves may all be near copies of one cause. So the screen goes in
rounds. Each takes the columns that say most within some strata of the training rows, and then parts
the strata by the best of them, after which its copies have nothing more to say. What a column says
is its gain: half the Mantel–Haenszel statistic over the strata, with 1 added to the variance.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.data.preprocessing import Declarations
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Part, Sample
from scmlearn.learners.wide.patterns import Patterns

FEW = 40  # distinct columns, which need no screen. Of c > FEW, the first round takes FEW² / c.
MOST_STRATA = 4
TAKEN_IN_A_ROUND = 8
# Among c columns, chance alone gains about ln c − 2. A column must gain ln c less this.
ALLOWANCE_NATS = 2.5


def screened(sample: Sample, rounds: int, include: Collection[str] = ()) -> Sample:
    """The training rows of a packed sample, with just the chosen columns, as numbers.

    The columns stand in the order of their names' hashes. There are no reference rows.
    """
    patterns, labels = Patterns.of(sample), sample.labels[: sample.m]
    chosen = chosen_columns(patterns, labels, sample.shape.classes, rounds)
    names = {*map(patterns.rows.columns.__getitem__, chosen), *include}
    raw = patterns.rows.only(sorted(names)).varying().by_name_hash()
    if not raw.names:  # a search needs a column, if only to find it useless
        raw = RawRows.from_columns({"": np.zeros(sample.m)})
    m, width = sample.m, len(raw.names)
    return replace(
        sample,
        raw=raw,
        labels=labels,
        ids=sample.ids[:m],
        part=np.full(m, Part.TRAIN, np.uint8),
        reference=raw.take(np.arange(0)),
        reference_labels=None,
        preprocessing=Declarations("none").fit(raw),
        shape=replace(
            sample.shape, m=m, rows=m, columns=width, coordinates=width, packed_columns=0
        ),
    )


def chosen_columns(patterns: Patterns, labels: IntArray, classes: int, rounds: int) -> set[int]:
    """Their numbers. There is at least one, if any column varies."""
    distinct = len(patterns.columns)
    if distinct <= FEW:
        return set(patterns.columns.tolist())
    least = round(64 * (math.log(distinct) - ALLOWANCE_NATS)) / 64  # alike on every machine
    strata, chosen = [labels == np.arange(classes)[:, None]], set[int]()
    for _ in range(rounds):
        gains = stratified_gains(patterns, strata)
        proven = min(int(np.count_nonzero(gains > least)), TAKEN_IN_A_ROUND)
        if chosen and not proven:
            break
        leaders = _leading(patterns, gains, max(proven, 1 if chosen else FEW**2 // distinct, 1))
        chosen.update(leaders.tolist())
        if not proven:
            break
        present = patterns.rows.unpacked(leaders[0])
        strata = _merged([rows & side for rows in strata for side in (present, ~present)])
    return chosen


def stratified_gains(patterns: Patterns, strata: list[BoolArray]) -> FloatArray:
    """gains[pattern]. A stratum is members[class, row]."""
    from scmlearn.kernels.bits import screening

    members, gains = np.array(strata), np.empty(len(patterns.columns))
    counts = members.sum(axis=2)
    mixed = np.count_nonzero(counts, axis=1) > 1  # the others add nothing
    masks = patterns.rows.mask(members[mixed])
    screening.stratified_gains(patterns.words, patterns.columns, masks, counts[mixed], gains)
    return gains


def _leading(patterns: Patterns, gains: FloatArray, count: int) -> IntArray:
    """The columns that gain most, best first. Ties go to the lowest hash."""
    places = np.flatnonzero(gains >= np.partition(gains, -count)[-count])
    columns = patterns.columns[places]
    return np.asarray(columns[np.lexsort((patterns.hashes[columns], -gains[places]))[:count]])


def _merged(strata: list[BoolArray]) -> list[BoolArray]:
    """Down to MOST_STRATA, each time joining the two whose classes are mixed most alike."""
    strata = [members for members in strata if members.any()]
    while len(strata) > MOST_STRATA:
        counts = [members.sum(axis=1) for members in strata]
        _, first, second = min(
            (_log_loss(counts[i] + counts[j]) - _log_loss(counts[i]) - _log_loss(counts[j]), i, j)
            for i, j in combinations(range(len(strata)), 2)
        )
        strata[first] = strata[first] | strata.pop(second)
    return strata


def _log_loss(counts: IntArray) -> int:
    """Of a stratum with these counts of the classes, in whole units."""
    from scmlearn.learners.tree.prices import units

    sizes = np.append(counts, counts.sum())
    *own, whole = units(sizes * np.log(np.maximum(sizes, 1))).tolist()
    return int(whole - sum(own))
