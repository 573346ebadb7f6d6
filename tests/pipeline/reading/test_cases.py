"""Tables with a feature on each line, and labels in a file of their own."""

import pandas as pd
import pytest

from scmsweep.reading import ReadOptions, read_batches

TURNED = "gene\t573.10\t573.1\t9.5\nexpression\t1.5\t2\t3\ntissue\tlung\tskin\tlung\n"
FEATURES = {"expression": [1.5, 2, 3], "tissue": ["lung", "skin", "lung"]}
LABELS = "9.5\tS\n573.10\tR\n573.1\tS\n"


@pytest.mark.parametrize("corner", ["gene\t", "\t"])
def test_label_may_be_one_of_the_lines(corner, read):
    dataset = read(TURNED.replace("gene\t", corner) + "y\tR\tS\tS\n", features_in_rows=True)
    assert dataset.features.to_dict("list") == FEATURES
    assert list(dataset.labels) == ["R", "S", "S"]


@pytest.mark.parametrize(
    ("labels", "label", "name"),
    [
        (LABELS, None, "label"),
        (LABELS, "resistant", "resistant"),
        ("genome\tphenotype\n" + LABELS, None, "phenotype"),
        ("id,site,drug\n9.5,a,S\n573.10,b,R\n573.1,a,S\n", "Drug", "drug"),
        (pd.DataFrame({"id": ["9.5", "573.10", "573.1"], "r": [*"SRS"]}).to_parquet(), None, "r"),
    ],
    ids=["bare", "named by the option", "header", "several columns", "parquet"],
)
def test_labels_are_matched_to_cases_by_name(labels, label, name, read, save):
    dataset = read(TURNED, label, features_in_rows=True, labels=save(labels, "labels"))
    assert dataset.features.to_dict("list") == FEATURES
    assert (dataset.schema.label, list(dataset.labels)) == (name, ["R", "S", "S"])
    assert not any("lacks" in notice for notice in dataset.notices)


def test_case_that_either_file_lacks_is_named(read, save):
    labels = save(LABELS.replace("9.5", "other"), "labels")
    dataset = read(TURNED, features_in_rows=True, labels=labels)
    said = " ".join(dataset.notices)
    assert dataset.rows.tolist() == [0, 1]
    assert 'table: "9.5"' in said
    assert 'labels: "other"' in said


def test_labels_that_cannot_be_matched_are_refused(refusal, save):
    def message(labels):
        return refusal(TURNED, features_in_rows=True, labels=save(labels, "labels"))

    assert "none of its cases" in message("a,R\nb,S\n")
    assert '"9.5" has two labels' in message(LABELS + "9.5\tR\n")


def test_ordinary_table_takes_labels_by_its_first_column(read, save):
    dataset = read("n,x\n9.5,1\n573.10,2\n573.1,4\n", labels=save(LABELS, "labels"))
    assert (list(dataset.features), list(dataset.labels)) == (["x"], ["S", "R", "S"])


@pytest.mark.parametrize(
    "new", [TURNED, "case,tissue,expression\n573.10,lung,1.5\n573.1,skin,2\n9.5,lung,3\n"]
)
def test_new_cases_may_come_either_way_round_and_keep_their_names(new, read, save):
    labels = save(LABELS, "labels")
    schema = read(TURNED, features_in_rows=True, labels=labels).schema
    options = ReadOptions(labels=labels)
    (batch,) = read_batches(save(new), schema, labelled=True, keep=["case"], options=options)
    assert batch.features.to_dict("list") == FEATURES
    assert list(batch.kept["case"]) == ["573.10", "573.1", "9.5"]
    assert list(batch.labels) == ["R", "S", "S"]
