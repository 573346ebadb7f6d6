"""Which columns become features, and the warnings about them."""

import numpy as np
import pandas as pd
import pytest

ROWS = range(60)
RANDOM = np.random.default_rng(0)
BASE = pd.DataFrame({"x": RANDOM.normal(size=60), "y": RANDOM.integers(0, 2, 60)})


def beside(name, values):
    return BASE.assign(**{name: list(values)})


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PatientID", [7 * i for i in ROWS], "like an identifier"),
        ("userid", [i // 2 for i in ROWS], "like an identifier"),
        ("Sample code number", [1000 + i * i for i in ROWS], "like an identifier"),
        ("Unnamed: 0", ROWS, "like an identifier"),
        ("reference", [f"A-{i}" for i in ROWS], "like an identifier"),
        ("remark", [f"seen by doctor {i} today" for i in ROWS], "free text"),
        ("seen", [f"2024-01-{i % 9 + 1:02} 10:00" for i in ROWS], "a date or time"),
        ("seen", [f"{i % 9 + 1}.3.2024" for i in ROWS], "a date or time"),
        ("seen", [f"Mar {i % 9 + 1}, 2024" for i in ROWS], "a date or time"),
        ("visit_date", [20240101 + i % 9 for i in ROWS], "a date or time"),
        ("nothing", [None] * 60, "empty"),
    ],
)
def test_column_is_left_out_with_a_notice_unless_kept(name, values, reason, read):
    dataset = read(beside(name, values))
    assert list(dataset.features) == ["x"]
    assert f'Left out "{name}" ({reason})' in dataset.notices[0]
    assert list(read(beside(name, values), keep=name).features) == ["x", name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", [30000 + 17 * i * i for i in ROWS]),
        ("ward_type_id", [i % 4 for i in ROWS]),
        ("acid", [i * i for i in ROWS]),
        ("glycemic index", [i + 0.5 for i in ROWS]),
        ("month", ["may", "jun", "jul"] * 20),
    ],
)
def test_feature_that_resembles_an_identifier_or_a_date_stays(name, values, read):
    dataset = read(beside(name, values))
    assert list(dataset.features) == ["x", name]
    assert dataset.notices == dataset.warnings == ()


def test_first_column_that_counts_the_rows_is_left_out(read):
    assert list(read(BASE.reset_index(names="n")).features) == ["x"]


def test_schema_does_not_depend_on_the_labels(read):
    frame = beside("z", BASE["y"])
    assert read(frame).schema == read(frame.assign(y=[0, 1] * 30)).schema


def test_options_drop_and_retype_columns(read, refusal):
    frame = beside("zip", [10, 20] * 30)
    assert read(frame, drop="X", categorical="zip").schema.features == {"zip": "categorical"}
    assert "both data.drop and data.keep" in refusal(frame, drop="zip", keep="zip")
    assert 'data.drop names the column "zap"' in refusal(frame, drop="zap")
    assert "no column is left" in refusal(frame, drop=["x", "zip"])
    assert '"a", which is not a number' in refusal(beside("z", "ab" * 30), numeric="z")


def test_categories_that_differ_only_in_case_get_a_notice(read):
    assert '"Male", "male"' in read(beside("sex", ["male", "Male", "female"] * 20)).notices[0]


def test_repeating_identifier_is_warned_about_until_it_is_the_group(read):
    frame = beside("patient", [f"p{9 - i % 10}" for i in ROWS])
    assert """--set data.group='"patient"'""" in read(frame).warnings[0]
    grouped = read(frame, group="patient")
    assert grouped.groups.tolist() == list(range(10)) * 6
    assert (list(grouped.features), grouped.warnings) == (["x"], ())


def test_row_without_a_group_is_refused(refusal):
    assert "line 3" in refusal("g,x,y\na,1,0\n,2,1\n", group="g")


def test_many_duplicate_rows_are_warned_about(read):
    assert read(pd.concat([BASE, BASE[:3]])).warnings == ()
    assert "30 of 90 rows repeat" in read(pd.concat([BASE, BASE[:30]])).warnings[0]


def test_copy_of_the_label_is_warned_about_and_stays_a_feature(read):
    dataset = read(beside("result", BASE["y"].map({0: "lived", 1: "died"})))
    assert '"result" gives away the label in 60 of 60 rows' in dataset.warnings[0]
    assert "result" in dataset.features


def test_summary_is_two_lines_without_control_characters(read, tmp_path):
    assert read("x,c,y\n1,a,\x1b[2Jon\n2,b,off\n" + "3,b,off\n" * 9).summary() == [
        f"{tmp_path / 'table'} (comma-separated text): 11 rows, 2 features "
        "(1 numeric, 1 categorical)",
        'Label "y": \\x1b[2Jon (1), off (10)',
    ]


def test_wide_table_does_not_bury_the_user_in_notices(read):
    dataset = read(BASE.assign(**{f"z{i}": ["1", "2", "none"] * 20 for i in range(25)}))
    assert dataset.notices[10:] == ("`scmsweep inspect` shows 15 more notices.",)
