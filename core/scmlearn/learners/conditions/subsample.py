"""A seeded part of the training rows, so that a search's time stops growing with their number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.draws import Draw, shuffled
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import Sample

STREAM = 1  # of the draw of centres, which uses none
RARE_SHARE = 0.25  # of an equal share of the rows, which even a rare class keeps if it has them


@dataclass(frozen=True)
class Subsample:
    """Adding `shifts[class]` to a logistic fit's constants undoes the favour to rare classes.

    That is the case-control correction of Prentice and Pyke (1979).
    """

    rows: RawRows
    labels: IntArray
    shifts: FloatArray

    @classmethod
    def of(cls, sample: Sample, most: int) -> Self:
        labels, classes = sample.labels[: sample.m].astype(np.int64), sample.shape.classes
        if sample.m <= most:
            return cls(sample.raw.take(np.arange(sample.m)), labels, np.zeros(classes))
        counts = np.bincount(labels, minlength=classes)
        least = np.minimum(counts, max(int(RARE_SHARE * most / classes), 1))
        quotas = np.maximum(counts * most // sample.m, least)
        order = shuffled(sample.m, sample.seed, Draw.CENTERS, STREAM)
        by_class = order[np.argsort(sample.labels[order], kind="stable")]
        rank = np.arange(sample.m) - np.repeat(np.cumsum(counts) - counts, counts)
        kept = np.sort(by_class[rank < np.repeat(quotas, counts)])
        shifts = np.log(np.maximum(counts, 1) / np.maximum(quotas, 1))
        return cls(sample.raw.take(kept), labels[kept], np.round(shifts - shifts.max(), 4))
