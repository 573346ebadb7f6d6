import pandas as pd
import pytest

from scmsweep.errors import InputError
from scmsweep.reading import choose_classes


def labelled(*labels):
    return "x;y\n" + "".join(f"{index}.5;{label}\n" for index, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Yes", " yes ", "Yes", "NO"], {"NO": 1, "Yes": 3}),
        (["1.0", "1", "0,0", "0"], {"0": 2, "1": 2}),
        (["+1", "-1", "+1", "1"], {"-1": 1, "+1": 3}),
        (["+", "-"], {"+": 1, "-": 1}),
        (["None", "Mild"], {"Mild": 1, "None": 1}),
        (["NA", "EU"], {"EU": 1, "NA": 1}),
        (["9007199254740992", "9007199254740993"], {"9007199254740992": 1, "9007199254740993": 1}),
    ],
)
def test_spellings_of_a_class_are_one_class(labels, classes, read):
    assert read(labelled(*labels)).classes == classes


def test_rows_without_a_label_are_dropped_and_counted(read):
    dataset = read(labelled("a", "", "b", "NA", "?", "a"))
    assert (dataset.rows.tolist(), dataset.input_rows) == ([0, 2, 5], 6)
    assert list(dataset.features["x"]) == [0.5, 2.5, 5.5]
    assert dataset.notices == ("Dropped 3 rows without a label (line 3, 5, 6).",)


def test_declaring_zero_missing_keeps_the_class_zero(read):
    assert read(labelled(0, 1, 0), missing=[0]).classes == {"0": 2, "1": 1}


def test_declared_missing_value_drops_a_third_label(read):
    assert read(labelled(0, 1, 9), missing=[9]).classes == {"0": 1, "1": 1}


def test_third_class_is_refused_with_counts_and_its_line(read, refusal):
    content = labelled("I", "I", "II", "II", "III")
    message = refusal(content)
    assert "has 3 values: I (2), II (2), III (1). Choose one with --positive" in message
    assert "line 6" in message
    assert read(content, positive="ii").classes == {"I": 2, "II": 2, "III": 1}


def test_label_mistakes_say_what_there_is(refusal):
    assert "only one value: a (2)" in refusal(labelled("a", "a "))
    assert "is empty" in refusal(labelled("", "?"))
    assert "Choose one of a (1), b (1)" in refusal(labelled("a", "b"), positive="c")
    assert 'Did you mean "outcome"?' in refusal("x,outcome\n1,0\n2,1\n", "outcom")
    assert "--label first" in refusal("1 1:2\n0 1:3\n", "last")
    assert 'two values: "y"' in refusal(labelled("a", "b", "a"), None)


@pytest.mark.parametrize(
    ("counts", "positive", "reason"),
    [
        ({"0": 1, "1.0": 9}, "1.0", "conventional"),
        ({"+1": 9, "-1": 0}, "+1", "conventional"),
        ({"No": 1, "YES": 9}, "YES", "conventional"),
        ({"F": 1, "T": 9}, "T", "conventional"),
        ({"X": 1, "Y": 9}, "X", "rarer"),
        ({"B": 9, "M": 1}, "M", "rarer"),
        ({"b": 5, "a": 5}, "b", "rarer"),
        ({"10": 5, "2": 5}, "10", "rarer"),
    ],
)
def test_positive_class_is_conventional_or_rarer_or_last(counts, positive, reason):
    classes = choose_classes(counts, None)
    assert (classes.positive, classes.reason) == (positive, reason)


def test_one_class_against_the_rest_accepts_any_other():
    classes = choose_classes({"I": 3, "II": 2, "III": 1}, "i")
    assert (classes.positive, classes.negative, classes.reason) == ("I", "not I", "given")
    assert classes.is_positive(pd.Categorical([" i", "IV"])).tolist() == [True, False]


def test_unknown_class_in_new_rows_is_refused():
    classes = choose_classes({"0": 3, "1": 2}, None)
    assert classes.is_positive(pd.Categorical(["1.0", "0", "+1"])).tolist() == [True, False, True]
    with pytest.raises(InputError, match='"2" is neither "1" nor "0"'):
        classes.is_positive(pd.Categorical(["1", "2"]))
