"""The rows of each class at each distinct score, which is all that most figures need."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class ByScore:
    scores: FloatArray  # rising
    positives: IntArray
    negatives: IntArray

    @classmethod
    def of(cls, scores: FloatArray, labels: IntArray) -> Self:
        distinct, rows = np.unique(scores, return_counts=True)
        met, counts = np.unique(scores[labels == 1], return_counts=True)
        positives = np.zeros(len(distinct), np.int64)
        positives[np.searchsorted(distinct, met)] = counts
        return cls(distinct, positives, rows - positives)

    @property
    def rows(self) -> IntArray:
        return self.positives + self.negatives

    def between(self, start: float = -np.inf, end: float = np.inf) -> tuple[int, int]:
        """The negatives and the positives with start ≤ score < end."""
        span = slice(*np.searchsorted(self.scores, [start, end]))
        return int(self.negatives[span].sum()), int(self.positives[span].sum())
