"""The cut in the user's units that a test on scaled values amounts to, to the last bit."""

import struct
import sys
from bisect import bisect_left
from collections.abc import Callable


def last_float(holds: Callable[[float], bool]) -> float | None:
    """The largest finite number that passes a test which only the numbers up to some cut pass.

    None if all pass, or none does.
    """
    largest = sys.float_info.max
    if holds(largest) or not holds(-largest):
        return None
    sign = 1.0 if holds(0.0) else -1.0
    # From 0 upwards, floats are in the order of their bits.
    patterns = range(int.from_bytes(struct.pack(">d", largest)) + 1)
    change = bisect_left(patterns, True, key=lambda bits: holds(sign * _float(bits)) != (sign > 0))
    return _float(change - 1) if sign > 0 else -_float(change)


def _float(bits: int) -> float:
    return float(struct.unpack(">d", bits.to_bytes(8))[0])
