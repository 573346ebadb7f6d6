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


def test_rare_third_class_is_a_class_and_is_named_with_its_line(read):
    content = labelled(*["I", "II"] * 10, "Il")
    assert read(content).classes == {"I": 10, "II": 10, "Il": 1}
    assert '"Il" (1 row, first in line 22)' in read(content).warnings[0]
    assert read(content, positive="ii").warnings == ()


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ([i % 11 + 0.5 for i in range(200)], "looks like a measurement"),
        ([i % 21 for i in range(200)], "looks like a measurement"),
        ([f"case {i}" for i in range(30)], "looks like an identifier"),
        ([f"c{i % 101}" for i in range(999)], "The limit is 100 classes"),
    ],
)
def test_label_whose_values_are_no_classes_is_refused(labels, reason, read, refusal):
    assert reason in refusal(labelled(*labels))
    assert len(read(labelled(*labels), positive=labels[0]).classes) == len(set(labels))


def test_classes_that_differ_by_a_full_stop_are_warned_about(read):
    content = labelled(*["low", "high", "low.", "high."] * 10)
    assert '"high" and "high." count as two classes' in read(content).warnings[0]


def test_many_numbered_classes_can_be_declared(read):
    assert len(read(labelled(*(i % 26 for i in range(260))), categorical="y").classes) == 26


def test_one_of_several_classes_is_not_read_as_missing_in_silence(read):
    assert '"NA", in 1 row, is read as' in read(labelled("EU", "AS", "AF", "NA")).notices[1]
    assert '"0", in 1 row, is read as' in read(labelled(0, 1, 2, 3), missing=0).notices[1]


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
