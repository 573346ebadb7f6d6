"""The sizes past which a table must be packed, and those past which it is refused even so."""

from functools import cache

import psutil

from scmlearn.data.bits import words_for
from scmsweep.errors import InputError
from scmsweep.reading import limits

MAX_FEATURES = 100_000_000
MAX_BYTES = 32 * 2**30
_BYTES_PER_NAME = 16  # beside its text: where that starts, and its hash


def fits_unpacked(rows: int, features: int) -> bool:
    return features < limits.MAX_COLUMNS and rows * (features + 1) <= limits.MAX_CELLS


@cache
def _room() -> int:
    return min(MAX_BYTES, psutil.virtual_memory().total // 2)


def check_packed_size(rows: int, features: int, place: str, name_bytes: int = 0) -> None:
    size = features * (8 * words_for(rows) + _BYTES_PER_NAME) + name_bytes
    room = _room()
    if features > MAX_FEATURES or rows > limits.MAX_ROWS or size > room:
        raise InputError(
            f"{place}: {rows:,} cases of {features:,} or more features take {size / 2**30:.1f} GiB "
            f"as bits. The limits are {limits.MAX_ROWS:,} cases, {MAX_FEATURES:,} features and "
            f"{room / 2**30:.1f} GiB (half of this machine's memory, and {MAX_BYTES // 2**30} at "
            "most). Train on a random sample of the cases, or on fewer features."
        )
