"""What a file says of its own columns: types, indexes, value labels and missing values."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from scmsweep.reading import Schema, read_batches
from tests.pipeline.reading.forms import written, xlsx

RANDOM = np.random.default_rng(2)
BASE = pd.DataFrame({"x": RANDOM.normal(size=60).round(2), "y": RANDOM.choice(["no", "yes"], 60)})
FILTERED = BASE.set_axis(np.sort(RANDOM.choice(100, 60, replace=False)))
TWO_LEVELS = BASE.assign(site=[1, 2, 3] * 20, visit=np.arange(60) // 3).set_index(["site", "visit"])

INDEXED = {
    "pandas csv": FILTERED.to_csv(),
    "rownames": FILTERED.to_csv(index_label="rownames"),
    "read back by R": FILTERED.to_csv(index_label="X"),
    "read back by readr": FILTERED.to_csv(index_label="...1"),
    "two levels in csv": TWO_LEVELS.rename_axis([None, None]).to_csv(),
    "named": FILTERED.rename_axis("rec").to_parquet(),
    "two levels": TWO_LEVELS.to_parquet(),
    "one level named": TWO_LEVELS.rename_axis([None, "visit"]).to_parquet(),
    "feather": written(FILTERED.rename_axis("rec").to_feather),
}


@pytest.mark.parametrize("form", INDEXED)
@pytest.mark.parametrize("label", ["y", "last"])
def test_row_names_are_no_feature(form, label, read):
    dataset = read(INDEXED[form], label)
    assert (list(dataset.features), dataset.schema.label) == (["x"], "y")
    assert dataset.notices[0].startswith("Left out")
    assert "is left out" in dataset.corrections[0]


def test_feature_that_is_called_x_stays(read):
    assert "X" in read(BASE.assign(X=RANDOM.permutation(200)[:60])[["X", "x", "y"]]).features


@pytest.mark.parametrize("content", [BASE.to_csv(), BASE.assign(day=pd.Timestamp(0)).to_parquet()])
def test_column_that_was_always_left_out_is_no_correction(content, read):
    assert read(content).corrections == ()


def test_model_that_uses_an_index_or_a_period_still_gets_them(save):
    frame = FILTERED.rename_axis("rec").assign(
        per=pd.Period("1970-03"), code=pd.Categorical([7] * 60)
    )
    schema = Schema(label="y", features=dict.fromkeys(["rec", "per", "code"], "numeric"))
    (batch,) = read_batches(save(frame.to_parquet()), schema)
    assert batch.features.to_numpy().tolist() == [[rec, 2, 7] for rec in FILTERED.index]


@pytest.mark.parametrize(
    "keep", [lambda f: f, pd.DataFrame.to_parquet, lambda f: written(f.to_feather)]
)
def test_pandas_types_survive_saving(keep, read):
    frame = BASE.assign(
        code=pd.Categorical([10, 20, 30] * 20),
        quarter=pd.period_range("2020Q1", periods=3, freq="Q").repeat(20),
        wait=pd.to_timedelta([90, 100_000, -1.5] * 20, unit="s"),
    )
    dataset = read(keep(frame))
    assert dataset.schema.features == {"x": "numeric", "code": "categorical", "wait": "numeric"}
    assert list(dataset.features["wait"][:3]) == [90, 100_000, -1.5]


def test_durations_are_seconds_in_a_sheet_and_in_text(read, save):
    waits = [datetime.timedelta(minutes=minutes) for minutes in (5, 90, 600)]
    sheet = read(xlsx([["wait", "y"], *zip(waits, "aba", strict=True)]))
    assert list(sheet.features["wait"]) == [300, 5400, 36000]
    assert list(read("wait,y\n58:00:01,a\n0:01:00,b\n").features["wait"]) == [208801, 60]
    (batch,) = read_batches(save("wait\n0:02:00\n45\n2 days\n"), sheet.schema)
    assert list(batch.features["wait"]) == [120, 45, 172800]


def test_errors_and_escapes_of_a_sheet(read):
    book = openpyxl.Workbook()
    for row in [("x", "t", "y"), (1, "a_x000D_b", 0), ("#SPILL!", "#REF!", 1), ("#CALC!", "c", 1)]:
        book.active.append(row)
    book.active["A4"].data_type = "e"
    dataset = read(written(book.save))
    assert dataset.features["x"].isna().tolist() == [False, True, True]
    assert list(dataset.features["t"]) == ["a b", "", "c"]
    assert len(dataset.corrections) == 2


def test_model_of_the_first_version_gets_a_sheets_text_as_it_knew_it(save):
    schema = Schema(label="y", features={"t": "categorical"})
    (batch,) = read_batches(save(xlsx([["t", "y"], ["a_x000D_b", 0], ["#REF!", 1]])), schema)
    assert list(batch.features["t"]) == ["a_x000D_b", ""]
    assert "now a cell with an error is missing" in batch.notices[0]


def test_spark_vectors_give_a_column_for_each_entry(read, refusal):
    def spark(*vectors):
        out = io.BytesIO()
        pq.write_table(pa.table({"v": list(vectors), "y": [0, 1, 1]}), out)
        return out.getvalue()

    dense = {"type": 1, "size": None, "indices": None, "values": [1.0, 2.0, 3.0]}
    sparse = {"type": 0, "size": 3, "indices": [2], "values": [9.0]}
    features = read(spark(sparse, None, dense)).features.fillna(-1)
    assert features.to_dict("list") == {"v[0]": [0, -1, 1], "v[1]": [0, -1, 2], "v[2]": [9, -1, 3]}
    reordered = [dict(sorted(vector.items())) for vector in (sparse, dense, dense)]
    assert list(read(spark(*reordered)).features["v[2]"]) == [9, 3, 3]
    assert '"v" differ in size' in refusal(spark(dense, dense, sparse | {"size": 4}))


ARFF = """@relation r
@attribute z {none,NA,'?'}
@attribute day date "yyyyMMdd"
@attribute y {no,'oh yes',null}
@data
NA,20200104,no
?,20200105,'oh yes'
'?',20200103,null
none,20200102,?
"""


@pytest.mark.parametrize("separator", [",", "\t", "  "])
def test_arff_declares_categories_and_dates(separator, read, save):
    head, _, rows = ARFF.partition("@data")
    path = save(f"{head}@data{rows.replace(',', separator)}")
    dataset = read(path)
    assert dataset.features.to_dict("list") == {"z": ["NA", "", "?"]}
    assert list(dataset.labels) == ["no", "oh yes", "null"]
    (batch,) = read_batches(path, dataset.schema, labelled=True)
    assert list(batch.features["z"]) == ["NA", "", "?"]
    assert list(read(path, missing={"z": "NA"}).features["z"]) == ["", "", "?"]


def test_arff_weight_of_one_changes_nothing(read):
    assert len(read(ARFF.replace("no\n", "no, {1}\n")).rows) == 3


CODED = pd.DataFrame(
    {"sex": [1.0, 2, 9, 3], "age": [30.0, 41, 98, 52], "y": [0.0, 1, 1, 0]}
).assign(seen=datetime.date(2024, 1, 1))
VALUE_LABELS = {
    "sex": {1: "male", 2: "female", 3: "N/A"},
    "age": {98: "refused"},
    "y": {0: "well", 1: "ill"},
}


def spss(frame):
    options = {"variable_value_labels": VALUE_LABELS, "missing_ranges": {"sex": [9]}}
    return written(lambda path: pyreadstat.write_sav(frame, path, compress=True, **options))


def stata(frame):
    frame = frame.assign(sex=frame["sex"].astype(object).replace(9, "a"))
    options = {"variable_value_labels": VALUE_LABELS, "missing_user_values": {"sex": ["a"]}}
    return written(lambda path: pyreadstat.write_dta(frame, path, **options))


@pytest.mark.parametrize("program", [spss, stata])
def test_value_labels_and_declared_missing_values(program, read, save):
    dataset = read(program(CODED))
    expected = {"sex": ["male", "female", "", "N/A"], "age": [30, 41, 98, 52]}
    assert dataset.features.to_dict("list") == expected
    assert dataset.classes == {"ill": 2, "well": 2}
    assert '98 = "refused"' in dataset.notices[1]
    # A few new rows are read as training's were, though all their ages have a label.
    (batch,) = read_batches(save(program(CODED[2:3])), dataset.schema, labelled=True)
    assert (batch.features.to_numpy().tolist(), list(batch.labels)) == ([["", 98]], ["ill"])
    assert list(read(program(CODED), numeric="sex").features["sex"][:2]) == [1, 2]
    assert list(read(program(CODED), missing={"sex": 1}).features["sex"][:2]) == ["", "female"]


def test_stata_months_are_dates_and_its_floats_are_as_printed(read):
    frame = pd.DataFrame(
        {"x": np.float32([0.1, 2.7]), "m": pd.to_datetime(["2020", "2021"]), "y": [0, 1]}
    )
    content = written(
        lambda path: frame.to_stata(path, write_index=False, convert_dates={"m": "tm"})
    )
    assert read(content).features.to_dict("list") == {"x": [0.1, 2.7]}


def test_old_stata_file_that_is_cut_in_its_value_labels_says_so(read):
    content = written(lambda path: BASE.astype({"y": "category"}).to_stata(path, version=114))
    assert 'lacks the value labels that it promises for "y"' in read(content[:-5]).notices[1]


def test_pandas_dates_in_json_lines_are_left_out(read):
    row = '{"born": 631152000000, "seen_at": 1709596812345, "debt": 1709596812345, "y": %d}\n'
    assert list(read(row % 0 + row % 1).features) == ["debt"]


def test_json_lines_may_nest_and_leave_out_keys(read):
    dataset = read('{"y": true}\n\n{"a": {"b": 1.5}, "y": false}\n{"a": {"b": null}, "y": true}\n')
    assert dataset.features.fillna(-1).to_dict("list") == {"a.b": [-1, 1.5, -1]}
    assert dataset.classes == {"False": 1, "True": 2}
