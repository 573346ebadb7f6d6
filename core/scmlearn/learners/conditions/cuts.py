"""Where a cut may lie, and its roundest place there."""

from decimal import Context, Decimal, localcontext
from typing import NamedTuple

import numpy as np

from scmlearn.basics.arrays import FloatArray


class Gap(NamedTuple):
    """The cuts with low ≤ cut < high. With each, `x > cut` holds for high and not for low."""

    low: float
    high: float

    def roundest(self) -> float:
        """The roundest cut in the gap's middle half. It is whole if both ends are.

        Ends that differ by 1 in their last place, as 2.4 and 2.5 do, give the lower one.
        """
        with localcontext(Context(prec=60)):
            low, high = (Decimal(repr(float(end))) for end in self)
            width, middle = high - low, (low + high) / 2
            unit = Decimal(1).scaleb(width.adjusted())
            if width == unit <= 1 and low / unit == (low / unit).to_integral_value():
                return float(low) + 0.0
            for step in (100 * unit, 10 * unit, 5 * unit, unit, unit / 2):
                cut = (middle / step).to_integral_value() * step
                if 4 * abs(cut - middle) <= width:
                    break
        return (float(cut) if self.low <= float(cut) < self.high else float(self.low)) + 0.0


def best_gap(values: FloatArray, gains: FloatArray, slack: float = 0.0) -> Gap:
    """The run of cuts around the best one whose gains are all within `slack` of its own.

    `values` are distinct and rising, and gains[i] is that of a cut just above values[i].
    """
    best = int(np.argmax(gains))
    worse = np.flatnonzero(gains < gains[best] - slack)
    first = worse[worse < best].max(initial=-1) + 1
    last = worse[worse > best].min(initial=len(gains))
    return Gap(float(values[first]), float(values[last]))
