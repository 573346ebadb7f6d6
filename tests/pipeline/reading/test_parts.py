"""A folder of Parquet parts is one table."""

import pandas as pd
import pytest

from scmsweep.reading import read_batches
from tests.pipeline.reading.forms import FRAME


@pytest.fixture
def folder(tmp_path):
    """As Spark writes it, with twelve parts."""
    for number in range(12):
        FRAME[5 * number : 5 * number + 5].to_parquet(tmp_path / f"part-{number}.parquet")
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part-0.parquet.crc").write_bytes(b"crc")
    return tmp_path


def test_parts_are_read_in_the_order_of_their_numbers(folder, read):
    dataset = read(folder, "outcome")
    pd.testing.assert_frame_equal(dataset.features, read(FRAME, "outcome").features)
    assert "Parquet, 12 parts" in dataset.description
    assert sum(len(batch.features) for batch in read_batches(folder, dataset.schema)) == 60


def test_partition_columns_return_to_their_places(tmp_path, read):
    FRAME.to_parquet(tmp_path / "year=2024", partition_cols=["outcome", "city"])
    dataset, whole = read(tmp_path / "year=2024", "last"), read(FRAME, "outcome")
    found, expected = (
        d.features.assign(y=d.labels).sort_values("change", ignore_index=True)
        for d in (dataset, whole)
    )
    pd.testing.assert_frame_equal(found, expected)


def test_one_part_is_not_taken_for_the_table_in_silence(folder, read):
    assert "one part of a table" in read(folder / "part-0.parquet", "outcome").notices[0]
    FRAME.to_csv(folder / "part-12.csv", index=False)
    assert "one part of a table" in read(folder / "part-12.csv", "outcome").notices[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("part-3.parquet", FRAME.to_parquet()[:-9], "part-3.parquet: the Parquet file is cut"),
        ("part-3.parquet", b"", "part-3.parquet: the Parquet file is cut"),
        ("part-3.parquet", FRAME.assign(more=1).to_parquet(), 'has "more"'),
        ("site=a/part-0.parquet", FRAME.to_parquet(), "not all partitioned"),
        ("part-0.csv", b"x,y\n1,0\n", "one part alone is not the table"),
        ("_delta_log/0.json", b"{}", "Delta table"),
        ("_temporary/0", b"", "has not finished"),
    ],
    ids=["cut", "empty", "columns", "partitions", "csv", "delta", "unfinished"],
)
def test_folder_that_is_not_one_whole_table_is_refused(name, content, cause, folder, refusal):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    assert cause in refusal(folder, "outcome")
