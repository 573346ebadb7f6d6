import numpy as np
import pytest

from scmlearn.data import draws


@pytest.mark.parametrize("wanted", [0, 1, 17, 50, 60])
@pytest.mark.parametrize("tied", [False, True])
def test_the_chosen_rows_are_the_first_of_the_shuffled(wanted, tied, monkeypatch):
    if tied:
        keys = draws._keys
        monkeypatch.setattr(draws, "_keys", lambda *draw: keys(*draw) % 5)
    first = draws.shuffled(50, 3, draws.Draw.HALVES, 1)[:wanted]
    mask = draws.chosen(50, wanted, 3, draws.Draw.HALVES, 1)
    assert np.flatnonzero(mask).tolist() == sorted(first)
