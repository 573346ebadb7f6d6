"""Every way in which a cut is made short enough to read.

A cut that is free within a gap takes the gap's `roundest` number. One that a message names exactly
is `rounded_between` its neighbours. A cut-off on a score takes a mark of a `Ruler`. Released
searches and priors rest on each of these, so a change to one is a new version of all that use it.
"""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal, localcontext
from typing import NamedTuple, Self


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


def rounded_between(exact: float, low: float, high: float) -> float:
    """Round a cut to three digits, or as many more as keep it strictly between two neighbours."""
    for digits in range(3, 18):
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING):
            candidate = float(Context(prec=digits, rounding=rounding).plus(Decimal(exact)))
            if low < candidate < high:
                return candidate
    return math.nextafter(low, math.inf) if math.isfinite(low) else math.nextafter(high, -math.inf)


@dataclass(frozen=True)
class Ruler:
    """The multiples of a power of ten, which are its marks."""

    decimals: int  # negative for tens, hundreds and so on

    @classmethod
    def across(cls, spread: float, marks: int) -> Self:
        """The coarsest with at least this many marks in a length of `spread`."""
        return cls(-math.floor(math.log10(spread / marks)))

    def nearest(self, value: float) -> float:
        """Python rounds to the float nearest the decimal, which NumPy does not promise."""
        return round(float(value), self.decimals) + 0.0

    def around(self, value: float) -> tuple[float, ...]:
        """The value's own mark, between the one below and the one above, to 15 digits."""
        step = 10.0**-self.decimals
        return tuple(float(f"{(round(value / step) + i) * step:.15g}") for i in (-1, 0, 1))
