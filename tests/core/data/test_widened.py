import math
import struct

import numpy as np
import pytest

from scmlearn.data.widened import unwidened, widened


def literally(value):
    if not 1e-15 <= abs(value) < 1e30 or value.is_integer():
        return value
    short = float(f"{value:.7g}")
    return short if struct.unpack("f", struct.pack("f", short))[0] == value else value


@pytest.mark.parametrize("value", [0.3, -0.7, 32.3, 12345.67, 1e-5, 0.001, 999.9999, -99.9])
def test_a_widened_float_is_read_as_the_number_that_was_stored(value):
    assert widened(value) != value
    assert unwidened(np.array([widened(value)])).tolist() == [value]


def test_other_doubles_are_left_alone():
    beside = [math.nextafter(widened(0.3), end) for end in (0, 1)]
    values = np.array([0.3, 0.1 + 0.2, 1234567.75, 11000000512, 0, 1e300, np.nan, np.inf, *beside])
    assert unwidened(values) is values


def test_it_agrees_with_going_through_text_and_changes_nothing_a_second_time():
    rng = np.random.default_rng(0)
    whole = rng.integers(-(10**8), 10**8, 70_000) // 10 ** rng.integers(0, 8, 70_000)
    values = (whole / 10.0 ** rng.integers(0, 20, 70_000)).astype(np.float32).astype(np.float64)
    given = values.copy()
    found = unwidened(values)
    assert found.tolist() == list(map(literally, given.tolist()))
    assert unwidened(found) is found
    assert unwidened(values.reshape(-1, 7)).ravel().tolist() == found.tolist()
    assert values.tolist() == given.tolist()
