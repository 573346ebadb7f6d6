"""A schema records how the training file stored its columns, and new files are read by that."""

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, Schema, read_batches, read_dataset

GRADES = {1: "Bad", 2: "Fair", 3: "Good", 9: "Refused"}


def applied(source, schema, **arguments):
    [batch] = read_batches(
        source, Schema.model_validate_json(schema.model_dump_json()), **arguments
    )
    return batch


@pytest.fixture
def labelled(tmp_path):
    table = pd.DataFrame(
        {"grade": [1, 2, 3, 9] * 3, "age": [30, 98, 41] * 4, "debt": [5, -3] * 6, "y": [0, 1] * 6}
    )
    pyreadstat.write_sav(
        table,
        tmp_path / "t.sav",
        column_labels={"age": "Age at entry"},
        variable_value_labels={"grade": GRADES, "y": {0: "no", 1: "yes"}},
        missing_ranges={
            "grade": [9],
            "age": [{"lo": 97, "hi": 99}],
            "debt": [{"lo": -np.inf, "hi": -1}],
        },
    )
    return tmp_path / "t.sav"


def test_schema_records_codes_and_titles(read, labelled):
    schema = read(labelled).schema
    assert schema.value_labels == {
        "grade": {"1": "Bad", "2": "Fair", "3": "Good"},
        "y": {"0": "no", "1": "yes"},
    }
    assert schema.missing_codes == {"grade": ("9", "Refused"), "age": ("97", "98", "99")}
    assert schema.missing_ranges == {"age": (97, 99), "debt": (None, -1)}
    assert schema.titles == {"age": "Age at entry"}


def test_new_table_may_hold_codes_or_names(read, save, labelled):
    schema = read(labelled).schema
    codes = pd.DataFrame(
        {"grade": [3, 1, 9], "age": [99, 96, 5], "debt": [2, -77, 0], "y": [1, 0, 1]}
    )
    names = codes.assign(grade=["Good", "Bad", "Refused"], y=["yes", "no", "yes"])
    for source in (
        codes,
        codes.astype(float),
        names,
        save(codes.astype(float).to_csv(index=False)),
    ):
        batch = applied(source, schema, labelled=True)
        assert batch.features["grade"].tolist() == ["Good", "Bad", ""]
        np.testing.assert_array_equal(batch.features["age"], [np.nan, 96, 5])
        np.testing.assert_array_equal(batch.features["debt"], [2, np.nan, 0])
        assert batch.labels.tolist() == ["yes", "no", "yes"]


def test_code_that_is_also_a_name_goes_by_the_other_cells_or_is_refused():
    labels = {"children": {"1": "0", "2": "1", "3": "more"}}
    schema = Schema(label="y", features={"children": "categorical"}, value_labels=labels)

    def children(*cells):
        return applied(pd.DataFrame({"children": cells}), schema).features["children"].tolist()

    assert children(1, 3) == ["0", "more"]
    assert children("1", "more") == ["1", "more"]
    with pytest.raises(InputError, match="may be that category, or training's code"):
        children(1, 1)


def test_schema_records_the_spellings_that_were_tidied(read):
    text = "age ,ward,y\n1.5,St  Mary,a\n2.5,St Mary ,b\n3.5,2.00,a\n4.5,NA,b\n5.5,East,b\n6.5,,b\n"
    schema = read(text).schema
    assert schema.headers == {"age": "age "}
    assert schema.spellings == {
        "ward": {"": ("NA",), "2": ("2.00",), "St Mary": ("St  Mary", "St Mary ")}
    }


def test_old_edition_records_nothing_new(labelled):
    schema = read_dataset(labelled, ReadOptions(label="y").as_of(2)).schema
    assert set(schema.model_dump(exclude_defaults=True)) == {
        "label",
        "features",
        "columns",
        "corrected",
    }


PERCENTAGES = "rate,share,y\n32.3%,0.25,a\n7%,0.5,b\n0.07%,0.75,a\n"


def workbook(path):
    """Both columns are shown as percentages, but for the 7. One number is stored as text."""
    rows = [[("rate", "General"), ("share", "General")], [(0.323, "0.0%"), (0.25, "0%")]]
    rows += [[(7, '0"%"'), (0.5, "0%")], [("0.0007", "0.00%"), (0.75, "0%")]]
    old, new = xlwt.Workbook(), openpyxl.Workbook()
    sheet = old.add_sheet("a")
    for line, row in enumerate(rows, start=1):
        for column, (value, shown) in enumerate(row, start=1):
            sheet.write(line, column, value, xlwt.easyxf(num_format_str=shown))
            new.active.cell(line + 1, column + 1, value).number_format = shown
    (old if path.suffix == ".xls" else new).save(path)
    return path


@pytest.mark.parametrize("name", ["t.xlsx", "t.xls"])
@pytest.mark.parametrize("decimal", [None, ","])
def test_workbook_of_percentages_agrees_with_its_csv(read, tmp_path, name, decimal):
    trained = read(PERCENTAGES)
    batch = applied(workbook(tmp_path / name), trained.schema, options=ReadOptions(decimal=decimal))
    assert batch.features.to_dict("list") == {"rate": [32.3, 7, 0.07], "share": [0.25, 0.5, 0.75]}


def test_fractions_for_percentages_get_a_note_and_the_reverse_is_refused(read):
    schema = read(PERCENTAGES).schema
    [notice] = applied(pd.DataFrame({"rate": [0.323], "share": [0.5]}), schema).notices
    assert "If it holds fractions" in notice
    with pytest.raises(InputError, match="training's numbers had no percent sign"):
        applied(pd.DataFrame({"rate": ["5%"], "share": ["50%"]}), schema)


def test_code_for_missing_matches_its_widened_float(read):
    schema = read("x,y\n1.5,a\n-99.9,b\n", missing=["-99.9"]).schema
    widened = pd.DataFrame({"x": np.float32([-99.9]).astype(float)})
    assert applied(widened, schema).features["x"].isna().all()
