"""Files as people published them, with no option but the label."""

import os
from pathlib import Path

import pandas as pd
import pytest

from scmsweep.reading import read_batches

FOLDER = os.environ.get("SCMSWEEP_TEST_DATA")
pytestmark = pytest.mark.skipif(not FOLDER, reason="SCMSWEEP_TEST_DATA is not set")


@pytest.mark.parametrize(
    ("name", "label", "classes", "features"),
    [
        ("hepatitis.data", "first", {"1": 32, "2": 123}, 19),
        ("vote.arff", "Class", {"democrat": 267, "republican": 168}, 16),
        ("heart_scale", "first", {"+1": 120, "-1": 150}, 13),
        ("bank-additional.csv", "y", {"no": 3668, "yes": 451}, 20),
        ("heart.dat", "14", {"1": 150, "2": 120}, 13),
        ("titanic.csv", "Survived", {"0": 549, "1": 342}, 7),
        ("Raisin_Dataset.xlsx", "Class", {"Kecimen": 450, "Besni": 450}, 7),
        ("diagnosis.data", "last", {"no": 70, "yes": 50}, 7),
        ("diagnosis.data", "7", {"no": 61, "yes": 59}, 7),
        ("wdbc-kaggle.csv", "diagnosis", {"B": 357, "M": 212}, 30),
    ],
)
def test_published_file_gives_its_known_counts(name, label, classes, features, read):
    path = Path(FOLDER, "wild", name)
    dataset = read(path, label)
    assert dataset.classes == classes
    assert dataset.features.shape == (sum(classes.values()), features)
    assert not {"PassengerId", "Name", "id"} & set(dataset.features)
    (batch,) = read_batches(path, dataset.schema)
    pd.testing.assert_frame_equal(batch.features, dataset.features)
