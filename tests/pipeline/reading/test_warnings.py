"""Each warning speaks when it should, and is silent on sound tables that look alike."""

import numpy as np
import pandas as pd
import pytest


def said(messages, words):
    return [message for message in messages if words in message]


def survey_answers(rows, dependence, seed=0):
    """Independent rows of six answers from 0 to 3, which one hidden trait links."""
    rng = np.random.default_rng(seed)
    trait = rng.normal(size=(rows, 1))
    noisy = dependence * trait + (1 - dependence**2) ** 0.5 * rng.normal(size=(rows, 6))
    answers = pd.DataFrame(np.digitize(noisy, [-1, 0, 1])).add_prefix("q")
    return answers.assign(y=trait[:, 0] + rng.normal(size=rows) > 1.5)


def test_independent_flags_are_no_copies(read):
    flags = pd.DataFrame(np.random.default_rng(0).random((1500, 6)) < 0.3, columns=[*"abcdey"])
    assert read(flags.astype(int)).warnings == ()


@pytest.mark.parametrize("dependence", [0, 0.5, 0.8])
@pytest.mark.parametrize("rows", [300, 5000])
def test_coded_answers_are_no_copies(read, rows, dependence):
    table = survey_answers(rows, dependence)
    assert read(table).warnings == ()
    assert read(pd.get_dummies(table, columns=list(table.columns[:-1]))).warnings == ()


@pytest.mark.parametrize("copies", [300, 5000])
def test_oversampled_rows_are_copies_even_in_a_coded_table(read, copies):
    table = survey_answers(1000, 0.5)
    more = table[table["y"]].sample(copies, replace=True, random_state=0)
    assert said(read(pd.concat([table, more])).warnings, "more than chance explains")


def test_a_sixth_of_copies_among_measurements_is_noticed(read):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 3)).round(1), columns=[*"abc"])
    table["y"] = np.arange(500) % 2
    assert said(read(pd.concat([table, table[:100]])).warnings, "of 600 rows repeat")


@pytest.mark.parametrize("for_survivors", ["", "alive"])
def test_many_valued_column_that_marks_one_class_is_a_leak(read, for_survivors):
    rng = np.random.default_rng(0)
    died = rng.random(400) < 0.3
    causes = np.array([f"cause {letter}" for letter in "abcdefghijklmnop"])[
        rng.integers(0, 16, 400)
    ]
    table = pd.DataFrame(
        {"cause": np.where(died, causes, for_survivors), "other": causes, "y": died}
    )
    [warning] = said(read(table).warnings, "gives away")
    assert '"cause" gives away the label in 400 of 400 rows' in warning


@pytest.mark.parametrize(("name", "highest"), [("pid", 1500), ("case", 1500), ("pid", 10**8)])
def test_identifier_with_gaps_is_warned_of_unless_it_is_kept(read, name, highest):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            name: rng.choice(highest, 1000, replace=False),
            "income": rng.choice(10**7, 1000, replace=False),
            "age": rng.integers(20, 90, 1000),
            "y": rng.integers(0, 2, 1000),
        }
    )
    [warning] = read(table).warnings
    assert f'"{name}" looks like an identifier' in warning
    assert read(table, keep=[name]).warnings == ()


REGIONS = "region,y\n" + "NA,yes\nEU,no\nAS,no\n,no\n" * 10


def test_na_beside_empty_cells_gets_a_note(read):
    assert said(read(REGIONS).notices, '"region" has both "NA", in 10 rows, and 10 empty cells')
    assert not said(read(REGIONS.replace("\n,", "\nNA,")).notices, "has both")


def test_declared_na_is_a_category(read):
    dataset = read(REGIONS, categories={"region": ["NA", "EU", "AS"]})
    counts = dataset.features["region"].value_counts().to_dict()
    assert counts == {"": 10, "AS": 10, "EU": 10, "NA": 10}
    assert dataset.schema.literal_categories == {"region": ("NA",)}
    assert not said(dataset.notices, "has both")


def test_label_with_a_code_for_missing_gets_a_note_whose_advice_works(read):
    def table(classes):
        return "x y\n" + "".join(f"{i % 7}.5 {classes[i % 3]}\n" for i in range(60))

    [notice] = read(table([1, 2, -9])).notices
    assert 'code for missing: -9 in "y" (20 rows)' in notice
    assert """data.missing='{"y" = ["-9"]}'""" in notice
    assert read(table([1, 2, -9]), missing={"y": ["-9"]}).classes == {"1": 20, "2": 20}
    assert read(table([-1, 0, 1])).notices == ()
