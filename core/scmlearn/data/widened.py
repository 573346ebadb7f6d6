"""How a stored number is read: a 32-bit float stands for the digits that it prints as.

A 32-bit 0.3 widens to the double 0.30000001192092896, which is over a cut of 0.3. That is undone
as rows are read, so training, the certificate's counts and `predict` all see the same 0.3.
"""

import numpy as np

from scmlearn.basics.arrays import FloatArray

DIGITS = 7  # about as many as a 32-bit float holds
SMALLEST = 1e-15  # from here up, the power of ten that makes those digits whole is an exact double
_TENS = np.array([float(10**power) for power in range(23)])
_BLOCK = 2**16


def unwidened(values: FloatArray) -> FloatArray:
    """The values, with each widened 32-bit float replaced by the number that it was stored for.

    A double counts as widened if it is exactly the 32-bit float of a number of at most seven
    digits, and is not whole. Any other is left as it is, and so is the array if all are.
    """
    found = values
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        with np.errstate(over="ignore"):
            single = (block.astype(np.float32) == block) & (block != np.rint(block))
        places = np.nonzero(single & (np.abs(block) >= SMALLEST))
        wide = block[places]
        tens = _TENS[DIGITS - 1 - np.floor(np.log10(np.abs(wide))).astype(np.intp)]
        short = np.rint(wide * tens) / tens
        short = np.where(short.astype(np.float32) == wide, short, wide)
        if (short != wide).any():
            found = values.copy() if found is values else found
            found[start : start + _BLOCK][places] = short
    return found


def widened(value: float) -> float:
    """The double that a 32-bit column gives back for this value."""
    with np.errstate(over="ignore"):
        return float(np.float32(value))
