"""Where a cut may lie."""

import numpy as np

from scmlearn.basics.arrays import FloatArray
from scmlearn.forms.round_cuts import Gap


def best_gap(values: FloatArray, gains: FloatArray, slack: float = 0.0) -> Gap:
    """The run of cuts around the best one whose gains are all within `slack` of its own.

    `values` are distinct and rising, and gains[i] is that of a cut just above values[i].
    """
    best = int(np.argmax(gains))
    worse = np.flatnonzero(gains < gains[best] - slack)
    first = worse[worse < best].max(initial=-1) + 1
    last = worse[worse > best].min(initial=len(gains))
    return Gap(float(values[first]), float(values[last]))
