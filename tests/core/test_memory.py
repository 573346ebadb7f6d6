import numpy as np

from scmlearn.basics.memory import RECYCLED_BYTES, recycled, recycling

LARGE = (RECYCLED_BYTES.start,)


def test_a_job_reuses_the_memory_that_the_last_had_for_the_same_purpose():
    kept = {}
    with recycling(kept):
        first, other = (recycled(purpose, LARGE, np.uint16) for purpose in ("bins", "rows"))
    with recycling(kept):
        again, larger = recycled("bins", LARGE, np.uint8), recycled("rows", LARGE, np.uint32)
        again[:], larger[:] = 7, 9
        assert (again.min(), again.max(), larger.min(), len(larger)) == (7, 7, 9, *LARGE)
    assert np.may_share_memory(first, again)
    assert not np.may_share_memory(first, other)
    assert not np.may_share_memory(other, larger)


def test_nothing_is_kept_of_a_small_array_or_outside_a_job():
    kept = {}
    with recycling(kept):
        small = recycled("bins", (3, 5), np.int16)
    one, other = (recycled("bins", LARGE, np.uint8) for _ in range(2))
    assert not kept
    assert not np.may_share_memory(one, other)
    assert [array.ctypes.data % 64 for array in (small, one, other)] == [0, 0, 0]
