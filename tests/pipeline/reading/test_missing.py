"""Codes for a missing value: noticing them, and declaring them for one column."""

import shlex

import numpy as np
import pandas as pd
import pytest

from scmsweep.configuration.settings import parse_assignments
from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, read_batches
from scmsweep.reading.warnings.missing_codes import missing_codes

AGES = list(range(18, 91))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*AGES, -999, -999], {-999: 2}),
        ([*AGES, 9999, 9999, np.nan], {9999: 2}),
        ([*AGES, -9, -9, 997, 999, 999], {-9: 2, 997: 1, 999: 2}),
        ([*range(0, 10**6, 999), -99, -99], {-99: 2}),
        ([*AGES, -1e9, -1e9], {-1e9: 2}),
        ([1, 2, 3, 4, 5, 9, 9], {9: 2}),
        ([*AGES, 9999], {}),
        ([*AGES, 99, 99], {}),
        ([*AGES, 5000, 5000], {}),
        ([*range(1000), 999], {}),
        ([-1, -1, 0.5, 1], {}),
        ([np.nan], {}),
    ],
)
def test_code_is_spelt_like_one_repeats_and_lies_far_off(values, codes):
    assert missing_codes(np.array(values, float)) == codes


def test_notices_advice_makes_the_code_missing_in_its_column_only(read, save):
    frame = pd.DataFrame({"my age": [30, 41, 50, 999, 999], "cost": [999, 1200, 700, 7, 800]})
    frame["y"] = [0, 1, 0, 1, 0]
    (notice,) = read(frame, missing=7).notices
    assert '999 in "my age" (2 rows)' in notice
    advice = parse_assignments(shlex.split(notice.partition("--set ")[2].rstrip(".")))
    dataset = read(frame, **advice["data"])
    expected = {"my age": [30, 41, 50, -1, -1], "cost": [999, 1200, 700, -1, 800]}
    assert dataset.features.fillna(-1).to_dict("list") == expected
    (batch,) = read_batches(save(frame.to_csv()), dataset.schema)
    assert batch.features.fillna(-1).to_dict("list") == expected


def test_missing_values_of_an_unknown_column_are_refused(read, refusal, save):
    table = "x,y\n1,0\n5,1\n"
    assert 'data.missing names the column "z"' in refusal(table, missing={"z": [1]})
    with pytest.raises(InputError, match='names the column "z"'):
        next(read_batches(save(table), read(table).schema, options=ReadOptions(missing={"z": 1})))
