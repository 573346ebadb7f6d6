"""Every format and form of one table reads as that table, to the last bit."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from scmsweep.reading import Schema, read_batches
from tests.pipeline.reading.forms import FORMS, FRAME, HEADER, ROWS, cells, text
from tests.support import cli

NUMBERS = FRAME[HEADER[:3]].to_numpy(dtype=float)


def assert_is_the_table(features, labels):
    assert features.shape == (60, 4)
    np.testing.assert_array_equal(features.iloc[:, :3].to_numpy(), NUMBERS)
    assert list(features.iloc[:, 3]) == [row[3] or "" for row in ROWS]
    assert list(labels) == [row[4] for row in ROWS]


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_as_the_clean_table(form, read):
    dataset = read(FORMS[form], "outcome")
    assert list(dataset.features) == HEADER[:4]
    assert_is_the_table(dataset.features, dataset.labels)


@pytest.mark.parametrize("form", FORMS)
def test_model_of_one_form_reads_the_others(form, read, save):
    for trained, new in [("clean", form), (form, "clean"), (form, form)]:
        stored = read(FORMS[trained], "outcome").schema.model_dump_json()
        schema = Schema.model_validate_json(stored)
        (batch,) = read_batches(save(FORMS[new]), schema, labelled=True)
        assert_is_the_table(batch.features, batch.labels)


def test_every_format_gives_the_same_winner(save, tmp_path):
    forms = ["clean", "xz", "zip", "xlsx", "xls", "parquet", "feather", "json lines", "arff"]
    sources = [save(FORMS[form], form) for form in [*forms, "stata", "spss", "sas"]]
    FRAME.to_parquet(tmp_path / "parts", partition_cols=[])
    settings = ["--learners", "stumps", "--set", "sweep.folds=0", "--cpus", 1, "--json"]
    winners = []
    for source in [*sources, tmp_path / "parts"]:
        out = f"{source}.run"
        result = cli("run", "--data", source, "--label", "outcome", "--out", out, *settings)
        winners.append(json.loads(result.stdout.replace(out, "")))
    assert winners == [winners[0]] * len(winners)


@pytest.mark.parametrize("form", ["clean", "titles", "decimal commas", "xlsx with titles"])
def test_header_is_found_without_the_labels_name(form, read):
    assert read(FORMS[form], "last").schema.label == "outcome"


@pytest.mark.parametrize("label", ["last", "5", 5, "column5"])
@pytest.mark.parametrize("ending", [[], [""]])
def test_table_without_a_header_takes_its_label_by_position(label, ending, read):
    dataset = read(text([row + ending for row in cells(header=None)]), label)
    assert list(dataset.features) == ["column1", "column2", "column3", "column4"]
    assert_is_the_table(dataset.features, dataset.labels)


@pytest.mark.parametrize(
    "frame", [FRAME, FRAME.convert_dtypes(), FRAME.astype(object), FRAME.set_axis(range(60, 0, -1))]
)
def test_data_frame_reads_as_the_clean_table_and_is_left_unchanged(frame, read):
    before = frame.copy()
    dataset = read(frame, "outcome")
    assert_is_the_table(dataset.features, dataset.labels)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_libsvm_fills_in_zeros_and_keeps_the_labels_spelling(pack, read):
    dataset = read(pack(b"+1 1:0.1 3:-2 # remark\n-1 qid:4 2:1e-3 \n-1\n"), label=None)
    assert dataset.features.to_dict("list") == {
        "feature1": [0.1, 0, 0],
        "feature2": [0, 0.001, 0],
        "feature3": [-2, 0, 0],
    }
    assert dataset.classes == {"-1": 2, "+1": 1}


def test_float32_reads_as_the_number_that_it_prints(read):
    frame = pd.DataFrame({"x": np.float32([0.1, 2.7]), "y": [True, False]})
    assert (
        list(read(frame).features["x"])
        == list(read(frame.to_parquet()).features["x"])
        == [0.1, 2.7]
    )


def test_categories_are_spelt_alike_whatever_saving_did_to_them(read):
    dataset = read("a,b,y\nTRUE,1.0,0\ntrue,1,1\nFalse,2,1\n", categorical=["b"])
    assert dataset.features.to_dict("list") == {
        "a": ["True", "True", "False"],
        "b": ["1", "1", "2"],
    }


def test_unusual_frame_columns_are_read_as_text_or_left_out(read):
    frame = pd.DataFrame(
        {
            "sparse": pd.arrays.SparseArray([0.0, 1.5]),
            "lists": [[1], [2, 3]],
            "when": pd.to_datetime(["2024-01-01", "2024-03-01"], utc=True),
            "bins": pd.cut([1, 5], 2),
            "surrogate": pd.Series(["a\udc80", "b"], dtype=object),
            "y": [0, 1],
        }
    )
    kinds = read(frame).schema.features
    assert kinds == {"sparse": "numeric"} | dict.fromkeys(
        ["lists", "bins", "surrogate"], "categorical"
    )
