"""Sound files from Stata, SPSS, SAS, R and Excel, and tables of polars and Arrow."""

import struct
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import rdata
import xlwt

import scmsweep
from scmsweep.reading import ReadOptions, read_dataset
from tests.support import patients

BASE = pd.DataFrame({"x": np.arange(12) * 1.5, "y": ["a", "b"] * 6})
STAYS = [30_600.0, 268_721.0, 90_000.0] * 4


def as_released(path, **options):
    return read_dataset(path, ReadOptions(label="y", **options).as_of(2))


def old_stata(path, word, encoding):
    """pandas writes only Latin-1 into the old format, so the word takes a filler's place."""
    stored = word.encode(encoding)
    filler = "Q" * len(stored)
    BASE.assign(word=[filler, "b", "c"] * 4).to_stata(path, version=114, write_index=False)
    path.write_bytes(path.read_bytes().replace(filler.encode(), stored))
    return path


@pytest.mark.parametrize(
    ("word", "encoding", "said"),
    [
        ("“unsure”", "utf-8", None),
        ("Tromsø", "utf-8", None),
        ("Tromsø", "latin-1", None),
        ("Tromsø", "latin-1", "latin-1"),
        ("Tromsø", "mac_roman", "mac_roman"),
        ("Łódź", "cp1250", "windows-1250"),
    ],
)
def test_old_stata_text(read, tmp_path, word, encoding, said):
    path = old_stata(tmp_path / "t.dta", word, encoding)
    assert read(path, encoding=said).features["word"][0] == word


def test_undecodable_stata_text_names_the_setting_and_no_damage(refusal, tmp_path):
    message = refusal(old_stata(tmp_path / "t.dta", "Ťava", "cp1250"))
    assert "data.encoding" in message
    assert "damaged" not in message


def test_date_past_the_year_9999_is_a_date(read, tmp_path):
    table = BASE.assign(when=[20_991.0] * 11 + [9e6])
    pyreadstat.write_dta(table, tmp_path / "t.dta", variable_format={"when": "%td"})
    assert read(tmp_path / "t.dta").features.to_dict("list") == {"x": BASE["x"].tolist()}


def test_sas_formats_are_dates_by_their_whole_names(read, tmp_path):
    own = {"visit": "TIMEPT", "sed": "SEDATED", "kid": "TODDLER"}
    dates = {"a": "WORDDATX18.", "b": "WEEKDATX29.", "c": "EURDFDD10.", "d": "YYMMDDN8."}
    table = BASE.assign(**dict.fromkeys([*own, *dates], np.arange(12.0) % 3))
    pyreadstat.write_xport(table, tmp_path / "t.xpt", variable_format=own | dates)
    assert list(read(tmp_path / "t.xpt").features) == ["x", *own]
    assert list(as_released(tmp_path / "t.xpt").features) == ["x", "a", "c"]


def test_spss_durations_are_seconds_and_times_of_day_are_left_out(read, tmp_path):
    table = BASE.assign(stay=STAYS, long=STAYS, clock=[30_600.0, 60.0] * 6)
    formats = {"stay": "DTIME14", "long": "TIME8", "clock": "TIME8"}
    pyreadstat.write_sav(table, tmp_path / "t.sav", variable_format=formats)
    dataset = read(tmp_path / "t.sav")
    assert dataset.features.drop(columns="x").to_dict("list") == {"stay": STAYS, "long": STAYS}
    assert dataset.schema.units == {"stay": "s", "long": "s"}
    assert list(as_released(tmp_path / "t.sav").features) == ["x"]


def test_xls_durations_are_seconds_as_in_xlsx(read, tmp_path):
    old, new = xlwt.Workbook(), openpyxl.Workbook()
    sheet = old.add_sheet("a")
    sheet.write(0, 0, "stay")
    sheet.write(0, 1, "y")
    new.active.append(["stay", "y"])
    for row, (stay, y) in enumerate(zip(STAYS, BASE["y"], strict=True), start=1):
        sheet.write(row, 0, stay / 86_400, xlwt.easyxf(num_format_str="[h]:mm:ss"))
        sheet.write(row, 1, y)
        new.active.append([timedelta(seconds=stay), y])
    old.save(tmp_path / "t.xls")
    new.save(tmp_path / "t.xlsx")
    for name in ("t.xls", "t.xlsx"):
        assert read(tmp_path / name).features["stay"].tolist() == STAYS


def test_workbook_whose_zip_lists_other_times_is_sound(read, tmp_path):
    BASE.to_excel(tmp_path / "t.xlsx", index=False)
    first, *entries = (tmp_path / "t.xlsx").read_bytes().split(b"PK\x03\x04")
    altered = [entry[:6] + struct.pack("<H", 0xFFFF) + entry[8:] for entry in entries]
    assert read(b"PK\x03\x04".join([first, *altered])).features["x"].tolist() == BASE["x"].tolist()


def test_spss_portable_file(read, tmp_path):
    pyreadstat.write_por(BASE.rename(columns=str.upper), tmp_path / "t.por")
    assert read(tmp_path / "t.por").features["X"].tolist() == BASE["x"].tolist()


def test_r_data_frame(read, refusal, tmp_path):
    table = BASE.assign(
        grade=pd.Categorical(["1", "2", None] * 4), count=pd.array([1, None, 3] * 4, "Int32")
    ).astype({"y": object})
    rdata.write_rds(tmp_path / "t.rds", table)
    rdata.write_rda(tmp_path / "t.rda", {"cohort": table})
    for name in ("t.rds", "t.rda"):
        pd.testing.assert_frame_equal(read(tmp_path / name).features, read(table).features)
    rdata.write_rda(tmp_path / "t.rda", {"a": table, "b": table})
    assert 'holds the data frames "a", "b"' in refusal(tmp_path / "t.rda")


def in_r(values, **attributes):
    """A vector in R's ASCII format ("R Internals", Serialization Formats)."""
    if isinstance(values[0], str):
        kind, items = 16, [f"262153\n{len(text)}\n{text}" for text in values]
    elif isinstance(values[0], bytes):
        kind, items = 19, [item.decode() for item in values]
    else:
        kind, items = 13 if isinstance(values[0], int) else 14, list(map(str, values))
    tail = [
        f"1026\n1\n262153\n{len(key)}\n{key}\n{in_r(value).decode()}"
        for key, value in attributes.items()
    ]
    lines = [kind + 768 * bool(tail), len(items), *items, *tail, *[254] * bool(tail)]
    return "\n".join(map(str, lines)).encode()


def test_r_tibble_with_dates_and_durations(read):
    columns = {
        "day": in_r([19000.0, 19001.0, 19002.0], **{"class": ["Date"]}),
        "moment": in_r([1.7e9, 1.8e9, 1.9e9], **{"class": ["POSIXct", "POSIXt"]}),
        "stay": in_r([1.5, 2.0, 0.25], units=["days"], **{"class": ["difftime"]}),
        "y": in_r(["a", "b", "a"]),
    }
    about = {"names": list(columns), "class": ["tbl_df", "data.frame"], "row.names": [1, 2, 3]}
    dataset = read(b"A\n2\n263169\n131840\n" + in_r(list(columns.values()), **about) + b"\n")
    assert dataset.features.to_dict("list") == {"stay": [129_600, 172_800, 21_600]}
    assert '"day" (a date or time), "moment" (a date or time)' in dataset.notices[0]


@pytest.mark.parametrize("label", [None, "outcome"])
def test_title_in_a_file_of_labels_is_skipped(read, save, label):
    cases = "sample,age\n" + "".join(f"S{i},{20 + i * i}\n" for i in range(12))
    lines = "Lab results,\n,\nsample,outcome\n" + "".join(
        f"S{i},{'RS'[i % 2]}\n" for i in range(12)
    )
    dataset = read(cases, label, labels=save(lines, "labels"))
    assert (dataset.schema.label, dataset.classes) == ("outcome", {"R": 6, "S": 6})
    assert dataset.notices == ()


def in_polars(frame):
    return pl.from_pandas(frame).with_columns(pl.col("grade").cast(pl.Categorical))


@pytest.mark.parametrize("convert", [in_polars, pa.Table.from_pandas])
def test_polars_and_arrow_tables_work_as_pandas_does(tmp_path, convert):
    frame = patients(120).assign(grade=pd.Categorical(["1", "2", None] * 40))
    settings = {"grid.v": 2, "grid.p": [1], "sweep.folds": 0}
    arguments = {"label": "outcome", "learners": ["stumps"], "cpus": 1, "quiet": True}
    runs = [
        scmsweep.run(data=data, test=data, settings=settings, out=tmp_path / str(i), **arguments)
        for i, data in enumerate([frame, convert(frame)])
    ]
    assert (tmp_path / "0/run.json").read_text() == (tmp_path / "1/run.json").read_text()
    model = runs[1].select("bound").model
    assert model.predict(convert(frame.iloc[:, ::-1])).tolist() == model.predict(frame).tolist()
