"""Several labels as the positive class."""

import json

import pandas as pd
import pytest

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, list_classes
from tests.support import cli

LABELS = pd.Categorical(["R", "S", "i", "S", "R or I"])


def test_pooled_labels_are_one_class_even_if_training_lacks_one():
    classes = list_classes({"R": 5, "S": 9}, ("R", "I"))
    assert (classes.names, classes.codes(LABELS).tolist()) == (("S", "R or I"), [1, 0, 1, 0, 1])
    with pytest.raises(InputError, match='"SDD" is neither'):
        classes.codes(pd.Categorical(["SDD"]))
    assert list_classes({"R": 5, "S": 9, "SDD": 1}, ("R", "I")).negative == "neither R nor I"


@pytest.mark.parametrize(("positive", "cause"), [("RS", "every row has"), ("XY", "no row has")])
def test_they_must_leave_two_classes(positive, cause):
    with pytest.raises(InputError, match=cause):
        list_classes({"R": 5, "S": 9}, tuple(positive))


def test_a_list_of_one_value_is_that_value():
    assert [ReadOptions(positive=p).positive for p in ([1], 1, ["R", 2])] == ["1", "1", ("R", "2")]


def test_the_flag_repeats_and_a_label_that_no_row_has_is_named(tmp_path):
    pd.DataFrame({"x": range(9), "y": list("RIS" * 3)}).to_csv(path := tmp_path / "t", index=False)
    flags = [word for value in ("R", "I", "Int") for word in ("--positive", value)]
    found = json.loads(cli("inspect", path, "--label", "y", *flags, "--json").stdout)
    assert found["positive"] == "R or I or Int"
    assert '--positive names "Int", and no row has that label.' in found["notices"]
