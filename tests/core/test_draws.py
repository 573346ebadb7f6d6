import numpy as np
import pytest

from scmlearn.data import splits


@pytest.mark.parametrize("wanted", [0, 1, 17, 50, 60])
@pytest.mark.parametrize("tied", [False, True])
def test_the_chosen_rows_are_the_first_of_the_shuffled(wanted, tied, monkeypatch):
    if tied:
        keys = splits._keys
        monkeypatch.setattr(splits, "_keys", lambda *draw: keys(*draw) % 5)
    first = splits.shuffled(50, 3, splits.Draw.HALVES, 1)[:wanted]
    mask = splits.chosen(50, wanted, 3, splits.Draw.HALVES, 1)
    assert np.flatnonzero(mask).tolist() == sorted(first)
